/// @file
/// The CPU reference and the cases of lesson 05, tree reduction.
#include <algorithm>

#include "harness/float_sum.hpp"
#include "harness/lesson_test.hpp"
#include "lesson.hpp"

using namespace warpschool::harness;

namespace {

Problem reduction(const std::vector<float>& input) {
  FloatSum sum;
  for (const float x : input) sum.add(x);
  const std::vector<float> expected{sum.expected()};
  return call_to<decltype(solve)>(in("input", input),
                                  out("output", expected, {.tolerance = {.absolute = sum.allowed()}}),
                                  scalar("n", length(input)));
}

}  // namespace

Lesson warpschool::harness::describe_lesson() {
  return {.read = [](Arguments& given) { return reduction(given.array<float>("input")); },
          .advice =
              "Does every element reach the sum exactly once? Look at what is new at this size: an odd "
              "count, the upper half of a block, a second block, or more sums than one block can add.",
          .pictured = [](Random& random) { return reduction(random.integers<float>(300, 1, 9)); },
          .profiled = [](Random& random) { return reduction(random.integers<float>(1 << 20, 1, 9)); }};
}

TEST_CASE("the worked examples") {
  add_example("input=3,1,4,1,5,9,2,6", "output=31");
  add_example("input=0.5,-2,4", "output=2.5");
}

// The bound on rounding grows with n squared, and soon hides a lost element. So real numbers are for short
// arrays, and the other cases have sums that are exact in any order.
TEST_CASE("real numbers") {
  for (const int n : {1, 2, 7, 33, 257, 1025}) {
    add_case(n, [n](Random& random) { return reduction(random.reals<float>(n, -10, 10)); });
  }
}

TEST_CASE("positive whole numbers, where lost elements cannot cancel") {
  for (const int n : vector_sizes) {
    const int largest = std::min(99, FloatSum::largest_exact / n);
    add_case(n, "whole numbers",
             [=](Random& random) { return reduction(random.integers<float>(n, 1, largest)); });
  }
  leave_last_case_to_gpu("n = 10000000 (whole numbers)");
}

TEST_CASE("+1 and -1, where one lost element shows at any size") {
  for (const int n : {5, 255, 1000, 2053, 65'537, 10'000'000}) {
    add_case(n, "only +1 and -1", [n](Random& random) { return reduction(random.signs(n)); });
  }
}
