/// @file
/// Share each column among the threads of a block.
///
/// With one thread for each column, 4096 columns make 32 blocks, and 100 of an H100's 132 SMs get none. So a
/// two-dimensional block takes a narrow strip of columns. threadIdx.x picks the column, which keeps the loads
/// coalesced, and the threads along y share its rows. Each finds the partial result of its own rows, and the
/// rule of step 1 combines those. The loops of step 2 are now functions, in batch.cuh.
///
/// Marks: coalesced, reuse, loads-in-flight, fills-gpu, occupancy.
#include <bit>

#include "gpu/ceil_div.hpp"
#include "strip.cuh"

constexpr int batch_size = 16;  ///< Values that a thread holds at once.

/// Does one strip in each block, a tile at a time. A tile is one batch for each thread.
__global__ void __launch_bounds__(block_size, 3)
    column_softmax(const double* input, double* output, unsigned rows, unsigned cols) {
  const unsigned tile_rows = blockDim.y * batch_size;
  double x[batch_size];

  // A thread past the last column has no elements. It stays, because the reduction needs every thread.
  Partial mine;
  for (unsigned top = 0; top < rows; top += tile_rows) {
    load_batch(x, input, my_elements(top, rows, cols));
    mine = accumulate(x, mine);
  }

  const Partial column = reduce_column(mine);

  for (unsigned top = 0; top < rows; top += tile_rows) {
    const Elements elements = my_elements(top, rows, cols);
    load_batch(x, input, elements);
    exponentiate(x, column.largest);
    store_batch(x, 1.0 / column.sum, output, elements);
  }
}

extern "C" void solve(const double* input, double* output, int rows, int cols) {
  using warpschool::ceil_div;
  // A thread for each batch of a column, as long as that leaves the strip wide enough.
  const unsigned batches = ceil_div(rows, batch_size);
  const unsigned height = min(std::bit_ceil(batches), block_size / min_width_for(cols));
  const dim3 block(block_size / height, height);
  column_softmax<<<ceil_div(cols, block.x), block>>>(input, output, rows, cols);
}
