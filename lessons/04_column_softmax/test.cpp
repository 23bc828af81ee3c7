/// @file
/// The CPU reference and the cases of lesson 04, column softmax.
#include <cfloat>
#include <cmath>

#include "harness/lesson_test.hpp"
#include "lesson.hpp"

using namespace warpschool::harness;

namespace {

Problem column_softmax(const std::vector<double>& input, Shape shape) {
  const auto [rows, cols] = shape;
  std::vector<double> expected(input.size());
  for (int col = 0; col < cols; ++col) {
    double largest = input[col];
    for (size_t i = col; i < input.size(); i += cols) largest = std::fmax(largest, input[i]);
    double sum = 0;
    for (size_t i = col; i < input.size(); i += cols) sum += expected[i] = std::exp(input[i] - largest);
    for (size_t i = col; i < input.size(); i += cols) expected[i] /= sum;
  }

  // Relative errors, in units of DBL_EPSILON. Rounding an exponent of size e costs e / 2, and those that
  // matter are under 1024, in a numerator and a sum, here and in the answer: 2048 in all. All terms are
  // positive, so each row adds at most 1/2 in any order, and 3 more where a running sum is rescaled; with the
  // reference's own 1/2 that is 4. Below DBL_MIN digits are lost to underflow. As the bound is relative,
  // zeros never pass.
  const Tolerance tolerance{.relative = (2048 + 4.0 * rows) * DBL_EPSILON, .absolute = DBL_MIN};
  Problem problem =
      call_to<decltype(solve)>(in("input", input, {.row_length = cols}),
                               out("output", expected, {.tolerance = tolerance, .row_length = cols}),
                               scalar("rows", rows), scalar("cols", cols));
  // Redoing the column for each element is slow, but right.
  problem.extra_work = size_t{1} * rows * rows / 4;
  return problem;
}

Problem read_arguments(Arguments& given) {
  const std::vector<double> input = given.array<double>("input");
  return column_softmax(input, given.shape("input"));
}

/// Adds a case whose columns take turns at lying around each of the centres.
void add_matrix(Shape shape, const char* data, const std::vector<double>& centres, double spread) {
  const int count = shape.rows * shape.cols;
  add_case(count, data, [=](Random& random) {
    std::vector<double> input = random.reals<double>(count, -spread, spread);
    for (int i = 0; i < count; ++i) input[i] += centres[i % shape.cols % centres.size()];
    return column_softmax(input, shape);
  });
}

}  // namespace

Lesson warpschool::harness::describe_lesson() {
  return {.read = read_arguments,
          .advice =
              "Does the column add up to 1? Row r of column c is at `r * cols + c`, and `exp` is safe only "
              "once that column's own maximum has been subtracted.",
          .pictured =
              [](Random& random) {
                return column_softmax(random.integers<double>(4 * 40, 0, 4), {4, 40});
              },
          .profiled =
              [](Random& random) {
                return column_softmax(random.reals<double>(256 * 2048, -5, 5), {256, 2048});
              }};
}

TEST_CASE("the worked examples") {
  add_example("input=1,5,3,5 rows=2 cols=2", "output=0.119,0.5,0.881,0.5");
  add_example("input=1000,1001,1002 rows=3 cols=1", "output=0.0900,0.245,0.665");
}

TEST_CASE("ordinary values") {
  for (const Shape shape : {Shape{1, 1}, {1, 2}, {2, 1}, {2, 3}, {3, 2}, {5, 7}, {32, 32}}) {
    add_matrix(shape, "", {0}, 5);
  }
}

TEST_CASE("every shape, with columns where exp overflows and underflows") {
  // clang-format off
  const Shape shapes[] = {
      {2, 3}, {1, 33}, {33, 1}, {4, 31}, {31, 4}, {3, 257}, {257, 3}, {33, 64}, {65, 33}, {9, 301},
      {67, 521}, {5, 1031}, {1031, 5}, {151, 2003},  // A side that no single block covers; over 300,000 values.
      {2053, 19},                         // Columns that outgrow a block's registers, in a whole strip.
      {2'100'001, 1}, {1, 10'000'000},    // More than 65535 blocks of 32, and the most that the lesson promises.
  };
  // clang-format on
  const auto add = [](Shape shape) {
    add_matrix(shape, "columns near 1000, -1000 and 0", {1000, -1000, 0}, 5);
  };
  for (const Shape shape : shapes) add(shape);
  for (const Shape shape : {Shape{2, 2'100'001}, {2500, 4000}}) {
    add(shape);
    leave_last_case_to_gpu(name_of(shape));
  }
}

TEST_CASE("columns for which only the true maximum will do") {
  for (const Shape shape : {Shape{4, 8}, {67, 5}, {300, 4}}) {
    add_matrix(shape, "values far apart", {0}, 1e6);
    add_matrix(shape, "values whose exp is tiny but not zero", {0}, 300);
  }
}

TEST_CASE("any finite input") {
  add_case(8, "the largest and smallest doubles", [](Random&) {
    return column_softmax({DBL_MAX, -DBL_MAX, -1e300, 1e300, -DBL_MAX, -DBL_MAX, -2e300, 1e300}, {2, 4});
  });
}
