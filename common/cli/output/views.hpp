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

/// Prints the run and its result. A first pass gets why the solution works, and a pass of the student's copy
/// gets the next stage.
void show_verdict(const Verdict& verdict);

/// Prints what to type after a verdict: how to check again and get a hint, or how to open the next lesson.
/// @param verdict The verdict.
/// @param again   The command that gives it again.
void show_next_command(const Verdict& verdict, const std::string& again);

}  // namespace warpschool::cli
