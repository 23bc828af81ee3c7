/// @file
/// The instructor's configuration: the seed, the points and the limits. docs/instructors.md gives its format.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "check/verdict.hpp"

namespace warpschool {

/// What one file of one student may use.
struct Limits {
  uint64_t seconds = 120;     ///< For compiling and all runs together, by the clock.
  uint64_t megabytes = 2048;  ///< Of memory, in all its processes together.
  uint64_t processes = 64;    ///< At once, threads included.
};

/// The points for one lesson.
struct Weights {
  Lesson lesson;                        ///< Which.
  double cases = 0;                     ///< Shared evenly among its cases.
  std::map<std::string, double> marks;  ///< For each efficiency mark, by name. They need all cases to pass.
  bool names_marks =
      false;  ///< Marks that the instructor names count by their own goals, whatever the stage.

  /// The most that can be earned.
  [[nodiscard]] double total() const;
};

/// How to grade.
struct Rubric {
  uint64_t seed = Plan().seed;   ///< For the tests' data.
  std::vector<Weights> lessons;  ///< In the course's order.
  Limits limits;                 ///< For each file.
};

/// Reads a configuration file.
/// @throws Error, which names the place and the cure, for anything that is missing, unknown or out of range.
Rubric read_rubric(const std::filesystem::path& file);

/// The rubric for these lessons when there is no file: the public seed, 8 points for cases and 2 for marks.
Rubric default_rubric(const std::vector<Lesson>& lessons);

}  // namespace warpschool
