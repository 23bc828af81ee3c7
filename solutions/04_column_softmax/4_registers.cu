/// @file
/// Keep the column in registers.
///
/// The second pass only loads again what the first has seen. An SM has 256 KB of registers, so at 32 doubles
/// a thread, one block holds a strip of 8 columns and 1024 rows, or a wider and shorter one. Each element is
/// then read once, exponentiated once and written once: the traffic of a copy. Of a taller column, only the
/// rows above the last tile are still read twice.
///
/// The price is occupancy. The launch bounds allow a thread 128 registers, so that two blocks fit on an SM.
///
/// Marks: coalesced, reuse, loads-in-flight, fills-gpu, read-once, occupancy.
#include <bit>

#include "gpu/ceil_div.hpp"
#include "strip.cuh"

constexpr int batch_size = 32;  ///< Values that a thread holds at once.

/// Does one strip in each block, a tile at a time. A tile is one batch for each thread.
__global__ void __launch_bounds__(block_size, 2)
    column_softmax(const double* input, double* output, unsigned rows, unsigned cols) {
  const unsigned tile_rows = blockDim.y * batch_size;
  double x[batch_size];

  // A thread past the last column has no elements. It stays, because the reduction needs every thread.
  unsigned top = 0;
  Elements elements = my_elements(top, rows, cols);
  load_batch(x, input, elements);
  Partial mine{.largest = largest_of(x)};
  mine.sum = exponentiate(x, mine.largest);

  // Only a column too tall for the registers has further tiles. The last one stays in `x`.
  while (top + tile_rows < rows) {
    top += tile_rows;
    elements = my_elements(top, rows, cols);
    load_batch(x, input, elements);
    mine = accumulate(x, mine);
  }

  const Partial column = reduce_column(mine);

  // `x` holds exp(x - mine.largest). One factor changes that to the column's maximum and divides by its sum.
  store_batch(x, exp_of_negative(mine.largest - column.largest) / column.sum, output, elements);

  // The other tiles are read again, from the bottom up: the latest are the likeliest to be in the L2 cache.
  while (top > 0) {
    top -= tile_rows;
    elements = my_elements(top, rows, cols);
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
