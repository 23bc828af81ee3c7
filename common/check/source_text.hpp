/// @file
/// Faults that show in a file's bytes, and that a compiler would explain badly or not at all.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "course/lesson.hpp"
#include "report/finding.hpp"

namespace warpschool {

/// A finding if the file is empty, or is not text that nvcc can read.
std::optional<report::Finding> unreadable_source(const std::filesystem::path& file, const std::string& text);

/// A finding if this line's code holds a character that only looks like ASCII, such as a no-break space.
std::optional<report::Finding> look_alike_character(const report::Location& where);

/// The finding for a file whose solve() is missing, or is not the one that the lesson calls.
/// @param lesson The lesson, whose declaration the finding shows.
/// @param file   The file.
/// @param line   The line to blame, or 0 to look for the one that defines solve().
report::Finding wrong_solve(const Lesson& lesson, const std::filesystem::path& file, int line);

}  // namespace warpschool
