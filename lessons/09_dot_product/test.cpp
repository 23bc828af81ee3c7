/// @file
/// The CPU reference and the cases of lesson 09, dot product.
#include <algorithm>
#include <cmath>

#include "harness/float_sum.hpp"
#include "harness/lesson_test.hpp"
#include "lesson.hpp"

using namespace warpschool::harness;

namespace {

Problem dot_product(const std::vector<float>& a, const std::vector<float>& b) {
  FloatSum sum(1);  // A product rounds once, unless it is fused with its addition.
  for (size_t i = 0; i < a.size(); ++i) sum.add(double{a[i]} * b[i]);
  const std::vector<float> expected{sum.expected()};
  return call_to<decltype(solve)>(in("a", a), in("b", b),
                                  out("result", expected, {.tolerance = {.absolute = sum.allowed()}}),
                                  scalar("n", length(a)));
}

Problem read_arguments(Arguments& given) {
  given.require_same_length("a", "b");
  const std::vector<float> a = given.array<float>("a");
  return dot_product(a, given.array<float>("b"));
}

/// Whole numbers, as large as leaves the sum exact. The two of a pair have the same sign, so that products
/// that are lost cannot cancel, and a wrong pairing shows even when all are +1 or -1.
Problem whole_numbers(Random& random, int n) {
  const int most = std::min(9, static_cast<int>(std::sqrt(FloatSum::largest_exact / n)));
  std::vector<float> a = random.signs(n);
  std::vector<float> b = a;
  for (float& value : a) value *= static_cast<float>(random.integer(1, most));
  for (float& value : b) value *= static_cast<float>(random.integer(1, most));
  return dot_product(a, b);
}

}  // namespace

Lesson warpschool::harness::describe_lesson() {
  return {.read = read_arguments,
          .advice =
              "Does every product reach the result exactly once? The result must be cleared once in each "
              "call, before anything is added to it.",
          .pictured = [](Random& random) { return whole_numbers(random, 100); },
          .profiled = [](Random& random) { return whole_numbers(random, 1 << 19); }};
}

TEST_CASE("the worked examples") {
  add_example("a=1,2,3 b=4,5,6", "result=32");
  add_example("a=0.5,-2 b=8,2", "result=0");
}

// The bound on rounding soon hides a lost product, so real numbers are for short vectors.
TEST_CASE("real numbers") {
  for (const int n : {1, 2, 7, 33, 257, 1025}) {
    add_case(n, [n](Random& random) {
      const std::vector<float> a = random.reals<float>(n, -10, 10);
      return dot_product(a, random.reals<float>(n, -10, 10));
    });
  }
}

TEST_CASE("every size, with sums that are exact in any order") {
  for (const int n : vector_sizes) {
    add_case(n, "whole numbers", [n](Random& random) { return whole_numbers(random, n); });
  }
}

TEST_CASE("products of both signs, where one that is lost shows at any size") {
  for (const int n : {5, 1000, 65'537, 9'999'999}) {
    add_case(n, "only +1 and -1", [n](Random& random) {
      const std::vector<float> a = random.signs(n);
      return dot_product(a, random.signs(n));
    });
  }
  leave_last_case_to_gpu("n = 9999999 (only +1 and -1)");
}
