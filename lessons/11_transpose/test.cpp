/// @file
/// The CPU reference and the cases of lesson 11, transpose.
#include <cfloat>

#include "harness/lesson_test.hpp"
#include "lesson.hpp"

using namespace warpschool::harness;

namespace {

Problem transpose(const std::vector<float>& input, Shape shape) {
  const auto [rows, cols] = shape;
  std::vector<float> expected(input.size());
  for (int i = 0; i < length(input); ++i) expected[i % cols * rows + i / cols] = input[i];
  // Nothing is computed, so there is no tolerance.
  return call_to<decltype(solve)>(in("input", input, {.row_length = cols}),
                                  out("output", expected, {.row_length = rows}), scalar("rows", rows),
                                  scalar("cols", cols));
}

Problem read_arguments(Arguments& given) {
  const std::vector<float> input = given.array<float>("input");
  return transpose(input, given.shape("input"));
}

/// A problem whose values all differ, so that one in the wrong place cannot pass for the right one.
Problem random_problem(Random& random, Shape shape) {
  const std::vector<int> values = random.distinct(shape.rows * shape.cols);
  return transpose({values.begin(), values.end()}, shape);
}

}  // namespace

Lesson warpschool::harness::describe_lesson() {
  return {.read = read_arguments,
          .advice =
              "The input's rows are `cols` long and the output's are `rows` long. With tiles, two things are "
              "mirrored: a tile's place in the matrix, and each value's place in its tile.",
          .pictured =
              [](Random& random) {
                return transpose(random.integers<float>(12 * 36, 10, 99), {12, 36});
              },
          .profiled =
              [](Random& random) {
                // With 505 rows, seven of the output's rows in eight begin in the middle of a sector.
                return random_problem(random, {505, 512});
              }};
}

TEST_CASE("the worked examples") {
  add_example("input=1,2,3,4,5,6 rows=2 cols=3", "output=1,4,2,5,3,6");
  add_example("input=7,8,9 rows=1 cols=3", "output=7,8,9");
}

TEST_CASE("every shape, both ways round") {
  // clang-format off
  const Shape shapes[] = {
      {1, 1}, {1, 2}, {2, 2}, {5, 7}, {4, 8}, {1, 33},          // Within a tile, or little more.
      {32, 32}, {31, 33}, {33, 33}, {32, 64}, {64, 64}, {33, 65},  // Around the usual tiles.
      {2, 2053}, {3, 1031}, {6, 521}, {12, 260}, {17, 257},     // Thin, and longer than a block.
      {68, 132}, {173, 191}, {1, 4099}, {151, 2003},            // Many tiles, and over 300,000 values.
      {1, 10'000'000},                                          // More than 65535 tiles along a side.
  };
  // clang-format on
  const auto add = [](Shape shape) {
    add_case(size_t{1} * shape.rows * shape.cols,
             [=](Random& random) { return random_problem(random, shape); });
  };
  for (const auto [rows, cols] : shapes) {
    add({rows, cols});
    if (rows != cols) add({cols, rows});
  }
  for (const Shape shape : {Shape{3, 2'100'001}, {2'100'001, 3}, {2500, 4000}, {4000, 2500}}) {
    add(shape);
    leave_last_case_to_gpu(name_of(shape));
  }
}

TEST_CASE("any finite input") {
  add_case(6, "fractions, and the smallest and largest floats", [](Random&) {
    return transpose({0.1f, FLT_MAX, -FLT_MAX, FLT_MIN, 1 + FLT_EPSILON, 0}, {3, 2});
  });
}
