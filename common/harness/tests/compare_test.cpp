/// @file
/// What counts as a wrong value, and what a finding says about it.
#include "harness/compare.hpp"

#include <doctest/doctest.h>
#include <vector_types.h>

#include <cmath>

#include "doubling.hpp"

using namespace warpschool::harness;
using testing::contains;

namespace {

/// The finding's message, or "" for a pass, if the problem's last array held `got` and no other changed.
template <typename T>
std::string verdict_on(const Problem& problem, const std::vector<T>& got) {
  std::vector<Contents> contents;
  for (const Array& array : problem.arrays) contents.push_back({array.values});
  contents.back().values = Values(got);
  const auto finding = compare(problem, contents, "The lesson's advice.");
  return finding ? finding->message() : "";
}

/// The message on doubling 1, -2, 3, -4, ... 99, -100, if `spoil(index, right_value)` gave the results.
template <typename Spoil>
std::string verdict_when(Spoil spoil, const ArrayOptions& options = {}) {
  std::vector<float> input(100);
  std::vector<float> got(100);
  for (int i = 0; i < 100; ++i) {
    input[i] = static_cast<float>(i % 2 == 0 ? i + 1 : -i - 1);
    got[i] = spoil(i, 2 * input[i]);
  }
  return verdict_on(testing::doubling(input, options), got);
}

}  // namespace

TEST_CASE("NaN never passes, the two zeros are equal, and infinity equals only itself") {
  CHECK(is_close(0.0, -0.0, 0));
  CHECK(is_close(1.5, 1, 0.5));
  CHECK(is_close(INFINITY, INFINITY, 0));
  CHECK_FALSE(is_close(1.5, 1, 0.49));
  CHECK_FALSE(is_close(NAN, 1, INFINITY));
  CHECK_FALSE(is_close(NAN, NAN, INFINITY));
  CHECK_FALSE(is_close(1, INFINITY, INFINITY));
}

TEST_CASE("the three parts of a tolerance add up") {
  const Problem problem =
      testing::doubling({50, 50}, {.tolerance = {.relative = 0.01, .absolute = 2, .each = {0, 4}}});
  CHECK(verdict_on<float>(problem, {103, 93}).empty());
  CHECK(contains(verdict_on<float>(problem, {103.5, 100}), "should be 100, give or take 3"));
  CHECK(contains(verdict_on<float>(problem, {100, 92.5}), "should be 100, give or take 7"));
}

TEST_CASE("a wrong answer gives the index, the inputs, both values and the lesson's advice") {
  CHECK(
      verdict_on<float>(testing::doubling({1, 0.1f, 3}), {2, 7, 6}) ==
      "wrong answer in `output[1]`: it is 7, but should be 0.2; `input` is [1, 0.1, 3]; 1 of the 3 values of "
      "`output` is wrong. The lesson's advice.");
  CHECK(contains(verdict_when([](int i, float x) { return i == 41 ? 5 : x; }), "`input[41]` is -42"));
}

TEST_CASE("a pattern in the places is named") {
  CHECK(contains(verdict_when([](int i, float x) { return i >= 64 ? 5 : x; }), "begins at index 64"));
  CHECK(
      contains(verdict_when([](int i, float x) { return i % 32 < 3 ? 5 : x; }), "lanes 0 to 2 of every 32"));
  CHECK(contains(verdict_when([](int, float x) { return x < 0 ? 5 : x; }), "where `input` is negative"));

  const auto every_tenth = [](int i, float x) { return i % 10 == 3 ? 5 : x; };
  CHECK(contains(verdict_when(every_tenth, {.row_length = 10}), "(row 0, column 3)"));
  CHECK(contains(verdict_when(every_tenth, {.row_length = 10}), "1 of the 10 columns"));
  CHECK(contains(verdict_when(every_tenth, {.column_length = 10}), "1 of the 10 rows, beginning with row 3"));
}

TEST_CASE("a pattern in the values is named") {
  CHECK(contains(verdict_when([](int, float) { return NAN; }), "NaN or infinite"));
  CHECK(contains(verdict_when([](int, float) { return 0.0f; }), "every wrong value is zero"));
  CHECK(contains(verdict_when([](int, float x) { return x / 2; }), "a plain copy of `input`"));
  CHECK(contains(verdict_when([](int, float x) { return x * 1.000001f; }), "about five digits"));
  CHECK(contains(verdict_when([](int, float x) { return x * -3; }), "-3 times the right one"));
}

TEST_CASE("no pattern is claimed where there is none") {
  const std::string message = verdict_when([](int i, float x) { return i == 7 || i == 50 ? x + 1 : x; });
  CHECK(message.ends_with("2 of the 100 values of `output` are wrong. The lesson's advice."));
}

TEST_CASE("an int is traced to the input element that it came from") {
  const Problem problem =
      call_to<void(const int*, int*)>(in<int>("input", {10, 20, 30}), out<int>("shifted", {10, 10, 20}));
  CHECK(contains(verdict_on<int>(problem, {10, 30, 20}),
                 "it is 30 (the value of `input[2]`), but should be 10 (the value of `input[0]`)"));
}

TEST_CASE("the parts of a vector type are compared and named one by one") {
  const Problem problem = call_to<void(int4*)>(out<int4>("q", {{1, 2, 3, 4}, {5, 6, 7, 8}}));
  CHECK(verdict_on<int4>(problem, {{1, 2, 3, 4}, {5, 6, 7, 8}}).empty());
  CHECK(contains(verdict_on<int4>(problem, {{1, 2, 3, 4}, {5, 6, 0, 8}}),
                 "`q[1].z`: it is 0, but should be 7"));
}

TEST_CASE("a pattern in the places of a vector type counts whole elements") {
  const std::vector<int4> right(100, {1, 1, 1, 1});
  const Problem problem = call_to<void(int4*)>(out("q", right));
  std::vector<int4> got = right;
  for (int i = 64; i < 100; ++i) got[i] = {};
  CHECK(contains(verdict_on(problem, got), "begins at index 64"));

  got = right;
  for (int i = 5; i < 100; i += 32) got[i] = {};
  CHECK(contains(verdict_on(problem, got), "lane 5 of every 32"));
}
