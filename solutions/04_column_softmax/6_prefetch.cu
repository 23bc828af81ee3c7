/// @file
/// Keep the memory busy while the block computes.
///
/// A block that holds its strip in registers works in phases: load, compute, store. Only two such blocks fit
/// on an SM, and while both compute, it has no load in flight. A prefetch requests data without needing a
/// register to put it in. So each block asks the L2 cache for a tile that a later block will load.
///
/// Marks: coalesced, reuse, loads-in-flight, fills-gpu, read-once, occupancy.
#include "cluster_launch.cuh"
#include "gpu/prefetch.cuh"
#include "gpu/resident_blocks.hpp"

#if __CUDA_ARCH__ >= 900
#include <cooperative_groups.h>
#endif

constexpr int batch_size = 32;  ///< Values that a thread holds at once.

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
__global__ void __launch_bounds__(block_size, 2)
    column_softmax(const double* input, double* output, unsigned rows, unsigned cols, unsigned ahead) {
  const unsigned block_rows = (rows - 1) / gridDim.y + 1;
  const unsigned first_row = blockIdx.y * block_rows;
  const unsigned end_row = min(first_row + block_rows, rows);
  const unsigned tile_rows = blockDim.y * batch_size;
  double x[batch_size];

  // A thread past the last column has no elements. It stays, because the reduction needs every thread.
  unsigned top = first_row;
  Elements elements = my_elements(top, end_row, cols);
  load_batch(x, input, elements);
  // What taller strips would prefetch is too much to stay in the cache until it is used.
  if (block_rows <= tile_rows) prefetch_tile(input, first_row, end_row, cols, ahead);
  Partial mine{.largest = largest_of(x)};
  mine.sum = exponentiate(x, mine.largest);

  // Only a column too tall for the registers has further tiles. The last one stays in `x`.
  while (top + tile_rows < end_row) {
    top += tile_rows;
    elements = my_elements(top, end_row, cols);
    load_batch(x, input, elements);
    mine = accumulate(x, mine);
  }

  Partial column = reduce_column(mine);
#if __CUDA_ARCH__ >= 900
  const auto cluster = cooperative_groups::this_cluster();
  if (gridDim.y > 1) {
    __shared__ Partial of_block[block_size];
    if (threadIdx.y == 0) of_block[threadIdx.x] = column;
    cluster.sync();  // Thread y of each column now reads what block y has written.
    Partial theirs;
    if (threadIdx.y < gridDim.y) theirs = *cluster.map_shared_rank(&of_block[threadIdx.x], threadIdx.y);
    cluster.barrier_arrive();  // This thread is done with the other blocks' shared memory.
    column = reduce_column(theirs);
  }
#endif

  // `x` holds exp(x - mine.largest). One factor changes that to the column's maximum and divides by its sum.
  store_batch(x, exp_of_negative(mine.largest - column.largest) / column.sum, output, elements);

  // The other tiles are read again, from the bottom up: the latest are the likeliest to be in the L2 cache.
  while (top > first_row) {
    top -= tile_rows;
    elements = my_elements(top, end_row, cols);
    load_batch(x, input, elements);
    exponentiate(x, column.largest);
    store_batch(x, 1.0 / column.sum, output, elements);
  }
#if __CUDA_ARCH__ >= 900
  // A block's shared memory ends with it, so it must not exit until every other has arrived above.
  if (gridDim.y > 1) cluster.barrier_wait();
#endif
}

extern "C" void solve(const double* input, double* output, int rows, int cols) {
  static const unsigned max_blocks = max_cluster_size(column_softmax);
  const Tiling tiling = tiling_for(rows, cols, batch_size, min_width_for(cols), max_blocks);
  launch_in_clusters(column_softmax, tiling, input, output, rows, cols, columns_ahead(rows));
}
