/// @file
/// The last step of grading a class, once every answer has its result.
#pragma once

#include <vector>

#include "grade/result_store.hpp"
#include "grade/score.hpp"

namespace warpschool {

/// Writes grades.csv, grades.json, class.html, feedback/ and similarity/. It removes the feedback of anyone
/// who is no longer in the class.
/// @param class_grades The whole class, after adjust() and note_equal_kernels().
/// @param store        The folder of the grades.
void publish_grades(const std::vector<StudentGrades>& class_grades, const ResultStore& store);

}  // namespace warpschool
