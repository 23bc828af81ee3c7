/// @file
/// Finds the students, and each one's file for a lesson, in folders as a course site exports them.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "course/lesson.hpp"

namespace warpschool {

/// One student's folder.
struct Student {
  std::string name;                          ///< The folder's name.
  std::filesystem::path folder;              ///< Its path.
  std::vector<std::filesystem::path> files;  ///< All that lies below it, sorted. No link has been followed.
  std::string trouble;                       ///< Why that list may not be whole, or nothing.
};

/// Lists a student's files. Hidden ones, and what macOS adds to archives, are left out.
Student student_in(const std::filesystem::path& folder);

/// A student for each folder in this one, sorted by name. It warns of files that lie in no student's folder.
/// @param folder The class.
/// @param output The folder of the grades, which is no student's even if it lies there.
/// @throws Error if there are none.
std::vector<Student> students_in(const std::filesystem::path& folder, const std::filesystem::path& output);

/// What a student has handed in for a lesson.
struct SubmittedFile {
  /// What the search came to.
  enum class State { found, missing, ambiguous, unreadable };

  State state = State::missing;                ///< What the search came to.
  std::string remark;                          ///< Unless it was found, what is wrong.
  std::string file;                            ///< The answer's path in the student's folder.
  std::string text;                            ///< Its bytes.
  std::map<std::string, std::string> headers;  ///< The names and bytes of the headers beside it.
};

/// Whether a file's name is the lesson's. Letter case, the number, the separators, and the `(1)` or `copy`
/// that a second download adds make no difference.
bool is_named_for(const Lesson& lesson, const std::filesystem::path& file);

/// Finds and reads the student's answer. Several files of the lesson's name are ambiguous, unless all that
/// are not the stub are the same.
SubmittedFile find_submitted_file(const Student& student, const Lesson& lesson);

}  // namespace warpschool
