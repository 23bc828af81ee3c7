/// @file
/// The CPU reference and the cases of lesson 08, squared distance.
#include <algorithm>
#include <cmath>

#include "harness/float_sum.hpp"
#include "harness/lesson_test.hpp"
#include "lesson.hpp"

using namespace warpschool::harness;

namespace {

Problem squared_distance(const std::vector<float>& a, const std::vector<float>& b, Shape shape) {
  // A difference rounds once, squaring doubles that error, and the square rounds too.
  constexpr int roundings = 3;
  FloatSum total(roundings);
  FloatSum diagonal(roundings);
  FloatSum rest(roundings);
  for (int i = 0; i < length(a); ++i) {
    const double difference = double{a[i]} - b[i];
    total.add(difference * difference);
    (i / shape.cols == i % shape.cols ? diagonal : rest).add(difference * difference);
  }
  const std::vector<float> expected{total.expected(), diagonal.expected(), rest.expected()};
  const Tolerance tolerance{.each = {total.allowed(), diagonal.allowed(), rest.allowed()}};
  return call_to<decltype(solve)>(in("a", a, {.row_length = shape.cols}),
                                  in("b", b, {.row_length = shape.cols}),
                                  out("result", expected, {.tolerance = tolerance}),
                                  scalar("rows", shape.rows), scalar("cols", shape.cols));
}

Problem read_arguments(Arguments& given) {
  const std::vector<float> a = given.array<float>("a");
  const std::vector<float> b = given.array<float>("b");
  given.require_same_length("a", "b");
  return squared_distance(a, b, given.shape("a"));
}

/// Whole numbers that all differ, by as much as leaves the sums exact, and by more on the diagonal. So every
/// element that is lost, or counted in the wrong part, shows.
Problem whole_numbers(Random& random, Shape shape) {
  const int n = shape.rows * shape.cols;
  const int most = std::min(9, static_cast<int>(std::sqrt(0.75 * FloatSum::largest_exact / n)));
  const std::vector<float> a = random.integers<float>(n, -9, 9);
  std::vector<float> b = random.signs(n);
  for (int i = 0; i < n; ++i) {
    const int distance = i / shape.cols == i % shape.cols ? most + 1 : random.integer(1, most);
    b[i] = a[i] + b[i] * static_cast<float>(distance);
  }
  return squared_distance(a, b, shape);
}

/// Adds a case with a within `size` of 0, and b within `on` of a on the diagonal and within `off` elsewhere.
void add_reals(Shape shape, const char* data, double size, double on, double off) {
  const int n = shape.rows * shape.cols;
  add_case(n, data, [=](Random& random) {
    const std::vector<float> a = random.reals<float>(n, -size, size);
    std::vector<float> b = random.reals<float>(n, -1, 1);
    for (int i = 0; i < n; ++i)
      b[i] = static_cast<float>(a[i] + b[i] * (i / shape.cols == i % shape.cols ? on : off));
    return squared_distance(a, b, shape);
  });
}

}  // namespace

Lesson warpschool::harness::describe_lesson() {
  return {
      .read = read_arguments,
      .advice =
          "Is each element counted once, and in the right part? The diagonal is where the row equals the "
          "column, also in a tall matrix. If only digits are lost, look for a subtraction of two large sums "
          "or products.",
      .pictured =
          [](Random& random) {
            return whole_numbers(random, {37, 4});
          },
      .profiled =
          [](Random& random) {
            return whole_numbers(random, {1024, 512});
          }};
}

TEST_CASE("the worked examples") {
  add_example("a=1,2,3,4 b=0,4,6,2 rows=2 cols=2", "result=18,5,13");
  add_example("a=5,1,2,0.5 b=2,2,2,0 rows=4 cols=1", "result=10.25,9,1.25");
}

TEST_CASE("every shape, with sums that are exact in any order") {
  // clang-format off
  const Shape shapes[] = {
      {1, 1}, {1, 2}, {2, 1}, {1, 3}, {2, 3}, {3, 2}, {7, 1}, {5, 2}, {3, 11}, {11, 3}, {8, 8}, {1, 257},
      {257, 1}, {17, 15}, {256, 4}, {4, 256}, {25, 41}, {70, 71},
      {3, 3001}, {211, 149}, {1031, 293},  // Several blocks of any size, and more than 1024 blocks of 256 threads.
      {1027, 1029},                        // More than 1024 blocks of 1024, and a diagonal longer than a block.
      {2'100'001, 3}, {1, 10'000'000},     // More than 65535 blocks of 32, and the most that the lesson promises.
  };
  // clang-format on
  const auto add = [](Shape shape) {
    add_case(size_t{1} * shape.rows * shape.cols, "whole numbers",
             [=](Random& random) { return whole_numbers(random, shape); });
  };
  for (const Shape shape : shapes) add(shape);
  for (const Shape shape : {Shape{3, 2'100'001}, {2500, 4000}}) {
    add(shape);
    leave_last_case_to_gpu(name_of(shape));
  }
}

TEST_CASE("real numbers") {
  for (const Shape shape : {Shape{1, 1}, {3, 3}, {5, 7}, {256, 4}}) add_reals(shape, "", 10, 10, 10);
}

TEST_CASE("sums that a subtraction would lose") {
  for (const Shape shape : {Shape{4, 4}, {33, 9}}) {
    add_reals(shape, "a is close to b", 1000, 0.01, 0.01);
    add_reals(shape, "a diagonal that dwarfs the rest", 1, 10'000, 1);
    add_reals(shape, "a rest that dwarfs the diagonal", 1, 1, 10'000);
  }
  add_reals({6, 5}, "a equals b", 10, 0, 0);
}
