/// @file
/// The student's own files. Nothing here writes over one or removes one.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "course/lesson.hpp"

namespace warpschool {

/// How far a student has come with a lesson.
enum class State {
  not_started,  ///< There is no copy, or it still equals the stub.
  in_progress,  ///< The copy has been edited, and has not passed.
  changed,      ///< It passed, and has been edited since.
  passed,       ///< It passed as it is now.
};

/// The state as JSON spells it, such as "in-progress".
const char* name_of(State state);

/// exercises/ in the folder that WARPSCHOOL_WORKSPACE names, or else beside lessons/. For an installed copy,
/// which many may share, it is in the working directory.
std::filesystem::path exercises_folder();

/// Where the student's copy of the lesson is, or will be.
std::filesystem::path copy_of(const Lesson& lesson);

/// Makes the student's copy from the stub unless there is one, and returns whether it did.
bool open_lesson(const Lesson& lesson);

/// Moves a file into exercises/old/ under a name that is free, and returns that name. Lock exercises/ first.
std::filesystem::path set_aside(const std::filesystem::path& file);

/// Whether this text is the lesson's stub, line endings aside.
bool equals_stub(const Lesson& lesson, const std::string& text);

/// Whether it is the stub as it is now, or as it was when the student's copy was made.
bool is_stub(const Lesson& lesson, const std::string& text);

/// If git sees changes to the lesson's stub, which students make by mistake, says how to move them over.
std::optional<std::string> advice_on_edited_stub(const Lesson& lesson);

/// How far the student has come.
State state_of(const Lesson& lesson);

/// The first lesson that has not passed, if there is one.
std::optional<Lesson> first_unfinished();

/// The next unfinished lesson after this one, or else the first, if there is one.
std::optional<Lesson> lesson_after(const Lesson& lesson);

/// The lesson that the word names. For no word it is the first unfinished one, or else the last of all.
Lesson named_or_current(const std::string& word);

}  // namespace warpschool
