/// @file
/// What the course remembers of a student's work, in exercises/progress.json.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "course/lesson.hpp"

namespace warpschool {

/// For the name of each of a lesson's efficiency marks, whether it was earned.
using Marks = std::map<std::string, bool>;

/// What is remembered of one lesson.
struct Progress {
  std::string stub;       ///< The fingerprint of the stub from which the student's copy was made.
  std::string passed;     ///< The fingerprint of the copy when it last passed; empty if it has not.
  size_t hints_seen = 0;  ///< How many hints of the first stage have been shown.
  Marks marks;            ///< Of the copy that passed; empty if it was not counted.
  std::string stage;      ///< The name of the last stage that the copy reached when it last passed.
  std::map<std::string, size_t> stage_hints_seen;  ///< For each later stage, by its name.
};

/// A short text that changes when a file's content does, line endings aside. Stored ones must stay valid, so
/// the way that it is computed is part of the file's format.
std::string fingerprint(std::string_view content);

/// What is remembered of the lesson. A file that is missing, damaged or of a later format gives nothing.
Progress progress_of(const Lesson& lesson);

/// Warns if the file is damaged or of a later format, and so counts for nothing. It changes nothing.
void warn_of_unreadable_progress();

/// Changes what is remembered, safely beside other commands. It keeps the fields that it does not know, sets
/// a damaged file aside, and leaves one of a later format alone. Failure is only worth a warning.
void update_progress(const Lesson& lesson, const std::function<void(Progress&)>& change);

}  // namespace warpschool
