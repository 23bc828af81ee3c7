/// @file
/// Turns `--file` and `--solution` into a submission.
#pragma once

#include "check/submission.hpp"
#include "cli/command.hpp"

namespace warpschool::cli {

/// The options `--file`, `--solution` and `--card`, which several commands share.
struct FileChoice {
  std::string file;       ///< Empty unless given.
  bool solution = false;  ///< Whether `--solution` was given.
  std::string card;       ///< Empty unless given.

  /// Declares them.
  void declare(Options& options);
  /// The file that they choose; the student's copy if neither was given.
  [[nodiscard]] Submission for_lesson(const Lesson& named) const;

  /// Likewise for the lesson that a word names, or the current one. A missing copy of the stub is made.
  /// @param word    The command's LESSON, which may be empty.
  /// @param command The command's name, for the error if a file is given with no lesson.
  [[nodiscard]] Submission open(const std::string& word, std::string_view command) const;

  /// Throws an Error if a file was given. It is for a command that takes every lesson.
  void require_no_file() const;
};

}  // namespace warpschool::cli
