/// @file
/// The CPU reference and the cases of lesson 23, streams.
#include "harness/lesson_test.hpp"
#include "lesson.hpp"

using namespace warpschool::harness;

namespace {

Problem doubling(const std::vector<float>& input) {
  std::vector<float> expected = input;
  for (float& value : expected) value *= 2;
  // Doubling changes only the exponent, so there is no rounding and no tolerance.
  return call_to<decltype(solve)>(in("host_input", input, {.on_host = true, .pinned = true}),
                                  out("host_output", expected, {.on_host = true, .pinned = true}),
                                  scalar("n", length(input)));
}

void add_size(int n) {
  add_case(n, [n](Random& random) { return doubling(random.reals<float>(n, -100, 100)); });
}

}  // namespace

Lesson warpschool::harness::describe_lesson() {
  return {.read = [](Arguments& given) { return doubling(given.array<float>("host_input")); },
          .advice =
              "Follow one chunk through the steps: in, doubled, out. Do all three have the same offset and "
              "length, and do they use this call's arrays?",
          .pictured = [](Random& random) { return doubling(random.integers<float>(500, -9, 9)); },
          .profiled = [](Random& random) { return doubling(random.reals<float>(1 << 20, -10, 10)); },
          .counts_repeat = true};
}

TEST_CASE("the worked examples") {
  add_example("host_input=1,2,3", "host_output=2,4,6");
  add_example("host_input=-0.5,0", "host_output=-1,0");
}

TEST_CASE("fewer values than chunks, and every kind of last chunk") {
  for (const int n : {1, 7, 16, 17, 33, 255, 256, 257, 1024, 4099}) add_size(n);
  move_each_array_of_last_case(2);
  add_size(32'771);
}

TEST_CASE("enough for chunks of a fixed size") {
  add_size(600'011);
  move_each_array_of_last_case(2);  // An answer may use a graph only for short arrays, or only for long ones.
  add_size(10'000'000);
}
