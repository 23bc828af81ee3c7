/// @file
/// Gradescope's results.json, which is kept up to date while a submission is graded.
#pragma once

#include <filesystem>

#include "grade/class_run.hpp"

namespace warpschool {

/// Gradescope's results.json for one student: a test for each lesson.
std::string gradescope_json(const StudentGrades& graded);

/// Grades one student, and writes the results at the start and after each lesson. So if the process is ended,
/// the file has the points that were earned until then, and says which lessons were not reached.
/// @param run  Of that student alone.
/// @param jobs How many lessons to examine at once.
/// @param file Where the results go.
/// @throws Error if the machine fails. That is no grade, so the file is removed.
void grade_for_gradescope(ClassRun& run, size_t jobs, const std::filesystem::path& file);

}  // namespace warpschool
