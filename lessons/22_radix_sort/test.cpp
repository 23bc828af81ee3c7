/// @file
/// The CPU reference and the cases of lesson 22, radix sort.
#include <algorithm>
#include <climits>

#include "harness/lesson_test.hpp"
#include "lesson.hpp"

using namespace warpschool::harness;

namespace {

Problem sorting(const std::vector<unsigned>& input) {
  std::vector<unsigned> expected = input;
  std::ranges::sort(expected);
  return call_to<decltype(solve)>(in("input", input), out("output", expected), scalar("n", length(input)));
}

Problem read_arguments(Arguments& given) { return sorting(given.array<unsigned>("input")); }

/// Keys in which only the bits of `mask` are random. The others are those of `fixed`.
Problem masked(Random& random, int n, unsigned mask, unsigned fixed = 0) {
  std::vector<unsigned> keys = random.words(n);
  for (unsigned& key : keys) key = (key & mask) | (fixed & ~mask);
  return sorting(keys);
}

}  // namespace

Lesson warpschool::harness::describe_lesson() {
  return {
      .read = read_arguments,
      .advice =
          "Try a few keys below 256, then some above, then some above 2^31. If the right keys come out in "
          "a wrong order, a pass is missing or is not stable. If some are lost, two got the same place.",
      .pictured = [](Random& random) { return sorting(random.integers<unsigned>(70, 0, 999)); },
      .profiled = [](Random& random) { return sorting(random.words(1 << 16)); }};
}

TEST_CASE("the worked examples") {
  add_example("input=5,2,7,4,1,6,3,2", "output=1,2,2,3,4,5,6,7");
  add_example("input=4000000000,0,256,255", "output=0,255,256,4000000000");
}

// A sort by single bits runs a hundred instructions for each key, so the simulator's cases are few and short.
TEST_CASE("random keys") {
  const auto add = [](int n) { add_case(n, [n](Random& random) { return sorting(random.words(n)); }); };
  for (const int n : {1, 33, 257}) add(n);
  reverse_last_case();  // An answer may have a kernel of its own for short arrays.
  for (const int n : {2053, 8192, 30'011}) add(n);
  add(1'200'007);       // Too many tiles for one block to scan.
  reverse_last_case();  // More tiles than the card holds, which a look-back must not take by blockIdx.
  for (const int n : {9'999'999, 10'000'000}) {
    add(n);
    leave_last_case_to_gpu("n = " + std::to_string(n));
  }
}

// These have many equal digits in a warp, and whole tiles with one digit. Random keys have neither.
TEST_CASE("keys that repeat") {
  constexpr int n = 9001;
  add_case(100, "only one bit of each byte varies",
           [](Random& random) { return masked(random, 100, 0x80100401); });
  add_case(n, "the largest key, and a few below it",
           [](Random& random) { return masked(random, n, 0x00000101, UINT_MAX); });
  add_case(n, "the low 16 bits hardly vary", [](Random& random) { return masked(random, n, 0xffff0001); });
  add_case(n, "all are 0", [](Random& random) { return masked(random, n, 0); });
  add_case(2'000'003, "keys below 256", [](Random& random) { return masked(random, 2'000'003, 0xff); });
  leave_last_case_to_gpu("n = 2000003 (keys below 256)");
}
