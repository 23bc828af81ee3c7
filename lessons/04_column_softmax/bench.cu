/// @file
/// The shapes and the peers of lesson 04, column softmax.
#include <cfloat>
#include <climits>

#include "bench/on_device.cuh"
#include "bench/peers.hpp"
#include "lesson.hpp"

namespace warpschool::bench {

Shapes shapes() {
  // clang-format off
  return {
      .usual = {{10, 1 << 20}, {2000, 200}, {1024, 16384}, {4096, 4096}, {65536, 256}},
      .sweep = {{1, 10'000'000}, {2, 5'000'000}, {3, 3'333'333}, {7, 100'003}, {17, 500'009}, {33, 300'007},
                {32, 32}, {100, 100'000}, {128, 4096}, {256, 256}, {300, 30'011}, {1000, 1000}, {2048, 2048},
                {3001, 3001}, {4096, 16}, {5000, 1}, {8192, 2048}, {16'384, 1024}, {20'000, 50}, {100'003, 7},
                {500'009, 17}, {10'000'000, 1}},
      // One for each of the last step's paths. INT_MAX is a prime, so the others fall just short of it.
      .largest = {{1, INT_MAX}, {1000, INT_MAX / 1000}, {8191, INT_MAX / 8191}, {46'341, 46'340}, {INT_MAX, 1}},
  };
  // clang-format on
}

/// What the values of a column lie around. Knowing it, the check needs no maximum.
__device__ double centre_of(size_t col) { return (static_cast<int>(col % 3) - 1) * 1000.0; }

Work work_for(const Shape& shape) {
  const int rows = shape[0];
  const int cols = shape[1];
  const size_t size = size_t{1} * rows * cols;
  Work work;
  auto* input = work.input<double>(size);
  auto* output = work.output<double>(size);
  for_each_index(size, [=] __device__(size_t i) { input[i] = centre_of(i % cols) + random_real(i, 5); });
  work.call_with<decltype(solve)>(input, output, rows, cols);

  auto* sums = work.scratch<double>(cols);
  CUDA_CHECK(cudaMemset(sums, 0, cols * sizeof(double)));
  const size_t stride = size_t{1} * cols * min(rows, 4096);  // Up to 4096 threads share a column.
  for_each_index(stride, [=] __device__(size_t first) {
    double sum = 0;
    for (size_t i = first; i < size; i += stride) sum += exp(input[i] - centre_of(first % cols));
    atomicAdd(&sums[first % cols], sum);
  });
  const double tolerance = (2048 + 4.0 * rows) * DBL_EPSILON;  // As in test.cpp.
  const auto is_close = [=] __device__(size_t i) {
    const double expected = exp(input[i] - centre_of(i % cols)) / sums[i % cols];
    return fabs(output[i] - expected) <= tolerance * expected;
  };
  work.is_right = [=] { return holds_for_each_index(size, is_close); };

  add_cudnn_column_softmax(work, input, output, rows, cols);
  return work;
}

}  // namespace warpschool::bench
