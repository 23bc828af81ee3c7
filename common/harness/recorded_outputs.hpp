/// @file
/// Grading, where the answer is not trusted.
///
/// An answer shares its process with the tests, so it could forge that process's verdict. It therefore only
/// has its outputs recorded in a file. A process that loads no answer compares them with the right ones.
#pragma once

#include <string>

#include "harness/suite.hpp"

namespace warpschool::harness {

/// Runs the cases from the first that is asked for, and adds the outputs of each that passes to the file.
/// It stops at a failure, after which the simulated card may be unusable. The journal's result is the number
/// of the case that began last, so that a new process can go on after it.
/// @return Whether nothing was found.
bool record_outputs(const Lesson& lesson, const std::vector<ScheduledCase>& cases, void* solve, size_t first,
                    const std::string& output_file);

/// Records a verdict on each case. It passes if its outputs are right in the file of the optimised build
/// and, for a small case, in that of the debug build too. If no kernel did that work, that is a finding.
void compare_outputs(const Lesson& lesson, const std::vector<ScheduledCase>& cases,
                     const std::string& debug_outputs, const std::string& optimised_outputs);

}  // namespace warpschool::harness
