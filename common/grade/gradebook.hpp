/// @file
/// Points, and the files in which they are handed out.
#pragma once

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

  /// The points for its cases.
  [[nodiscard]] double for_cases() const;
  /// The points for its efficiency marks.
  [[nodiscard]] double for_marks() const;
  /// Both together, to two decimals; nothing if it needs review.
  [[nodiscard]] std::optional<double> score() const;
};

/// All of one student's grades.
struct StudentGrades {
  std::string student;        ///< Their folder's name.
  std::vector<Grade> grades;  ///< One for each lesson of the rubric.

  /// The sum of the scores; nothing if any needs review.
  [[nodiscard]] std::optional<double> total() const;
  /// The most that it could be.
  [[nodiscard]] double most() const;
};

/// A cell of a CSV file that a spreadsheet will show as this text, and take for no formula, date or number.
std::string text_cell(const std::string& text);

/// grades.csv: a row for each student.
std::string grades_csv(const std::vector<StudentGrades>& class_grades);

/// grades.json: the same, with each case, mark and finding.
std::string grades_json(const std::vector<StudentGrades>& class_grades);

/// What one student gets to read.
std::string feedback_for(const StudentGrades& graded);

/// Gradescope's results.json for one student.
std::string gradescope_json(const StudentGrades& graded);

}  // namespace warpschool
