/// @file
/// Points out answers with a compiled kernel that equals a published solution's, or another student's.
#pragma once

#include <vector>

#include "grade/result_store.hpp"
#include "grade/score.hpp"

namespace warpschool {

/// Fills each Grade::equal_kernels. A kernel that the stub hands out is never noted.
/// @param class_grades The whole class.
/// @param store        Keeps the published kernels, so that they are compiled once.
/// @param jobs         How many of them to compile at once.
void note_equal_kernels(std::vector<StudentGrades>& class_grades, const ResultStore& store, size_t jobs);

}  // namespace warpschool
