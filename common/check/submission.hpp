/// @file
/// Which file is checked against which lesson.
#pragma once

#include <filesystem>

#include "course/workspace.hpp"

namespace warpschool {

/// Whose code a file is.
enum class Origin {
  student,   ///< The student's copy in exercises/. Only this counts as progress.
  solution,  ///< The lesson's reference solution.
  other,     ///< Named with `--file`.
};

/// One answer to one lesson.
struct Submission {
  Lesson lesson;               ///< What it answers.
  std::filesystem::path file;  ///< An absolute path.
  Origin origin;               ///< Whose it is.
};

/// The student's own answer to the lesson, which need not exist yet.
inline Submission students_copy(const Lesson& lesson) { return {lesson, copy_of(lesson), Origin::student}; }

}  // namespace warpschool
