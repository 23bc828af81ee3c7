/// @file
/// Seeded data is the same everywhere, and has the properties that the lessons rely on.
#include "harness/random.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <climits>
#include <set>

using warpschool::harness::Random;

TEST_CASE("the bits are SplitMix64's, and the ranges follow from them") {
  Random random(0);
  CHECK(random.bits() == 0xe220a8397b1dcdaf);
  CHECK(random.integer(0, 255) == 0x6e);  // The top byte of 0x6e789e6aa1b965f4.
  CHECK(random.real(0, 1) == (0x06c45d188009454f >> 11) * 0x1p-53);
}

TEST_CASE("a seed repeats, and another seed or stream does not") {
  const auto draw = [](uint64_t seed, uint64_t stream) {
    return Random(seed, stream).reals<float>(8, -1, 1);
  };
  CHECK(draw(7, 1) == draw(7, 1));
  CHECK(draw(7, 1) != draw(8, 1));
  CHECK(draw(7, 1) != draw(7, 2));
}

TEST_CASE("ranges are kept to, and covered") {
  Random random(1);
  const std::vector<int> dice = random.integers<int>(200, -1, 2);
  CHECK(std::set(dice.begin(), dice.end()) == std::set{-1, 0, 1, 2});
  const std::vector<float> signs = random.signs(200);
  CHECK(std::set(signs.begin(), signs.end()) == std::set{-1.0f, 1.0f});
  const std::vector<float> wholes = random.nonzero_integers(200, 2);
  CHECK(std::set(wholes.begin(), wholes.end()) == std::set{-2.0f, -1.0f, 1.0f, 2.0f});

  const std::vector<double> reals = random.reals<double>(1000, -3, 5);
  CHECK(std::ranges::min(reals) == doctest::Approx(-3).epsilon(0.02));
  CHECK(std::ranges::max(reals) == doctest::Approx(5).epsilon(0.02));
  const std::vector<int> wide = random.integers<int>(100, INT_MIN, INT_MAX);
  CHECK(std::ranges::min(wide) < INT_MIN / 2);
  CHECK(std::ranges::max(wide) > INT_MAX / 2);
}

TEST_CASE("distinct values are distinct, signed and not zero") {
  const std::vector<int> values = Random(1).distinct(5000);
  const std::set<int> unique(values.begin(), values.end());
  CHECK(unique.size() == 5000);
  CHECK(!unique.contains(0));
  CHECK(*unique.begin() < 0);
  CHECK(*unique.rbegin() > 0);
}
