/// @file
/// The instructor's configuration: the seed, the points and the limits. docs/points.md gives its format.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "check/verdict.hpp"
#include "course/stages.hpp"
#include "grade/adjustments.hpp"

namespace warpschool {

/// Points as they are given: to two decimals.
double rounded(double points);

/// What one file of one student may use.
struct Limits {
  uint64_t seconds = 120;     ///< For compiling and all runs together, by the clock.
  uint64_t megabytes = 2048;  ///< Of memory, in all its processes together.
  uint64_t processes = 64;    ///< At once, threads included.
};

/// The points for reaching a stage.
struct StagePoints {
  Stage stage;        ///< Which.
  double points = 0;  ///< For this one alone.
};

/// The points for one lesson.
struct Weights {
  Lesson lesson;                        ///< Which.
  double cases = 0;                     ///< Shared evenly among its cases.
  std::map<std::string, double> marks;  ///< For each efficiency mark, by name. They need all cases to pass.
  bool names_marks =
      false;  ///< Marks that the instructor names count by their own goals, whatever the stage.

  std::vector<StagePoints> stages;          ///< All of the lesson's, in order.
  std::optional<double> deduction;          ///< What a finding costs at most if the numbers are right.
  std::vector<std::string> required_marks;  ///< Their own goals must be met.
  double most_without_marks = 0;            ///< What an answer can earn otherwise.
  std::vector<std::string> bans;            ///< Headers and libraries with which an answer earns nothing.

  /// The most that can be earned.
  [[nodiscard]] double total() const;
  /// Whether the score of an answer that fails may depend on a lenient run, which takes as long again.
  [[nodiscard]] bool may_need_lenient_run() const { return deduction || !required_marks.empty(); }
};

/// How to grade.
struct Rubric {
  uint64_t seed = Plan().seed;   ///< For the tests' data.
  std::vector<Weights> lessons;  ///< In the course's order.
  Limits limits;                 ///< For each file.
  Adjustments adjustments;       ///< For single students.
};

/// Reads a configuration file.
/// @throws Error, which names the place and the cure, for anything that is missing, unknown or out of range.
Rubric read_rubric(const std::filesystem::path& file);

/// The rubric for these lessons when there is no file: the public seed, 8 points for cases and 2 for marks.
Rubric default_rubric(const std::vector<Lesson>& lessons);

}  // namespace warpschool
