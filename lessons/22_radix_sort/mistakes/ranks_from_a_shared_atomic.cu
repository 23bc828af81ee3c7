// expect: wrong-answer
/// @file
/// Each warp has its counters to itself, and takes its rows in order. But the lanes of one atomic are served
/// in no promised order, so the keys of one row may change places, and a pass is not stable.
#include "gpu/device_buffer.hpp"
#include "gpu/grid_scan.cuh"

constexpr int tile_size = 2048;  ///< A block is one warp.

__global__ void count_digits(const unsigned* keys, unsigned* counts, int shift, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&counts[(keys[i] >> shift) % 256 * ((n - 1) / tile_size + 1) + i / tile_size], 1);
}

__global__ void scatter(const unsigned* from, unsigned* to, const unsigned* prefixes, int shift, int n) {
  __shared__ unsigned next[256];
  for (int digit = threadIdx.x; digit < 256; digit += 32)
    next[digit] = prefixes[digit * gridDim.x + blockIdx.x];
  for (int row = 0; row < tile_size; row += 32) {
    __syncwarp();  // The counters are set, and the row before has taken its places.
    const int i = blockIdx.x * tile_size + row + threadIdx.x;
    if (i < n) to[atomicAdd(&next[(from[i] >> shift) % 256], 1)] = from[i];
  }
}

extern "C" void solve(const unsigned* input, unsigned* output, int n) {
  const int tiles = (n - 1) / tile_size + 1;
  warpschool::DeviceBuffer<unsigned> spare(n);
  warpschool::DeviceBuffer<unsigned> counts(256 * tiles);
  const unsigned* from = input;
  for (int pass = 0; pass < 4; ++pass) {
    unsigned* to = pass % 2 == 0 ? spare.data() : output;
    CUDA_CHECK(cudaMemsetAsync(counts.data(), 0, counts.bytes()));
    count_digits<<<(n - 1) / 256 + 1, 256>>>(from, counts.data(), 8 * pass, n);
    warpschool::exclusive_scan(counts.data(), 256 * tiles);
    scatter<<<tiles, 32>>>(from, to, counts.data(), 8 * pass, n);
    from = to;
  }
  CUDA_CHECK(cudaDeviceSynchronize());  // The kernels must be done with the buffers before they are freed.
}
