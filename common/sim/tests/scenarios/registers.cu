/// @file
/// Blocks that need more registers than an SM has. Only the optimised build's count decides that.
#include "sim/tests/scenarios/scenario.hpp"

constexpr int sums_per_thread = 96;

/// Every sum is in use throughout the loop, so each needs a register.
__device__ __forceinline__ void keep_many_sums(const float* input, float* output, int rounds) {
  float sums[sums_per_thread] = {};
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < sums_per_thread; ++i) sums[i] = sums[i] * input[round] + input[i];
  }
#pragma unroll
  for (int i = 0; i < sums_per_thread; ++i) output[i * blockDim.x + threadIdx.x] = sums[i];
}

__global__ void unbounded(const float* input, float* output, int rounds) {
  keep_many_sums(input, output, rounds);
}

__global__ void __launch_bounds__(1024) bounded(const float* input, float* output, int rounds) {
  keep_many_sums(input, output, rounds);
}

void launch(void (*kernel)(const float*, float*, int), int threads) {
  const float* input = filled<float>(sums_per_thread);
  float* output = unwritten<float>(sums_per_thread * threads);
  kernel<<<1, threads>>>(input, output, 1);  // blame: too_many_registers one_warp_too_many
}

cudaFuncAttributes attributes_of_unbounded() {
  cudaFuncAttributes attributes;
  EXPECT(cudaFuncGetAttributes(&attributes, unbounded) == cudaSuccess);
  return attributes;
}

SCENARIO(with_launch_bounds, "pass") { launch(bounded, 1024); }
SCENARIO(largest_block_that_fits, "pass") { launch(unbounded, attributes_of_unbounded().maxThreadsPerBlock); }

#ifdef __CUDACC_DEBUG__
SCENARIO(debug_build_is_not_accused, "pass") { launch(unbounded, 1024); }
#else
// says: cudaErrorLaunchOutOfResources
// says: __launch_bounds__
SCENARIO(too_many_registers, "invalid-launch") { launch(unbounded, 1024); }

SCENARIO(one_warp_too_many, "invalid-launch") {
  launch(unbounded, attributes_of_unbounded().maxThreadsPerBlock + 32);
}

SCENARIO(occupancy_counts_registers, "pass") {
  const int registers = attributes_of_unbounded().numRegs;
  EXPECT(registers > sums_per_thread);
  int blocks = 0;
  EXPECT(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, unbounded, 128, 0) == cudaSuccess);
  EXPECT(blocks == 65536 / (128 * ((registers + 7) / 8 * 8)));
}
#endif
