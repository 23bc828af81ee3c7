/// @file
/// The CPU reference and the cases of lesson 21, stream compaction.
#include <algorithm>
#include <cmath>
#include <iterator>

#include "harness/lesson_test.hpp"
#include "lesson.hpp"

using namespace warpschool::harness;

namespace {

Problem compaction(const std::vector<float>& input) {
  std::vector<float> kept;
  std::ranges::copy_if(input, std::back_inserter(kept), [](float value) { return value > 0; });
  return call_to<decltype(solve)>(in("input", input), out("output", kept, {.room = input.size()}),
                                  out("count", std::vector<int>{length(kept)}), scalar("n", length(input)));
}

Problem read_arguments(Arguments& given) { return compaction(given.array<float>("input")); }

/// Values of which about `share` are kept. Their sizes are random, so a wrong order shows.
Problem keeping(Random& random, int n, double share) {
  std::vector<float> input = random.reals<float>(n, 0.01, 100);
  for (float& value : input) value = random.real(0, 1) < share ? value : -value;
  return compaction(input);
}

}  // namespace

Lesson warpschool::harness::describe_lesson() {
  return {.read = read_arguments,
          .advice =
              "A kept value's place is the number of kept values before it: those of the lanes below, of the "
              "rows and warps before, and of the tiles before. Which of these does the first wrong one lack?",
          .pictured = [](Random& random) { return compaction(random.integers<float>(300, -8, 9)); },
          .profiled = [](Random& random) { return keeping(random, 1 << 20, 0.5); }};
}

TEST_CASE("the worked examples") {
  add_example("input=3,-1,4,0,-5,9,2,-6", "output=3,4,9,2 count=4");
  add_example("input=-2,0,-0.5", "count=0");
}

TEST_CASE("every size") {
  const auto add = [](int n) { add_case(n, [n](Random& random) { return keeping(random, n, 0.5); }); };
  for (const int n : {1, 2, 3, 7, 31, 32, 33, 255, 256, 257, 1023, 4099, 8192, 8193, 40'009, 300'007}) add(n);
  add(10'000'000);
  reverse_last_case();  // More tiles than the card holds, which a look-back must not take by blockIdx.
  add(9'999'999);
  leave_last_case_to_gpu("n = 9999999");
}

// A full tile fills its buffers and its counters, and an empty one must still pass its prefix on.
TEST_CASE("all, none and few are kept") {
  for (const int n : {1, 1025, 20'011}) {
    add_case(n, "all are kept", [n](Random& random) { return keeping(random, n, 1); });
    add_case(n, "none is kept", [n](Random& random) { return keeping(random, n, 0); });
  }
  constexpr int n = 70'001;
  add_case(n, "very few are kept", [](Random& random) { return keeping(random, n, 1e-4); });
}

TEST_CASE("zeros of either sign are dropped, and the smallest number above them is kept") {
  constexpr int n = 100;
  add_case(n, "zeros and tiny values", [](Random& random) {
    std::vector<float> input = random.integers<float>(n, 0, 2);
    for (float& value : input) value = std::ldexp(random.integer(0, 1) == 0 ? value : -value, -149);
    return compaction(input);
  });
}
