/// @file
/// Cuts a matrix into tiles of equal work. Step 3 brings it in, and the last step keeps it.
///
/// The merge path lists each row's nonzeros and then the row's end, and a tile is a stretch of that list.
/// Before row r come `row_start[r]` nonzeros and r ends, so its first item is number `row_start[r] + r`.
#pragma once

#include "csr.cuh"
#include "gpu/ceil_div.hpp"
#include "gpu/device_buffer.hpp"

constexpr unsigned block_size = 512;  ///< Threads in a block that takes a tile.
constexpr unsigned alignment = 8;     ///< A tile's loads begin at a multiple of this: on a sector.

/// How many nonzeros a block can load, at four for each thread. Each has a slot in shared memory.
constexpr unsigned slots = 4 * block_size;

/// Items of the path in a tile. The other slots are the room that it takes to align the loads.
constexpr unsigned tile_items = slots - alignment;

constexpr unsigned finding_threads = 256;  ///< Threads in a block of find_first_rows().
constexpr unsigned rows_of_thread = 4;     ///< Rows for each of them, so that it has several loads in flight.

/// Finds the row in which each tile begins. Nothing is searched, since each row knows which items it has.
/// @param matrix     The matrix.
/// @param first_rows Gets a row for each tile, and then the number of rows.
/// @param y          Gets a zero in each of those rows, since several tiles may add to them.
__global__ void find_first_rows(Csr matrix, unsigned* first_rows, float* y) {
  const unsigned first = (blockIdx.x * finding_threads + threadIdx.x) * rows_of_thread;
  if (first >= matrix.rows) return;

  unsigned tiles_before[rows_of_thread + 1];  // How many tiles begin before each row does.
#pragma unroll
  for (unsigned i = 0; i <= rows_of_thread; ++i) {
    const unsigned row = min(first + i, matrix.rows);
    tiles_before[i] = warpschool::ceil_div(matrix.row_start[row] + row, tile_items);
  }
#pragma unroll
  for (unsigned i = 0; i < rows_of_thread; ++i) {
    if (tiles_before[i] == tiles_before[i + 1]) continue;
    y[first + i] = 0.0f;
    for (unsigned tile = tiles_before[i]; tile < tiles_before[i + 1]; ++tile) first_rows[tile] = first + i;
  }
  if (first + rows_of_thread >= matrix.rows) first_rows[tiles_before[rows_of_thread]] = matrix.rows;
}

/// Cuts the matrix up, and launches `kernel(matrix, first_rows, x, y)` with a block for each tile.
template <typename Kernel>
void multiply_in_tiles(Kernel kernel, const Csr& matrix, const float* x, float* y) {
  const unsigned tiles = warpschool::ceil_div(matrix.rows + matrix.nonzeros, tile_items);

  // Allocating is slow, so the memory is kept, but every call fills it anew. Two calls must not run at once.
  static warpschool::DeviceBuffer<unsigned> first_rows;
  if (first_rows.size() <= tiles) first_rows = warpschool::DeviceBuffer<unsigned>(tiles + 1);

  const unsigned blocks = warpschool::ceil_div(matrix.rows, finding_threads * rows_of_thread);
  find_first_rows<<<blocks, finding_threads>>>(matrix, first_rows.data(), y);
  kernel<<<tiles, block_size>>>(matrix, first_rows.data(), x, y);
}
