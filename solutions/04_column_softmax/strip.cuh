/// @file
/// A two-dimensional block on a strip of neighbouring columns: a thread's elements, and the block reduction.
///
/// threadIdx.x picks the column, and the blockDim.y threads of a column take every blockDim.y-th row. Both
/// sides of a block must be powers of two, and it has from 32 to `block_size` threads.
#pragma once

#include "batch.cuh"
#include "gpu/resident_blocks.hpp"

/// Threads in a block, unless the matrix is too small for so many.
constexpr unsigned block_size = 256;

/// The fewest columns that a strip should have. An H100's L2 cache fetches two sectors, 64 bytes, at a time.
constexpr unsigned min_strip_width = 8;

/// That width, or half of it if so few strips would leave most SMs idle. A row is then still a whole sector.
inline unsigned min_width_for(unsigned cols) {
  static const unsigned sms = warpschool::device_attribute(cudaDevAttrMultiProcessorCount);
  return cols / min_strip_width < sms / 2 ? min_strip_width / 2 : min_strip_width;
}

/// The calling thread's column. In the last strip it may lie past the matrix.
__device__ inline unsigned my_column() { return blockIdx.x * blockDim.x + threadIdx.x; }

/// The calling thread's elements, from row `top` to just before row `bottom`.
__device__ inline Elements my_elements(unsigned top, unsigned bottom, unsigned cols) {
  const unsigned row = top + threadIdx.y;
  const int count = row < bottom && my_column() < cols ? (bottom - row - 1) / blockDim.y + 1 : 0;
  return {row * cols + my_column(), blockDim.y * cols, count};
}

/// Reduces one value from each thread of a column, and gives all of them the result. Lesson 05 explains how.
/// @param value The calling thread's. Every thread of the block must call.
/// @param cells Shared memory, a cell for each thread. Others may still be reading it when this returns.
/// @param op    Makes one value of two.
template <typename Op>
__device__ double reduce_along_y(double value, double* cells, Op op) {
  // In a strip narrower than a warp, lanes that lie a multiple of its width apart share a column.
#pragma unroll
  for (unsigned offset = 16; offset > 0; offset /= 2) {
    if (offset >= blockDim.x) value = op(value, __shfl_xor_sync(0xffffffff, value, offset));
  }
  cells[threadIdx.y * blockDim.x + threadIdx.x] = value;
  __syncthreads();  // Each thread now reads one cell from every warp that has a part of its column.

  value = cells[threadIdx.x];
#pragma unroll
  for (unsigned k = 1; k < block_size / 32; ++k) {
    const unsigned cell = threadIdx.x + k * max(blockDim.x, 32U);
    if (cell < blockDim.x * blockDim.y) value = op(value, cells[cell]);
  }
  return value;
}

/// Combines the partial results of all the block's threads in the caller's column. Every thread must call.
__device__ inline Partial reduce_column(Partial mine) {
  // With two arrays, the barrier in each reduction also protects the other's array until the next call.
  __shared__ double maxima[block_size];
  __shared__ double sums[block_size];
  const double largest =
      reduce_along_y(mine.largest, maxima, [](double a, double b) { return larger(a, b); });
  const double sum =
      reduce_along_y(rescaled_sum(mine, largest), sums, [](double a, double b) { return a + b; });
  return {largest, sum};
}
