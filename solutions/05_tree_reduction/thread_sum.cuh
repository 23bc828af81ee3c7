/// @file
/// A thread's share of the sum, by 16-byte loads. Step 5 brings it in, and the later steps keep it.
#pragma once

#include "block_sum.cuh"
#include "gpu/ceil_div.hpp"
#include "gpu/resident_blocks.hpp"

constexpr int in_flight = 4;                   ///< Loads that a thread starts before it waits for one.
constexpr int chunk = block_size * in_flight;  ///< How many float4s a block takes in one turn.
constexpr int most_blocks = 2048;              ///< The largest grid that grid_for() gives.

/// Adds up the calling thread's share of the n values, always in the same order. Any grid covers them all.
__device__ inline float thread_sum(const float* input, unsigned n) {
  const auto* quads = reinterpret_cast<const float4*>(input);
  float sum = 0.0f;
  for (unsigned first = blockIdx.x * chunk + threadIdx.x; first < n / 4; first += gridDim.x * chunk) {
    float4 x[in_flight];
#pragma unroll
    for (int k = 0; k < in_flight; ++k) {
      const unsigned i = first + k * block_size;
      x[k] = i < n / 4 ? quads[i] : float4{};
    }
#pragma unroll
    for (const float4& quad : x) sum += (quad.x + quad.y) + (quad.z + quad.w);
  }
  if (blockIdx.x == 0 && threadIdx.x < n % 4) sum += input[n - 1 - threadIdx.x];  // The tail.
  return sum;
}

/// How many blocks to start for n values: no more than the GPU runs at once, and so many that all take
/// about as many turns. A last turn that only a few blocks took would leave the memory idle.
template <typename Kernel>
int grid_for(Kernel kernel, int n) {
  static const int enough = min(warpschool::resident_blocks(kernel, block_size), most_blocks);
  const int chunks = warpschool::ceil_div(n, 4 * chunk);
  const int turns = warpschool::ceil_div(chunks, enough);
  return warpschool::ceil_div(chunks, turns);
}
