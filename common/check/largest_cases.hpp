/// @file
/// The cases at the ends of a lesson's contract, on the simulator.
///
/// They show the faults that only size brings out: a grid that is too tall, an index that overflows, an array
/// that is too short. But a right answer may take hours over them. So each has a budget of instructions, and
/// one that needs more runs only in part. The verdict names it, and that is no fault.
#pragma once

#include <cstdint>

#include "check/trial.hpp"

namespace warpschool {

/// The variable that gives each of those cases another budget, in millions of warp instructions. 0 leaves
/// them out.
inline constexpr const char* large_budget_variable = "WARPSCHOOL_LARGE_BUDGET";

/// Runs them, each in a process of its own, so that giving one up does no harm to the next.
/// @param lesson     Whose.
/// @param build      An optimised build that has passed the smaller cases.
/// @param seed       For the data.
/// @param at_once    How many may run side by side. The result does not depend on it.
/// @param is_lenient As RunRequest::is_lenient.
/// @return One trial for them all, up to the first that failed.
/// @throws Error if the variable holds no number.
Trial run_largest_cases(const Lesson& lesson, const Build& build, uint64_t seed, size_t at_once,
                        bool is_lenient = false);

}  // namespace warpschool
