/// @file
/// All that a lesson's test.cpp needs. docs/adding_a_lesson.md walks through one.
///
/// Its doctest cases check the CPU reference against the worked examples, and list the problems that a
/// solve() must get right. The runner then takes those of all doctest cases together, smallest first, so that
/// a fault is reported at the smallest size that shows it.
#pragma once

#include <doctest/doctest.h>

#include <array>

#include "harness/suite.hpp"

namespace warpschool::harness {

/// Describes the lesson. Each test.cpp defines it.
Lesson describe_lesson();

/// Lengths at which kernels over a vector go wrong.
inline constexpr auto vector_sizes = std::to_array({
    1,          2,   3,   4,    7,  // Fewer than a warp, with every remainder that a float4 can leave.
    31,         32,  33,  64,   65,   127,  128,  // Around one warp, and a few.
    255,        256, 257, 1023, 1024, 1025,       // Around the usual block, and the largest.
    4099,                                         // A prime that takes several blocks of any size.
    40'009,      // A prime for the orders of blocks: see size_for_every_order.
    300'007,     // A prime that takes more than 1024 blocks of 256 threads.
    1'050'011,   // A prime that takes more than 1024 blocks of 1024 threads.
    10'000'000,  // The most that the lessons promise.
});

/// Adds a case.
/// @param size How many elements it has, which decides when and where it runs: see Sizes.
/// @param data What its values are like, if that would help a student who fails it.
/// @param make Makes the problem. It is called later, so it must capture by value.
void add_case(size_t size, std::string data, std::function<Problem(Random&)> make);

/// Adds a case whose values are nothing special.
void add_case(size_t size, std::function<Problem(Random&)> make);

/// Spares the simulator the case that was added last, which must have more than 1,100,000 elements. Each of
/// those delays the verdict, so keep only the few that show all the faults of size between them.
/// @param name Such as "n = 9999999 (only +1 and -1)". A verdict gives it without making the problem.
void leave_last_case_to_gpu(std::string name);

/// Gives the case that was added last a further call for each array, in which that one alone has a new
/// address; and then two that go to other arrays and back. It is for a lesson whose answers keep pointers
/// between calls, as a CUDA graph does.
/// @param count How many arrays solve() takes.
void move_each_array_of_last_case(size_t count);

/// Runs the case that was added last with its blocks, warps and atomics reversed on the simulator. On a case
/// whose grid is larger than the card, that finds a block which waits for one that has not started.
void reverse_last_case();

/// Such as "rows = 2, cols = 3".
std::string name_of(Shape shape);

/// Adds a worked example from the lesson's text as a case, and checks that the CPU reference agrees with it
/// to three digits. The first example is also the one that `try` suggests.
/// @param arguments As for `try`, such as "a=1,2 b=10,20".
/// @param results   Each output in the same form, such as "c=11,22".
void add_example(const std::string& arguments, const std::string& results);

}  // namespace warpschool::harness
