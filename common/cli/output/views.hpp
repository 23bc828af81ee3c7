/// @file
/// What a student reads: a lesson's task, and a verdict.
#pragma once

#include <string>

#include "check/verdict.hpp"

namespace warpschool::cli {

/// Prints the lesson's task, and where its whole text and the student's file are.
void show_task(const Lesson& lesson);

/// Prints whose code ran and where, the compiler's warnings, what the code printed, and the simulator's
/// warnings.
void show_run(const Verdict& verdict);

/// Prints the verdict's finding, or how many cases passed where and which stages are reached.
void show_result(const Verdict& verdict);

/// Prints why the lesson's solution works. It is for after a pass.
void show_why_it_works(const Lesson& lesson);

/// Prints which lesson comes after this one, and how to open it.
void show_what_comes_next(const Lesson& lesson);

}  // namespace warpschool::cli
