/// @file
/// The CPU reference and the cases of lesson 13, prefix sum.
#include <algorithm>
#include <cfloat>
#include <cmath>

#include "harness/float_sum.hpp"
#include "harness/lesson_test.hpp"
#include "lesson.hpp"

using namespace warpschool::harness;

namespace {

/// The problem whose input is `counts` times `unit`. That is a power of two, so it changes no rounding.
Problem prefix_sum(const std::vector<float>& counts, float unit = 1) {
  // A right answer may get a sum by subtracting from a longer one. Each of the two is off by at most half of
  // what FloatSum allows the whole array, and the subtraction rounds once more. So all share that one bound.
  FloatSum sum(1);
  std::vector<float> input;
  std::vector<float> expected;
  for (const float count : counts) {
    input.push_back(count * unit);
    expected.push_back(sum.expected() * unit);
    sum.add(count);
  }
  return call_to<decltype(solve)>(in("input", input),
                                  out("output", expected, {.tolerance = {.absolute = sum.allowed() * unit}}),
                                  scalar("n", length(input)));
}

Problem read_arguments(Arguments& given) {
  const std::vector<float> input = given.array<float>("input");
  double magnitude = 0;
  for (const float x : input) magnitude += std::fabs(x);
  if (magnitude > FLT_MAX / 2)
    throw UsageError("the magnitudes in `input` must add up to at most 1.7e38, so that no sum overflows");
  return prefix_sum(input);
}

/// Positive whole numbers, as large as leaves every sum exact.
Problem whole_numbers(Random& random, int n) {
  return prefix_sum(random.integers<float>(n, 1, std::min(9, FloatSum::largest_exact / n)));
}

}  // namespace

Lesson warpschool::harness::describe_lesson() {
  return {
      .read = read_arguments,
      .advice =
          "Look at the first wrong index. At 0, the sum must leave out its own element. At a multiple of "
          "32, the carry or the warps before are missing or counted twice; at a multiple of a tile's size, "
          "the tile's prefix.",
      .pictured = [](Random& random) { return prefix_sum(random.integers<float>(300, 1, 3)); },
      .profiled = [](Random& random) { return whole_numbers(random, 1 << 20); }};
}

TEST_CASE("the worked examples") {
  add_example("input=3,1,4,1,5,9,2,6", "output=0,3,4,8,9,14,23,25");
  add_example("input=0.5,-2,4", "output=0,0.5,-1.5");
}

// The bound on rounding grows with n squared, and soon hides a lost element. So real numbers are for short
// arrays, and the other cases have sums that are exact in any order.
TEST_CASE("real numbers") {
  for (const int n : {2, 7, 33, 257, 1025}) {
    add_case(n, [n](Random& random) { return prefix_sum(random.reals<float>(n, -10, 10)); });
  }
}

TEST_CASE("positive whole numbers, where lost elements cannot cancel") {
  const auto add = [](int n) {
    add_case(n, "whole numbers", [n](Random& random) { return whole_numbers(random, n); });
  };
  for (const int n : vector_sizes) add(n);
  reverse_last_case();  // More tiles than the card holds, which a look-back must not take by blockIdx.
  for (const int n : {8191, 8192, 8193, 16'384, 16'385}) add(n);  // Around the largest tiles.
}

// The long ones follow each other with other data, so a sum that is left over from the call before is wrong.
TEST_CASE("+1 and -1, where one lost element shows at any size") {
  for (const int n : {5, 1000, 2054, 65'537, 9'999'998, 9'999'999, 10'000'000}) {
    add_case(n, "only +1 and -1", [n](Random& random) { return prefix_sum(random.signs(n)); });
    if (n > 65'537) leave_last_case_to_gpu("n = " + std::to_string(n) + " (only +1 and -1)");
  }
}

TEST_CASE("sums that are not whole, or are zero, pass from block to block") {
  constexpr int n = 33'001;
  add_case(n, "multiples of 1/64",
           [](Random& random) { return prefix_sum(random.integers<float>(n, -99, 99), 1.0f / 64); });
  add_case(n, "only zeros", [](Random&) { return prefix_sum(std::vector<float>(n)); });
}
