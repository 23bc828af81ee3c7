// expect: data-race
/// @file
/// The tile counter is reset for each call, but the flags are not. From the second call on no block waits,
/// and one that comes too early takes the sum that the call before has left.
#include <cuda/atomic>

constexpr int tile_size = 2048;  ///< One thread takes them all, to keep this file short.
constexpr int most_tiles = 5000;

__device__ int next_tile;
__device__ int is_ready[most_tiles];
__device__ float prefixes[most_tiles];  ///< The sum of each tile and all before it.

__global__ void scan_in_a_chain(const float* input, float* output, int n) {
  using Flag = cuda::atomic_ref<int, cuda::thread_scope_device>;
  const int tile = atomicAdd(&next_tile, 1);
  float sum = 0.0f;
  if (tile > 0) {
    while (Flag(is_ready[tile - 1]).load(cuda::memory_order_acquire) == 0) {
    }
    sum = prefixes[tile - 1];  // <- here
  }
  for (int i = tile * tile_size; i < min(n, (tile + 1) * tile_size); ++i) {
    output[i] = sum;
    sum += input[i];
  }
  prefixes[tile] = sum;  // <- here
  Flag(is_ready[tile]).store(1, cuda::memory_order_release);
}

extern "C" void solve(const float* input, float* output, int n) {
  const int zero = 0;
  cudaMemcpyToSymbol(next_tile, &zero, sizeof zero);
  scan_in_a_chain<<<(n - 1) / tile_size + 1, 1>>>(input, output, n);
}
