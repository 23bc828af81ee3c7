/// @file
/// One block's tile of the merge path: its loads and its stores. Steps 3 and 4 differ in what lies between.
#pragma once

#include "merge_path.cuh"

/// The rows and the nonzeros that the calling block takes. Every thread of the block must call each function.
class Tile {
 public:
  /// Starts this thread's loads of the matrix, and does not wait for them.
  /// @param matrix     The matrix.
  /// @param first_rows What find_first_rows() has made of it.
  __device__ Tile(const Csr& matrix, const unsigned* first_rows)
      : matrix_(matrix), first_row_(first_rows[blockIdx.x]), last_row_(first_rows[blockIdx.x + 1]) {
    // Each item before a place on the path is either a row's end or a nonzero.
    const unsigned item = blockIdx.x * tile_items;
    begin_ = item - first_row_;
    end_ = item + min(tile_items, matrix.rows + matrix.nonzeros - item) - last_row_;
    base_ = begin_ / alignment * alignment;

    const unsigned k = base_ + 4 * threadIdx.x;
    if (k >= end_) return;
    if (k + 4 <= matrix.nonzeros) {
      // Each nonzero is used once. __ldcs tells the caches so, and they keep x instead.
      columns_ = __ldcs(reinterpret_cast<const int4*>(matrix.column + k));
      values_ = __ldcs(reinterpret_cast<const float4*>(matrix.value + k));
    } else {  // The arrays end within this quad.
      const auto at = [&](const auto* array, unsigned i) { return i < matrix.nonzeros ? array[i] : 0; };
      columns_ = {at(matrix.column, k), at(matrix.column, k + 1), at(matrix.column, k + 2), 0};
      values_ = {at(matrix.value, k), at(matrix.value, k + 1), at(matrix.value, k + 2), 0.0f};
    }
  }

  /// The products for the calling thread's four slots. No row uses those that lie outside the tile.
  [[nodiscard]] __device__ float4 multiply(const float* x) const {
    return {values_.x * __ldg(x + columns_.x), values_.y * __ldg(x + columns_.y),
            values_.z * __ldg(x + columns_.z), values_.w * __ldg(x + columns_.w)};
  }

  /// Deals the rows out to the threads, and calls `visit(row, begin, end)` with the slots that each has here.
  template <typename Visit>
  __device__ void for_each_row(Visit visit) const {
#pragma unroll 1
    for (unsigned row = first_row_ + threadIdx.x; row < min(last_row_ + 1, matrix_.rows); row += block_size) {
      const unsigned begin = __ldg(matrix_.row_start + row);
      const unsigned end = __ldg(matrix_.row_start + row + 1);
      visit(row, max(begin, begin_) - base_, min(end, end_) - base_);
    }
  }

  /// Brings `sum_of(begin, end)` into y for each row. Only the first and the last can reach into other tiles.
  template <typename SumOf>
  __device__ void store(float* y, SumOf sum_of) const {
    for_each_row([&](unsigned row, unsigned begin, unsigned end) {
      const float sum = sum_of(begin, end);
      if (row == first_row_ || row == last_row_) {
        atomicAdd(&y[row], sum);
      } else {
        y[row] = sum;
      }
    });
  }

 private:
  Csr matrix_;
  unsigned first_row_;  // In which this tile begins.
  unsigned last_row_;   // In which the next begins.
  unsigned begin_;      // The first nonzero.
  unsigned end_;        // The one after the last.
  unsigned base_;       // The nonzero in slot 0.
  int4 columns_{};
  float4 values_{};
};
