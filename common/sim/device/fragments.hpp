/// @file
/// Which lane of a warp holds which element of a matrix. A lane's share is its *fragment*.
///
/// Every layout is made of tiles of 8 rows. Four neighbouring lanes share a row of a tile, and each of them
/// holds a *run* of elements that lie side by side. B is taken as n by k, so that its rows run along k as
/// those of A do.
#pragma once

#include <algorithm>

#include "sim/device/lanes.hpp"

namespace warpschool::sim {

/// The sizes of a product: A is m by k, B is n by k, and C and D are m by n.
struct MatrixShape {
  int m = 0;  ///< The rows of A and of D.
  int n = 0;  ///< The rows of B, and the columns of D.
  int k = 0;  ///< The length of each dot product.
};

/// A matrix's part in D = A B^T + C.
enum class MatrixRole : uint8_t { a, b, accumulator };

/// A place in a matrix.
struct MatrixCell {
  int row = 0;     ///< From the top.
  int column = 0;  ///< From the left.
};

/// How one matrix is spread over a warp.
struct FragmentLayout {
  int rows = 0;                ///< Of the matrix.
  int columns = 0;             ///< Of the matrix.
  int run = 0;                 ///< The length of a run: a register's worth in A and B, and 2 in C and D.
  int band_rows = 0;           ///< 8 or 16. A fragment goes through one band of rows after another.
  bool is_transposed = false;  ///< The tiles, runs and bands are those of the matrix's transpose.

  /// How many elements a lane holds.
  [[nodiscard]] constexpr int size() const { return rows * columns / warp_size; }

  /// Where the element with this index in a lane's fragment lies. Within a band, tiles count down first.
  [[nodiscard]] constexpr MatrixCell cell_of(int lane, int index) const {
    const int tile = index / run;
    const int tiles_down = band_rows / 8;
    const int tiles_in_band = tiles_down * (is_transposed ? rows : columns) / (4 * run);
    const int down = tile / tiles_in_band * band_rows + tile % tiles_down * 8 + lane / 4;
    const int across = (tile % tiles_in_band / tiles_down * 4 + lane % 4) * run + index % run;
    return is_transposed ? MatrixCell{across, down} : MatrixCell{down, across};
  }
};

/// The layout of an operand of `mma` or `wmma`, or of one warp's 16 rows of an operand of `wgmma`.
/// @param shape        Of the product.
/// @param role         Which operand.
/// @param element_bits The width of its elements.
constexpr FragmentLayout fragment_layout(MatrixShape shape, MatrixRole role, int element_bits) {
  // A tensor core's tile is taller than it is wide, so `wmma` computes the transpose of an 8 by 32 product.
  const bool swaps = shape.m == 8 && shape.n == 32;
  const int tall = std::min(swaps ? shape.n : shape.m, 16);
  const int run = std::max(32 / element_bits, 1);
  switch (role) {
    case MatrixRole::a: return {shape.m, shape.k, run, swaps ? 8 : tall};
    case MatrixRole::b: return {shape.n, shape.k, run, swaps ? tall : 8};
    default: return {shape.m, shape.n, 2, tall, swaps};
  }
}

}  // namespace warpschool::sim
