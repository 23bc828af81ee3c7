/// @file
/// The last step's kernel for most shapes. It is that of step 6 for any batch size, without the loops for
/// columns that do not fit.
#pragma once

#include "cluster_launch.cuh"
#include "gpu/prefetch.cuh"
#include "gpu/resident_blocks.hpp"

#if __CUDA_ARCH__ >= 900
#include <cooperative_groups.h>
#endif

constexpr unsigned line_columns = 16;  ///< Doubles in a 128-byte cache line.
constexpr unsigned run_columns = 64;   ///< Doubles to prefetch from one row. Memory is faster in long runs.

/// How many columns ahead to prefetch: enough to hide the latency, but only a small part of the L2 cache, or
/// the results that are being stored would evict the lines again before they are used.
inline unsigned columns_ahead(unsigned rows) {
  static const size_t bytes = warpschool::device_attribute(cudaDevAttrL2CacheSize) / 12;
  return max(static_cast<unsigned>(bytes / (sizeof(double) * run_columns * rows)), 1U) * run_columns;
}

/// Asks the L2 cache for a tile's worth of the matrix, `ahead` columns to the right of this block's own.
__device__ inline void prefetch_tile(const double* input, unsigned first_row, unsigned end_row, unsigned cols,
                                     unsigned ahead) {
  // Blocks whose strips are narrower than a run share it by rows, so that each asks for few rows and long
  // ones.
  const unsigned run = max(blockDim.x, run_columns);
  const unsigned blocks = run / blockDim.x;
  const unsigned lines = run / line_columns;
  const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;

  const unsigned col = blockIdx.x / blocks * run + ahead + thread % lines * line_columns;
  if (col >= cols) return;
  const unsigned step = blockDim.x * blockDim.y / lines * blocks;
  for (unsigned row = first_row + thread / lines * blocks + blockIdx.x % blocks; row < end_row; row += step) {
    warpschool::prefetch(input + row * cols + col);
  }
}

/// Does one strip in each cluster, which is the gridDim.y blocks that have the same blockIdx.x.
template <int BatchSize>
__global__ void __launch_bounds__(block_size, 2)
    softmax_in_registers(const double* input, double* output, unsigned rows, unsigned cols, unsigned ahead) {
  const unsigned block_rows = (rows - 1) / gridDim.y + 1;
  const unsigned first_row = blockIdx.y * block_rows;
  const unsigned end_row = min(first_row + block_rows, rows);

  double x[BatchSize];
  const Elements kept = my_elements(first_row, end_row, cols);
  load_batch(x, input, kept);
  prefetch_tile(input, first_row, end_row, cols, ahead);
  const double largest = largest_of(x);
  const double sum = exponentiate(x, largest);

  const Partial block = reduce_column({largest, sum});

#if __CUDA_ARCH__ >= 900
  // Each case has its own stores. With shared ones, small matrices take longer.
  if (gridDim.y > 1) {
    const auto cluster = cooperative_groups::this_cluster();
    __shared__ Partial of_block[block_size];
    if (threadIdx.y == 0) of_block[threadIdx.x] = block;
    cluster.sync();  // Thread y of each column now reads what block y has written.
    const Partial theirs =
        threadIdx.y < gridDim.y ? *cluster.map_shared_rank(&of_block[threadIdx.x], threadIdx.y) : Partial{};
    cluster.barrier_arrive();  // This thread is done with the other blocks' shared memory.
    const Partial column = reduce_column(theirs);
    store_batch(x, exp_of_negative(largest - column.largest) / column.sum, output, kept);
    cluster.barrier_wait();  // A block's shared memory ends with it, so it waits until all have arrived.
    return;
  }
#endif
  store_batch(x, exp_of_negative(largest - block.largest) / block.sum, output, kept);
}

/// Runs that kernel if whole columns fit in a cluster's registers, and returns whether they do.
template <int BatchSize>
bool try_in_registers(const double* input, double* output, unsigned rows, unsigned cols) {
  static const unsigned max_blocks = max_cluster_size(softmax_in_registers<BatchSize>);
  const Tiling tiling = tiling_for(rows, cols, BatchSize, min_strip_width, max_blocks);
  if (!tiling.fits) return false;
  launch_in_clusters(softmax_in_registers<BatchSize>, tiling, input, output, rows, cols, columns_ahead(rows));
  return true;
}
