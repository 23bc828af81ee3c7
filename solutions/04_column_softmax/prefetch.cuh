/// @file
/// Softmax on the chip, with a prefetch. It is step 6, and the last step's choice for most shapes.
#pragma once

#include "cluster.cuh"
#include "gpu/prefetch.cuh"
#include "gpu/resident_blocks.hpp"

constexpr unsigned line_columns = 16;  ///< Doubles in a 128-byte line of the cache.
constexpr unsigned run_columns = 64;   ///< Doubles to fetch from one row. Memory is faster in long runs.

/// Asks the L2 cache for a tile's worth of the matrix, `ahead` columns to the right of this block's own.
///
/// Strips that are narrower than a run share it out by rows, so that each asks for few rows and long ones.
__device__ inline void prefetch_ahead(const double* input, TileRows tile, unsigned cols, unsigned ahead) {
  const unsigned run = max(blockDim.x, run_columns);
  const unsigned sharers = run / blockDim.x;
  const unsigned lines = run / line_columns;
  const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;

  const unsigned col = blockIdx.x / sharers * run + ahead + thread % lines * line_columns;
  if (col >= cols) return;
  const unsigned step = blockDim.x * blockDim.y / lines * sharers;
  for (unsigned row = tile.top + thread / lines * sharers + blockIdx.x % sharers; row < tile.bottom;
       row += step) {
    warpschool::prefetch(input + row * cols + col);
  }
}

/// Does a whole strip in each cluster, with `Held` values in each thread.
template <int Held>
__global__ void __launch_bounds__(most_threads, 2)
    softmax_on_chip(const double* input, double* output, unsigned rows, unsigned cols, unsigned ahead) {
  const TileRows tile = my_rows(rows);
  Batch<Held> batch(input, my_walk(tile.top, tile.bottom, cols));
  prefetch_ahead(input, tile, cols, ahead);
  finish_strip(batch, output);
}

/// How many columns ahead to fetch: enough to cover the wait for memory, but only a small part of the cache,
/// or the results that are being stored would push the lines out again before they are used.
inline unsigned columns_ahead(unsigned rows) {
  static const unsigned bytes = warpschool::device_attribute(cudaDevAttrL2CacheSize) / 12;
  return max(bytes / (rows * run_columns * unsigned{sizeof(double)}), 1U) * run_columns;
}

/// Runs that kernel if whole columns fit on the chip, and returns whether they do.
template <int Held>
bool try_on_chip(const double* input, double* output, unsigned rows, unsigned cols) {
  static const unsigned most_parts = largest_cluster(softmax_on_chip<Held>);
  const Tiling tiling = tiling_for(rows, cols, Held, most_parts);
  if (tiling.parts == 0) return false;

  launch_in_clusters(softmax_on_chip<Held>, tiling, cols, input, output, rows, cols, columns_ahead(rows));
  return true;
}
