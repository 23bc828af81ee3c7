/// @file
/// Compares what a call left in memory with what it should have left.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "harness/guarded_buffer.hpp"
#include "harness/problem.hpp"
#include "report/finding.hpp"

namespace warpschool::harness {

/// Whether a result lies within `allowed` of the expected value. NaN never does, and +0 equals -0.
bool is_close(double got, double expected, double allowed);

/// Finds the one fault that best explains the contents, putting causes before symptoms: a store outside an
/// array, then a changed input, then an output that was never stored, then a wrong value.
/// @param problem  The call.
/// @param contents What each of its arrays holds now.
/// @param advice   The lesson's own advice on a wrong answer.
std::optional<report::Finding> compare(const Problem& problem, std::span<const Contents> contents,
                                       std::string_view advice);

}  // namespace warpschool::harness
