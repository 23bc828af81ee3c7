/// @file
/// Turns results into points. docs/points.md gives the rules.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grade/result.hpp"
#include "grade/rubric.hpp"

namespace warpschool {

/// One student's grade for one lesson.
struct Grade {
  Weights weights;   ///< The lesson, and its points.
  std::string file;  ///< The graded file's path in the student's folder, or nothing.
  Result result;     ///< What came of it.
  std::map<std::string, std::string> sources;  ///< From sources_of().
  std::optional<double> set_by_hand;           ///< The instructor's score, in place of the computed one.
  std::vector<std::string> equal_kernels;      ///< Notes on whose kernels equal these. They change no score.

  /// Whether the student handed in nothing for this lesson.
  [[nodiscard]] bool is_missing() const { return result.status == Status::missing; }

  /// The points for its cases.
  [[nodiscard]] double for_cases() const;
  /// The mark of this name as it was measured, or null.
  [[nodiscard]] const Item* mark_named(const std::string& name) const;
  /// Whether it gets the points for the mark of this name.
  [[nodiscard]] bool earns_mark(const std::string& name) const;
  /// The points for its efficiency marks.
  [[nodiscard]] double for_marks() const;
  /// How many stages it has reached; none unless it passed.
  [[nodiscard]] size_t stages_reached() const;
  /// The points for those.
  [[nodiscard]] double for_stages() const;
  /// The three together.
  [[nodiscard]] double for_all() const { return for_cases() + for_marks() + for_stages(); }

  /// What its numbers earn in the lenient run, before the deduction: the points for the cases and, if all are
  /// right, for the first stage. Never those for a mark, which a fault can earn: no barrier is "few
  /// barriers".
  [[nodiscard]] double for_numbers() const;
  /// Whether that, less the deduction, is more than for_all(), and so takes its place.
  [[nodiscard]] bool counts_by_numbers() const;

  /// The banned headers and libraries that it uses.
  [[nodiscard]] std::vector<std::string> banned() const;
  /// The required marks that it does not show.
  [[nodiscard]] std::vector<std::string> lacking_marks() const;
  /// Whether their lack costs it points.
  [[nodiscard]] bool is_capped() const;

  /// The score by the rules, to two decimals; nothing if it needs review.
  [[nodiscard]] std::optional<double> computed_score() const;
  /// The score that counts.
  [[nodiscard]] std::optional<double> score() const { return set_by_hand ? set_by_hand : computed_score(); }
};

/// All of one student's grades.
struct StudentGrades {
  std::string student;          ///< Their name.
  std::vector<Grade> grades;    ///< One for each lesson of the rubric.
  std::string id;               ///< The teaching platform's name or number for them, or nothing.
  std::optional<bool> is_late;  ///< What the platform says, if it does.
  std::optional<std::chrono::sys_seconds> handed_in;  ///< By the platform's own clock, if it says.
  std::optional<std::chrono::seconds> late_by;        ///< If it says that, which allows for its extensions.

  // adjust() sets the rest.
  uint64_t days_late = 0;             ///< Each day that has begun counts.
  double percent_off = 0;             ///< The penalty for them.
  std::optional<double> set_by_hand;  ///< The instructor's total, in place of the computed one.
  std::string reason;                 ///< What the instructor says of an override.

  /// Whether they handed in nothing for any lesson.
  [[nodiscard]] bool is_absent() const;
  /// The sum of the scores; nothing if any needs review.
  [[nodiscard]] std::optional<double> sum() const;
  /// The total that counts: the instructor's, or else the sum less the late penalty.
  [[nodiscard]] std::optional<double> total() const;
  /// The most that it could be.
  [[nodiscard]] double most() const;
};

}  // namespace warpschool
