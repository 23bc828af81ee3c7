// expect: data-race
/// @file
/// `__syncthreads` waits for one block. When block 0 gets past it, the other blocks may not even have begun.
#include "gpu/device_buffer.hpp"

__global__ void sum_all(const float* input, float* block_sums, float* output, int n) {
  if (threadIdx.x == 0) {
    float sum = 0.0f;
    for (int i = blockIdx.x * 256; i < min(n, (blockIdx.x + 1) * 256); ++i) sum += input[i];
    block_sums[blockIdx.x] = sum;  // <- here
  }
  __syncthreads();  // Meant to wait for every block's sum.
  if (blockIdx.x != 0 || threadIdx.x != 0) return;
  *output = 0.0f;
  for (int block = 0; block < gridDim.x; ++block) *output += block_sums[block];  // <- here
}

extern "C" void solve(const float* input, float* output, int n) {
  warpschool::DeviceBuffer<float> block_sums((n - 1) / 256 + 1);
  cudaMemset(block_sums.data(), 0, block_sums.bytes());
  sum_all<<<block_sums.size(), 32>>>(input, block_sums.data(), output, n);
  cudaDeviceSynchronize();
}
