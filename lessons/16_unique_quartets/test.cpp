/// @file
/// The CPU reference and the cases of lesson 16, unique quartets.
#include "harness/lesson_test.hpp"
#include "lesson.hpp"

using namespace warpschool::harness;

namespace {

constexpr int largest_n = 100;
constexpr int largest_n_to_print = 20;  // 22,155 quartets.

size_t triangle(size_t rows) { return rows * (rows + 1) / 2; }

/// The four plain loops, which need no formula for an index.
std::vector<int4> quartets_of(int n) {
  std::vector<int4> quartets;
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j <= i; ++j) {
      for (int k = 0; k <= i; ++k) {
        for (int l = 0; l <= (k == i ? j : k); ++l) quartets.push_back({i, j, k, l});
      }
    }
  }
  return quartets;
}

Problem list(int n) { return call_to<decltype(solve)>(out("quartets", quartets_of(n)), scalar("n", n)); }

Problem read_arguments(Arguments& given) {
  const int n = given.number<int>("n", 1, largest_n);
  if (n > largest_n_to_print)
    throw UsageError("every quartet is shown, so here `n` may be at most " +
                     std::to_string(largest_n_to_print));
  return list(n);
}

void add_size(int n) {
  add_case(triangle(triangle(n)), [n](Random&) { return list(n); });
}

}  // namespace

Lesson warpschool::harness::describe_lesson() {
  return {
      .read = read_arguments,
      .advice =
          "Row r of a triangle begins at index r (r + 1) / 2. Work out by hand the two pairs of this "
          "quartet, and then each pair's two numbers. Is one of the three at the start or the end of a row?",
      .pictured = [](Random&) { return list(5); },
      .profiled = [](Random&) { return list(46); }};
}

TEST_CASE("the worked examples") {
  add_example("n=2", "quartets=0,0,0,0, 1,0,0,0, 1,0,1,0, 1,1,0,0, 1,1,1,0, 1,1,1,1");
  add_example("n=1", "quartets=0,0,0,0");
  CHECK(quartets_of(7).size() == 406);
}

TEST_CASE("every size") {
  // From 21 quartets to 4,186. At n = 8, the rows grow longer than a warp.
  for (const int n : {3, 4, 5, 7, 8, 9, 13}) add_size(n);
  add_size(23);         // Rows of more than 256.
  add_size(46);         // Rows of more than 1024, and more than 1024 blocks of 512 threads.
  add_size(largest_n);  // Past index 10,619,135, where a float's root first picks a wrong row.
}
