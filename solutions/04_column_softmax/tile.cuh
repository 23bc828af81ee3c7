/// @file
/// Many threads on one column. Step 3 brings it in, and the later steps keep it.
///
/// The matrix is cut into upright strips, one for each blockIdx.x, and a block works on a tile of its strip.
/// threadIdx.x picks the column, so a warp still reads neighbouring doubles. The blockDim.y threads of a
/// column take its rows in turn:
///
///              x=0 x=1 x=2 x=3
///     row 0  |  y=0 ...        | next strip
///     row 1  |  y=1 ...        |
///     row 2  |  y=0 ...        |
///
/// Both sides of a block are powers of two, and it has from 32 to `most_threads` threads.
#pragma once

#include "batch.cuh"
#include "gpu/ceil_div.hpp"

/// The largest block.
constexpr unsigned most_threads = 256;

/// The fewest columns that a strip should have, since memory is fetched 64 bytes at a time.
constexpr unsigned narrowest_strip = 8;

/// The least power of two that is at least n, which must not exceed 2^31.
constexpr unsigned power_of_two_for(unsigned n) {
  unsigned power = 1;
  while (power < n) power *= 2;
  return power;
}

/// The calling thread's column. In the last strip it may lie past the matrix.
__device__ inline unsigned my_column() { return blockIdx.x * blockDim.x + threadIdx.x; }

/// The calling thread's elements, in a tile that runs from row `top` to just before row `bottom`.
__device__ inline Walk my_walk(unsigned top, unsigned bottom, unsigned cols) {
  const unsigned row = top + threadIdx.y;
  const int count = row < bottom && my_column() < cols ? (bottom - row - 1) / blockDim.y + 1 : 0;
  return {row * cols + my_column(), blockDim.y * cols, count};
}

/// Combines one value from each thread of a column, and gives all of them the result.
/// @param value   The calling thread's. Every thread of the block must call.
/// @param cells   Shared memory, a cell for each thread. Others may still be reading it when this returns.
/// @param combine Joins two values.
template <typename Combine>
__device__ double combine_in_column(double value, double* cells, Combine combine) {
  // In a strip narrower than a warp, lanes that lie a multiple of its width apart share a column.
#pragma unroll
  for (unsigned apart = 16; apart > 0; apart /= 2) {
    if (apart >= blockDim.x) value = combine(value, __shfl_xor_sync(0xffffffff, value, apart));
  }
  cells[threadIdx.y * blockDim.x + threadIdx.x] = value;
  __syncthreads();  // Each thread now reads one cell from every warp that has a part of its column.

  value = cells[threadIdx.x];
#pragma unroll
  for (unsigned k = 1; k < most_threads / 32; ++k) {
    const unsigned cell = threadIdx.x + k * max(blockDim.x, 32U);
    if (cell < blockDim.x * blockDim.y) value = combine(value, cells[cell]);
  }
  return value;
}

/// Joins the summaries of all the block's threads in the caller's column. Every thread must call.
__device__ inline Summary join_in_block(Summary mine) {
  // With two arrays, the barrier in each half also keeps the other's array safe until the next call.
  __shared__ double maxima[most_threads];
  __shared__ double sums[most_threads];
  const double largest =
      combine_in_column(mine.largest, maxima, [](double a, double b) { return larger(a, b); });
  return {largest,
          combine_in_column(mine.sum_against(largest), sums, [](double a, double b) { return a + b; })};
}

/// What turns a thread's values, exponentiated against its own maximum, into the results for the column.
__device__ inline double scale_for(Summary mine, Summary column) {
  return exp_of_negative(mine.largest - column.largest) / column.sum;
}
