// expect: out-of-bounds
/// @file
/// Each block's share starts at block * n / blocks, which always fits in an int. The product on the way there
/// does not, once n is above two million.
#include "gpu/block_reduce.cuh"

__global__ void add_shares(const float* a, const float* b, float* result, int n) {
  const int block = blockIdx.x;
  const int blocks = gridDim.x;
  const int begin = block * n / blocks;
  const int end = (block + 1) * n / blocks;
  float sum = 0.0f;
  for (int i = begin + threadIdx.x; i < end; i += blockDim.x) sum += a[i] * b[i];  // <- here
  sum = warpschool::block_reduce(sum, warpschool::Plus{});
  if (threadIdx.x == 0) atomicAdd(result, sum);
}

extern "C" void solve(const float* a, const float* b, float* result, int n) {
  cudaMemsetAsync(result, 0, sizeof(float));
  add_shares<<<min((n - 1) / 256 + 1, 1024), warpschool::reduction_threads>>>(a, b, result, n);
}
