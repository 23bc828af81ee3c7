/// @file
/// The host's side of the steps that need several launches.
///
/// Allocating device memory is slow, and freeing it waits for the GPU. So unlike the reference, these keep
/// their scratch memory from one call to the next.
#pragma once

#include "gpu/ceil_div.hpp"
#include "gpu/device_buffer.hpp"
#include "gpu/resident_blocks.hpp"

/// A kernel that adds up n values, and leaves one sum for each of its blocks.
using SumKernel = void (*)(const float* input, float* block_sums, unsigned n);

/// Room for `count` floats, which stays valid until the next call.
inline float* scratch(size_t count) {
  static warpschool::DeviceBuffer<float> kept;
  if (kept.size() < count) kept = warpschool::DeviceBuffer<float>(count);
  return kept.data();
}

/// Runs a kernel that takes one value for each thread, and again on its sums, until one is left.
inline void sum_by_levels(SumKernel kernel, int block_size, const float* input, float* output, int n) {
  int blocks = warpschool::ceil_div(n, block_size);
  float* block_sums = scratch(2 * blocks);  // All later levels together are smaller than the first.
  while (blocks > 1) {
    kernel<<<blocks, block_size>>>(input, block_sums, n);
    input = block_sums;
    block_sums += blocks;
    n = blocks;
    blocks = warpschool::ceil_div(n, block_size);
  }
  kernel<<<1, block_size>>>(input, output, n);
}

/// Runs a kernel with a grid-stride loop twice: with enough blocks to fill the GPU, then with one.
inline void sum_in_two_launches(SumKernel kernel, int block_size, const float* input, float* output, int n) {
  static const int enough = warpschool::resident_blocks(kernel, block_size);
  const int blocks = min(enough, warpschool::ceil_div(n, block_size));
  float* block_sums = scratch(enough);
  kernel<<<blocks, block_size>>>(input, block_sums, n);
  kernel<<<1, block_size>>>(block_sums, output, blocks);
}
