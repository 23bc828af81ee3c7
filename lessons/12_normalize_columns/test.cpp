/// @file
/// The CPU reference and the cases of lesson 12, normalize columns.
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <span>

#include "harness/lesson_test.hpp"
#include "lesson.hpp"

using namespace warpschool::harness;

namespace {

/// Appends one column's results, and the error allowed in each.
void normalize(std::span<const float> column, std::vector<float>& results, std::vector<double>& allowed) {
  const double largest = *std::max_element(column.begin(), column.end());
  double sum = 0;
  double fractions = 0;  // Terms that are neither 0 nor 1. Without any, a sum is exact in every order.
  for (const float x : column) {
    const double term = std::exp(x - largest);
    sum += term;
    fractions += term != 0 && term != 1 ? 1 : 0;
  }

  // Relative errors, in units of FLT_EPSILON. An exponent of size e costs e / 2 to round, and __expf up to
  // 1.2 * e more. In the sum that averages to under 2 * ln(rows), and the few rescalings and the division add
  // less than 16; together, under 48. All terms are positive, so each addition that rounds costs at most 1/2,
  // and rescaling a running sum at every step as much again.
  const double shared = 48 + (fractions > 0 ? static_cast<double>(column.size()) : 0);
  for (const float x : column) {
    const double result = std::exp(x - largest) / sum;
    results.push_back(static_cast<float>(result));
    allowed.push_back((shared + 2 * (largest - x)) * FLT_EPSILON * result);
  }
}

Problem normalize_columns(const std::vector<float>& input, int rows) {
  const int cols = length(input) / rows;
  std::vector<float> expected;
  Tolerance tolerance{.absolute = FLT_MIN};  // Below that, digits are lost to underflow.
  for (size_t top = 0; top < input.size(); top += rows) {
    normalize(std::span(input).subspan(top, rows), expected, tolerance.each);
  }
  Problem problem =
      call_to<decltype(solve)>(in("input", input, {.column_length = rows}),
                               out("output", expected, {.tolerance = tolerance, .column_length = rows}),
                               scalar("rows", rows), scalar("cols", cols));
  problem.extra_work = size_t{32} * cols;  // A whole block for each short column is slow, but right.
  return problem;
}

Problem read_arguments(Arguments& given) {
  const std::vector<float> input = given.array<float>("input");
  const int rows = given.number<int>("rows", 1);
  if (length(input) % rows != 0) throw UsageError("`input` must hold whole columns of `rows` values each");
  return normalize_columns(input, rows);
}

/// A problem whose columns take turns at lying around each of the centres.
Problem scattered(Random& random, Shape shape, const std::vector<float>& centres, double spread) {
  std::vector<float> input = random.reals<float>(shape.rows * shape.cols, -spread, spread);
  for (size_t i = 0; i < input.size(); ++i) input[i] += centres[i / shape.rows % centres.size()];
  return normalize_columns(input, shape.rows);
}

void add_matrix(Shape shape, const char* data, const std::vector<float>& centres, double spread) {
  add_case(size_t{1} * shape.rows * shape.cols, data,
           [=](Random& random) { return scattered(random, shape, centres, spread); });
}

/// Adds a case whose sums are exact, so that a tall column shows even one lost or doubled term.
/// @param one_in How rare the values are that count. A column's first and last always do.
void add_exact_matrix(Shape shape, int one_in) {
  const int count = shape.rows * shape.cols;
  add_case(count, "only 0 and -1000, whose exps are 1 and 0", [=](Random& random) {
    std::vector<float> input(count);
    for (int i = 0; i < count; ++i) {
      const bool is_end = i % shape.rows == 0 || (i + 1) % shape.rows == 0;
      input[i] = is_end || random.integer(1, one_in) == 1 ? 0.0f : -1000.0f;
    }
    return normalize_columns(input, shape.rows);
  });
}

}  // namespace

Lesson warpschool::harness::describe_lesson() {
  return {
      .read = read_arguments,
      .advice =
          "Does the column add up to 1? Row r of column c is at `c * rows + r`. All the threads that "
          "share a column must end up with the same maximum and the same sum.",
      .pictured = [](Random& random) { return normalize_columns(random.integers<float>(40 * 5, 0, 4), 40); },
      .profiled =
          [](Random& random) {
            return scattered(random, {1024, 256}, {0}, 5);
          }};
}

TEST_CASE("the worked examples") {
  add_example("input=1,3,5,5 rows=2 cols=2", "output=0.119,0.881,0.5,0.5");
  add_example("input=100,101,102 rows=3 cols=1", "output=0.0900,0.245,0.665");
}

TEST_CASE("ordinary values") {
  for (const Shape shape : {Shape{1, 1}, {1, 2}, {2, 1}, {2, 3}, {3, 2}, {5, 7}, {32, 32}}) {
    add_matrix(shape, "", {0}, 5);
  }
}

TEST_CASE("every shape, with columns where exp overflows and underflows") {
  // clang-format off
  const Shape shapes[] = {
      {2, 3}, {1, 33}, {33, 1}, {4, 31}, {31, 5}, {33, 7}, {64, 5}, {65, 33}, {3, 257}, {257, 5},
      {1024, 3}, {1031, 4}, {3, 1031}, {6, 10'301},  // A side that no single block covers.
      {2003, 151}, {8191, 5}, {33'001, 3},         // Columns that outgrow a block's registers.
      {1, 10'000'000},                             // The most columns that the lesson promises.
  };
  // clang-format on
  const auto add = [](Shape shape) { add_matrix(shape, "columns near 200, -200 and 0", {200, -200, 0}, 5); };
  for (const Shape shape : shapes) add(shape);
  for (const Shape shape : {Shape{24, 400'009}, {2500, 4000}, {100'003, 99}}) {
    add(shape);
    leave_last_case_to_gpu(name_of(shape));
  }
}

TEST_CASE("columns for which only the true maximum will do") {
  for (const Shape shape : {Shape{4, 8}, {67, 5}, {1100, 4}, {40'001, 2}}) {
    add_matrix(shape, "values far apart", {0}, 1e7);
  }
  add_matrix({300, 4}, "values whose exp is tiny but not zero", {0}, 40);
}

TEST_CASE("tall columns, of which every value must count once") {
  add_exact_matrix({4099, 1}, 1);
  add_exact_matrix({70'001, 2}, 1);
  add_exact_matrix({270'001, 1}, 4);
  add_exact_matrix({10'000'000, 1}, 100);
}

TEST_CASE("any finite input") {
  add_case(8, "the largest and smallest floats", [](Random&) {
    return normalize_columns({FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX, -1e30f, -2e30f, 1e30f, 1e30f}, 2);
  });
}
