/// @file
/// The last steps of grading a class, once every answer has its result.
#pragma once

#include <vector>

#include "grade/result_store.hpp"
#include "grade/score.hpp"

namespace warpschool {

/// Makes the totals final, by the late penalties and the overrides, and notes equal kernels.
/// @param class_grades The whole class.
/// @param rubric       The configuration.
/// @param store        The folder of the grades.
/// @param jobs         How many compilers may run at once.
/// @throws Error if an override names no student.
void finalise_grades(std::vector<StudentGrades>& class_grades, const Rubric& rubric, const ResultStore& store,
                     size_t jobs);

/// Writes grades.csv, grades.json, class.html, feedback/ and similarity/. It removes the feedback of anyone
/// who is no longer in the class.
/// @param class_grades The whole class, after finalise_grades().
/// @param store        The folder of the grades.
void publish_grades(const std::vector<StudentGrades>& class_grades, const ResultStore& store);

}  // namespace warpschool
