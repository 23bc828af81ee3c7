/// @file
/// The cases of lesson 27, a GEMM on Hopper. It shares most of them, and the reference, with lesson 26.
#include "harness/bf16_gemm.hpp"
#include "lesson.hpp"

using namespace warpschool::harness;

static_assert(std::is_same_v<decltype(solve), gemm::Solve>);

Lesson warpschool::harness::describe_lesson() {
  return {
      .read = gemm::read_arguments,
      .advice =
          "A tensor map's sizes, and a box's coordinates, begin with the column. Do the map and whatever "
          "reads the tile use the same swizzle? Does each tile's first product overwrite the accumulators?",
      .pictured =
          [](Random& random) {
            return gemm::whole_numbers(random, {18, 24, 136});
          },
      .profiled =
          [](Random& random) {
            return gemm::whole_numbers(random, {256, 256, 520});
          }};
}

TEST_CASE("the worked examples, and every shape") { gemm::add_common_cases(); }

// The tall case above compares no results on the simulator, and a persistent block must start afresh for its
// second tile.
TEST_CASE("more tiles than SMs") { gemm::add_cases({{17'000, 8, 8}}); }

// A ring runs on from tile to tile. With two k-steps in each, and five tiles for a block, a slot that is
// counted from the tile's first k-step is the wrong one, and the ring goes round to it again.
TEST_CASE("many tiles for each SM, with several k-steps") { gemm::add_cases({{70'000, 8, 72}}); }
