/// @file
/// Hold taller columns in a thread block cluster.
///
/// One block has registers for 1024 rows. From Hopper on, up to eight blocks can be launched as a cluster:
/// they run at the same time, have a barrier of their own, and can read each other's shared memory. So each
/// holds a part of the strip, they combine their partial results, and columns of 8192 rows are still read
/// only once. Lesson 12 explains clusters. Compiled for an older GPU, as for the simulator without
/// `--card hopper`, this is the step before.
///
/// Marks: coalesced, reuse, loads-in-flight, fills-gpu, read-once, occupancy.
#include "cluster_launch.cuh"

#if __CUDA_ARCH__ >= 900
#include <cooperative_groups.h>
#endif

constexpr int batch_size = 32;  ///< Values that a thread holds at once.

/// Does one strip in each cluster, which is the gridDim.y blocks that have the same blockIdx.x.
__global__ void __launch_bounds__(block_size, 2)
    column_softmax(const double* input, double* output, unsigned rows, unsigned cols) {
  const unsigned block_rows = (rows - 1) / gridDim.y + 1;
  const unsigned first_row = blockIdx.y * block_rows;
  const unsigned end_row = min(first_row + block_rows, rows);
  const unsigned tile_rows = blockDim.y * batch_size;
  double x[batch_size];

  // A thread past the last column has no elements. It stays, because the reduction needs every thread.
  unsigned top = first_row;
  Elements elements = my_elements(top, end_row, cols);
  load_batch(x, input, elements);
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
  launch_in_clusters(column_softmax, tiling, input, output, rows, cols);
}
