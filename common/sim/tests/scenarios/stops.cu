/// @file
/// Refused launches, failed calls, and whatever ends a kernel or the host.
#include <cassert>
#include <stdexcept>

#include "scenario.hpp"

__global__ void __launch_bounds__(512) idle() {}

void launch(dim3 grid, dim3 block, size_t shared_bytes = 0) {
  idle<<<grid, block, shared_bytes>>>();  // blame: no_blocks huge_block past_bounds tall_grid much_shared
}
SCENARIO(largest_launch, "pass") { launch({1, 2, 2}, 512, 48 * 1024); }
SCENARIO(no_blocks, "invalid-launch") { launch(0, 32); }
SCENARIO(huge_block, "invalid-launch") { launch(1, {64, 64}); }
SCENARIO(past_bounds, "invalid-launch") { launch(1, 513); }
SCENARIO(tall_grid, "invalid-launch") { launch({1, 65536}, 1); }
SCENARIO(much_shared, "invalid-launch") { launch(1, 1, 48 * 1024 + 1); }
SCENARIO(opted_in_to_more_shared, "pass") {
  cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 * 1024);
  launch(1, 1, 64 * 1024);
}

cudaError_t clear(size_t bytes) {
  return cudaMemset(unwritten(4), 0, bytes);  // blame: ignored_error
}
SCENARIO(fill_fits, "pass") { EXPECT(clear(16) == cudaSuccess); }
SCENARIO(ignored_error, "api-error") { clear(17); }
SCENARIO(noticed_error, "pass") {
  clear(17);
  EXPECT(cudaGetLastError() == cudaErrorInvalidValue);
}
SCENARIO(double_free, "api-error") {
  int* data = unwritten(4);
  cudaFree(data);
  cudaFree(data);  // blame: double_free
}
SCENARIO(wrong_direction, "api-error") {
  int value = 0;
  cudaMemcpy(&value, filled(1), sizeof value, cudaMemcpyHostToDevice);  // blame: wrong_direction
}
SCENARIO(card_is_full, "pass") {
  size_t free_bytes = 0;
  size_t total_bytes = 0;
  cudaMemGetInfo(&free_bytes, &total_bytes);
  void* memory = nullptr;
  EXPECT(cudaMalloc(&memory, total_bytes + 1) == cudaErrorMemoryAllocation);
  EXPECT(memory == nullptr);
  EXPECT(cudaMalloc(&memory, 1024) == cudaSuccess);
}

__global__ void insist(int n) {
  assert(threadIdx.x < n);  // blame: device_assert
}
SCENARIO(device_assert, "assert") { insist<<<1, 8>>>(7); }
SCENARIO(device_assert_holds, "pass") { insist<<<1, 8>>>(8); }

__global__ void halve_until(int* count, unsigned end) {
  for (unsigned stride = 64; stride >= end; stride /= 2) atomicAdd(count, 1);  // blame: endless_loop
}
SCENARIO(endless_loop, "timeout") { halve_until<<<1, 1>>>(filled(1), 0); }
SCENARIO(loop_ends, "pass") { halve_until<<<1, 1>>>(filled(1), 1); }

__device__ __noinline__ int descend(int* data, int depth) {
  return depth == 0 ? 0 : atomicAdd(data, descend(data, depth - 2));  // blame: endless_recursion
}
__global__ void recurse(int* data, int depth) { descend(data, depth); }
SCENARIO(endless_recursion, "crash") { recurse<<<1, 1>>>(filled(1), 7); }
SCENARIO(recursion_ends, "pass") { recurse<<<1, 1>>>(filled(1), 8); }

__global__ void sample(cudaTextureObject_t texture, float* out) {
  if (texture != 0) *out = tex1DGrad<float>(texture, 0, 1, 1);  // blame: texture_fetch
}
SCENARIO(texture_fetch, "unsupported") { sample<<<1, 1>>>(1, filled<float>(1)); }
SCENARIO(texture_never_fetched, "pass") { sample<<<1, 1>>>(0, filled<float>(1)); }
SCENARIO(other_process, "unsupported") {
  cudaIpcMemHandle_t handle;
  cudaIpcGetMemHandle(&handle, filled(1));  // blame: other_process
}

SCENARIO(host_assert, "assert") {
  assert(filled(1) == nullptr);  // blame: host_assert
}
SCENARIO(host_throw, "crash") {
  std::vector<int>().at(0) = 1;  // blame: host_throw
}
SCENARIO(host_catch, "pass") {
  try {
    std::vector<int>().at(0) = 1;
    EXPECT(false);
  } catch (const std::out_of_range&) {
    idle<<<1, 1>>>();
  }
}
SCENARIO(host_null_pointer, "crash") {
  std::vector<int> empty;
  empty[0] = 1;  // blame: host_null_pointer
}
