/// @file
/// A block's sum by warp shuffles. Step 4 brings it in, and the later steps keep it.
#pragma once

constexpr int block_size = 512;         ///< Threads in a block: a multiple of 32.
constexpr int warps = block_size / 32;  ///< Warps in a block: at most 32.

/// Adds up one value from each lane of a full warp. Lane 0 gets the sum.
__device__ inline float warp_sum(float value) {
  for (int half = 16; half > 0; half /= 2) value += __shfl_down_sync(0xffffffff, value, half);
  return value;
}

/// Adds up one value from each thread of the block. Thread 0 gets the sum. Put a barrier between two calls,
/// since they use the same shared memory.
__device__ inline float block_sum(float value) {
  __shared__ float warp_sums[warps];
  value = warp_sum(value);
  if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = value;
  __syncthreads();  // The first warp reads what each of the others has stored.
  return threadIdx.x < 32 ? warp_sum(threadIdx.x < warps ? warp_sums[threadIdx.x] : 0.0f) : 0.0f;
}
