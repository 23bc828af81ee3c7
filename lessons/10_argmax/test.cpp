/// @file
/// The CPU reference and the cases of lesson 10, argmax.
///
/// Nothing rounds, so there is no tolerance. But the result is one index, and an element that is skipped
/// shows only if it is the winner. So many cases put the winner in many places.
#include <algorithm>
#include <cfloat>
#include <cmath>

#include "harness/lesson_test.hpp"
#include "lesson.hpp"

using namespace warpschool::harness;

namespace {

Problem argmax(const std::vector<float>& input) {
  const auto first_largest = std::max_element(input.begin(), input.end());
  const std::vector<int> expected{static_cast<int>(first_largest - input.begin())};
  return call_to<decltype(solve)>(in("input", input), out("result", expected), scalar("n", length(input)));
}

/// One winner at `place`, which is neither the largest by magnitude nor, half of the time, above zero.
Problem one_winner(Random& random, int n, int place) {
  const float winner = random.integer(0, 1) == 0 ? -5.5f : 5.5f;
  std::vector<float> input = random.reals<float>(n, -100, winner - 0.25);
  input[place] = winner;
  return argmax(input);
}

/// `loser` up to some place in the first three quarters, then `winner`, then `equal` or `loser` at random.
Problem tie(Random& random, int n, float loser, float winner, float equal) {
  std::vector<float> input(n, loser);
  const int first = random.integer(0, (n - 1) * 3 / 4);
  input[first] = winner;
  for (int i = first + 1; i < n; ++i) input[i] = i == n - 1 || random.integer(0, 1) == 0 ? equal : loser;
  return argmax(input);
}

void add_tie(int n, const char* data, float loser, float winner, float equal) {
  add_case(n, data, [=](Random& random) { return tie(random, n, loser, winner, equal); });
}

}  // namespace

Lesson warpschool::harness::describe_lesson() {
  return {
      .read = [](Arguments& given) { return argmax(given.array<float>("input")); },
      .advice =
          "What does the input hold at your index? If as much as at the right one, a tie went to the later "
          "of two. If less, an element was skipped, or lost to a starting value; or an index was parted "
          "from its value.",
      .pictured = [](Random& random) { return argmax(random.integers<float>(100, -40, 40)); },
      .profiled = [](Random& random) { return argmax(random.reals<float>(1 << 19, -10, 10)); }};
}

TEST_CASE("the worked examples") {
  add_example("input=3,9,4,1,9,5,2,6", "result=1");
  add_example("input=-7,-2,-5", "result=1");
}

TEST_CASE("every size, with the winner at the end or anywhere") {
  for (const int n : vector_sizes) {
    add_case(n, "the last is the largest", [n](Random& random) { return one_winner(random, n, n - 1); });
    add_case(n, [n](Random& random) { return one_winner(random, n, random.integer(0, n - 1)); });
  }
  leave_last_case_to_gpu("n = 10000000");
}

TEST_CASE("the winner in every lane, and in every warp of a large block") {
  constexpr int n = 1061;
  for (int place = 0; place < n; place += 33) {
    add_case(n, "the largest is at " + std::to_string(place),
             [=](Random& random) { return one_winner(random, n, place); });
  }
}

TEST_CASE("the winner in each part of an array that takes many blocks") {
  constexpr int part = 5003;
  constexpr int parts = 8;
  for (int k = 0; k < parts; ++k) {
    add_case(size_t{parts} * part, "the largest is in part " + std::to_string(k + 1) + " of 8",
             [k](Random& random) {
               return one_winner(random, parts * part, k * part + random.integer(0, part - 1));
             });
  }
}

TEST_CASE("ties") {
  for (const int n : {2, 5, 32, 63, 200, 777, 2050, 4100, 30'011, 70'001, 600'011, 9'999'999}) {
    add_tie(n, "the largest occurs many times", -3, 7, 7);
  }
  leave_last_case_to_gpu("n = 9999999 (the largest occurs many times)");
  // Every pair of neighbours in which a tree may meet the later one first.
  for (const int later : {2, 4, 16, 32, 128, 256, 512, 1024, 4096, 8192}) {
    add_case(later + 3, "two neighbours tie", [=](Random& random) {
      std::vector<float> input = random.reals<float>(later + 3, -10, 10);
      input[later - 1] = input[later] = 11;
      return argmax(input);
    });
  }
}

TEST_CASE("any finite input") {
  for (const int n : {9, 300}) {
    add_tie(n, "-0 ties with +0", -1, -0.0f, 0.0f);
    add_tie(n, "+0 ties with -0", -1, 0.0f, -0.0f);
    add_tie(n, "all are the lowest float", -FLT_MAX, -FLT_MAX, -FLT_MAX);
    for (const float winner : {FLT_MAX, 1.0f, FLT_TRUE_MIN, -1.0f, std::nextafter(-FLT_MAX, 0.0f)}) {
      add_case(n, "the others are one float below the largest", [=](Random& random) {
        std::vector<float> input(n, std::nextafter(winner, -INFINITY));
        input[random.integer(1, n - 2)] = winner;
        return argmax(input);
      });
    }
  }
}
