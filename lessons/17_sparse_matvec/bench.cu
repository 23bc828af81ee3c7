/// @file
/// The shapes and the peers of lesson 17, sparse matrix times vector.
///
/// A shape such as 8000x80 is a square matrix of 8000 rows, which hold 80 nonzeros on average.
#include <algorithm>
#include <cmath>
#include <random>

#include "bench/reductions.cuh"
#include "lesson.hpp"

namespace warpschool::bench {

/// Where the nonzeros lie, in the order of the variants.
enum class Pattern {
  banded,    ///< Rows of one length, each in neighbouring columns around the diagonal.
  uniform,   ///< Rows of one length, with their columns scattered.
  power_law  ///< A few very long rows among many short ones, with their columns scattered.
};

/// The most rows for which the matrix is also stored with all its zeros, for cuBLAS.
constexpr int largest_dense = 16'384;

Shapes shapes() {
  return {.usual = {{1 << 20, 32}, {1 << 22, 8}},
          // First the densities 0.1% to 70%. At 50%, CSR is as large as the dense matrix.
          .sweep = {{8000, 8},
                    {8000, 80},
                    {8000, 800},
                    {8000, 2400},
                    {8000, 4000},
                    {8000, 4800},
                    {8000, 5600},
                    {100'003, 27},
                    {10'000'019, 2}},
          // The nonzeros just fit in an int, and with the rows added they no longer do.
          .largest = {{(1 << 23) - 1, 256}},
          .variants = {"banded", "uniform", "power-law"}};
}

/// The lengths of n rows, in no order, of which the i-th longest has a share in proportion to 1 / i^0.8.
/// What does not fit into the n columns of one row goes to the shorter ones.
std::vector<int> power_law_lengths(int n, int average) {
  const auto weight = [](int i) { return std::pow(i + 1, -0.8); };
  double weight_left = 0;
  for (int i = 0; i < n; ++i) weight_left += weight(i);

  std::vector<int> lengths(n);
  int left = n * average;
  for (int i = 0; i < n; ++i) {
    lengths[i] = static_cast<int>(std::min<long>({std::lround(left * weight(i) / weight_left), left, n}));
    left -= lengths[i];
    weight_left -= weight(i);
  }
  std::shuffle(lengths.begin(), lengths.end(), std::mt19937());
  return lengths;
}

/// Where each of n rows starts, and where the last ends.
std::vector<int> row_starts(Pattern pattern, int n, int average) {
  std::vector<int> starts{0};
  for (const int length :
       pattern == Pattern::power_law ? power_law_lengths(n, average) : std::vector(n, average))
    starts.push_back(starts.back() + length);
  return starts;
}

/// The row, of n, that owns nonzero k.
__device__ int row_of(const int* row_start, int n, int k) {
  int row = 0;
  for (int past = n; past - row > 1;) {
    const int middle = row + (past - row) / 2;
    (row_start[middle] <= k ? row : past) = middle;
  }
  return row;
}

/// The column, of n, of nonzero k, which is in `row`. Scattered ones come from one stretch each, and so rise.
__device__ int column_of(Pattern pattern, const int* row_start, int n, int row, int k) {
  const int length = row_start[row + 1] - row_start[row];
  const int64_t j = k - row_start[row];
  if (pattern == Pattern::banded) return min(max(row - length / 2, 0), n - length) + j;
  const int64_t first = j * n / length;
  return first + random_bits(k) % ((j + 1) * n / length - first);
}

/// Allocates zeros for the check or for a peer.
template <typename T>
T* zeros(Work& work, size_t count) {
  T* array = work.scratch<T>(count);
  CUDA_CHECK(cudaMemset(array, 0, count * sizeof(T)));
  return array;
}

Work work_for(const Shape& shape) {
  const int n = shape[0];
  const auto pattern = static_cast<Pattern>(shape[2]);
  const std::vector<int> starts = row_starts(pattern, n, std::min(shape[1], n));
  const int nonzeros = starts.back();

  Work work;
  auto* row_start = work.input<int>(starts.size());
  auto* column = work.input<int>(nonzeros);
  auto* value = work.input<float>(nonzeros);
  auto* x = work.input<float>(n);
  auto* y = work.output<float>(n);
  int* expected = zeros<int>(work, n);  // The numbers are whole, so every order gives the same sums.
  float* dense = n <= largest_dense ? zeros<float>(work, size_t{1} * n * n) : nullptr;

  CUDA_CHECK(cudaMemcpy(row_start, starts.data(), starts.size() * sizeof(int), cudaMemcpyHostToDevice));
  for_each_index(n, [=] __device__(size_t i) { x[i] = random_whole(size_t{2} * nonzeros + i); });
  for_each_index(nonzeros, [=] __device__(size_t k) {
    const int row = row_of(row_start, n, k);
    column[k] = column_of(pattern, row_start, n, row, k);
    value[k] = random_whole(nonzeros + k);
    atomicAdd(&expected[row], static_cast<int>(value[k] * x[column[k]]));
    if (dense != nullptr) dense[row * n + column[k]] = value[k];
  });
  work.call_with<decltype(solve)>(row_start, column, value, x, y, n, n, nonzeros);

  const auto is_exact = [=] __device__(size_t row) { return y[row] == static_cast<float>(expected[row]); };
  work.is_right = [=] { return holds_for_each_index(n, is_exact); };

  add_cusparse_matvec(work, row_start, column, value, x, y, n, n, nonzeros);
  if (dense != nullptr) add_cublas_dense_matvec(work, dense, x, y, n, n);
  return work;
}

}  // namespace warpschool::bench
