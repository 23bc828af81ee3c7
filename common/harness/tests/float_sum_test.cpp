/// @file
/// The bound on a float sum admits every order of addition, and no lost term.
#include "harness/float_sum.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

#include "harness/random.hpp"

using warpschool::harness::FloatSum;
using warpschool::harness::Random;

namespace {

FloatSum sum_of(const std::vector<float>& terms) {
  FloatSum sum;
  for (const float term : terms) sum.add(term);
  return sum;
}

bool admits(const FloatSum& sum, const std::vector<float>& order) {
  return std::fabs(std::accumulate(order.begin(), order.end(), 0.0f) - sum.expected()) <= sum.allowed();
}

}  // namespace

TEST_CASE("a float sum is exact while its terms are whole and every partial sum fits") {
  CHECK(sum_of({}).allowed() == 0);
  CHECK(sum_of({FloatSum::largest_exact - 1, -1}).allowed() == 0);
  CHECK(sum_of({FloatSum::largest_exact, 1, -1}).allowed() >= 1);
  CHECK(sum_of({0.5f, 1}).allowed() > 0);
}

TEST_CASE("a float sum admits the worst orders, and not a lost term") {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    std::vector<float> terms = Random(seed).reals<float>(500, -10, 10);
    const FloatSum sum = sum_of(terms);
    std::sort(terms.begin(), terms.end());
    CHECK(admits(sum, terms));
    std::sort(terms.begin(), terms.end(), std::greater{});
    CHECK(admits(sum, terms));
    terms.pop_back();
    CHECK_FALSE(admits(sum, terms));
  }
}

TEST_CASE("a float sum allows for the rounding of its terms") {
  const float x = 0.1f;
  FloatSum sum(3);
  sum.add((x - 3.0) * (x - 3.0));
  CHECK(std::fabs((x - 3) * (x - 3) - sum.expected()) <= sum.allowed());
  CHECK(sum.allowed() < 1e-5);
}
