/// @file
/// Softmax in two passes, for columns of any height. It is step 3, and what the later steps fall back on.
#pragma once

#include "gpu/device_buffer.hpp"
#include "gpu/resident_blocks.hpp"
#include "tile.cuh"

constexpr int summarised = 16;  ///< Values that a thread holds at once in the first pass.
constexpr int normalised = 8;   ///< And in the second.

/// The first pass. A block summarises every gridDim.y-th tile of its strip, into row blockIdx.y of `parts`.
__global__ void __launch_bounds__(most_threads, 4)
    summarise_parts(const double* input, Summary* parts, unsigned rows, unsigned cols) {
  const unsigned height = blockDim.y * summarised;
  Summary mine = Summary::empty();
  for (unsigned top = blockIdx.y * height; top < rows; top += gridDim.y * height) {
    mine = Batch<summarised>(input, my_walk(top, rows, cols)).summarise_after(mine);
  }
  const Summary part = join_in_block(mine);
  if (threadIdx.y == 0 && my_column() < cols) parts[blockIdx.y * cols + my_column()] = part;
}

/// Joins the `count` rows of `parts` into the first. Each block does a strip.
__global__ void join_parts(Summary* parts, unsigned count, unsigned cols) {
  const Walk walk = my_walk(0, count, cols);
  Summary mine = Summary::empty();
  for (int k = 0; k < walk.count; ++k) {
    const Summary part = parts[walk.first + k * walk.stride];
    const double largest = larger(mine.largest, part.largest);
    mine = {largest, mine.sum_against(largest) + part.sum_against(largest)};
  }
  const Summary column = join_in_block(mine);
  if (threadIdx.y == 0 && my_column() < cols) parts[my_column()] = column;
}

/// The second pass. No thread needs another now, so it can ignore strips and take the matrix as one array, in
/// bands of `normalised * stride` elements. As `cols` divides `stride`, a thread stays in one column.
__global__ void normalise(const double* input, const Summary* columns, double* output, unsigned size,
                          unsigned cols, unsigned stride) {
  // From the end backwards, since the rows that the first pass read last are still in the L2 cache.
  const unsigned thread = (gridDim.x - 1 - blockIdx.x) * blockDim.x + threadIdx.x;
  const size_t first = size_t{thread / stride} * stride * normalised + thread % stride;
  if (first >= size) return;

  const auto start = static_cast<unsigned>(first);
  Batch<normalised> batch(input, {start, stride, static_cast<int>((size - start - 1) / stride + 1)});
  const Summary column = columns[thread % cols];
  batch.exponentiate(column.largest);
  batch.store(output, 1.0 / column.sum);
}

/// Runs all three kernels, with each strip split among as many blocks as it takes to fill the GPU.
inline void softmax_in_two_passes(const double* input, double* output, unsigned rows, unsigned cols) {
  using warpschool::ceil_div;
  // Strips are 32 columns wide, unless the matrix is too narrow, or too short to fill such a block.
  const unsigned height = min(power_of_two_for(ceil_div(rows, summarised)), most_threads / 32);
  const unsigned width = min(power_of_two_for(cols), most_threads / height);
  const dim3 block(width, most_threads / width);

  static const unsigned enough = warpschool::resident_blocks(summarise_parts, most_threads);
  const unsigned strips = ceil_div(cols, width);
  const unsigned count = min(max(enough / strips, 1U), ceil_div(rows, block.y * summarised));

  // Allocating is slow, so this is kept from call to call. Two calls must not run at once.
  static warpschool::DeviceBuffer<Summary> parts;
  if (parts.size() < count * cols) parts = warpschool::DeviceBuffer<Summary>(count * cols);
  summarise_parts<<<dim3(strips, count), block>>>(input, parts.data(), rows, cols);

  if (count > 1) {
    const unsigned joiners = min(power_of_two_for(count), most_threads);  // In each column.
    const dim3 join_block(most_threads / joiners, joiners);
    join_parts<<<ceil_div(cols, join_block.x), join_block>>>(parts.data(), count, cols);
  }

  // With a stride of 32 rows, a warp's loads begin on a line of the cache however odd `cols` is.
  const unsigned stride_rows = min(ceil_div(rows, normalised), 32U);
  const unsigned stride = stride_rows * cols;
  const unsigned threads = ceil_div(rows, stride_rows * normalised) * stride;
  normalise<<<ceil_div(threads, most_threads), most_threads>>>(input, parts.data(), output, rows * cols, cols,
                                                               stride);
}
