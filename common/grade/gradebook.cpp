/// @file
/// Writes the two tables.
#include "grade/gradebook.hpp"

#include <fmt/format.h>

#include "grade/feedback.hpp"
#include "report/json.hpp"
#include "report/text.hpp"
#include "support/strings.hpp"

namespace warpschool {
namespace {

std::string score_text(const std::optional<double>& score) { return score ? fmt::format("{}", *score) : ""; }

nlohmann::json score_json(const std::optional<double>& score) {
  return score ? nlohmann::json(*score) : nlohmann::json();
}

nlohmann::json grade_json(const Grade& grade) {
  nlohmann::json json = grade.result;
  for (const char* only_stored : {"headers", "libraries", "kernels"}) json.erase(only_stored);
  json.update({{"lesson", grade.weights.lesson.name()},
               {"file", grade.file.empty() ? nlohmann::json() : nlohmann::json(grade.file)},
               {"score", score_json(grade.score())},
               {"out_of", rounded(grade.weights.total())},
               {"computed_score", score_json(grade.computed_score())},
               {"stages_reached", grade.stages_reached()},
               {"banned", grade.banned()},
               {"lacks", grade.lacking_marks()},
               {"equal_kernels", grade.equal_kernels}});
  return json;
}

}  // namespace

std::string text_cell(const std::string& text) {
  const std::string safe = report::printable(report::valid_utf8(text));
  const std::string bare = trimmed(safe);
  // A student's number is left as it is, unless a spreadsheet would drop its zeros or round it.
  const bool is_safe_number =
      bare.find_first_not_of("0123456789") == std::string::npos && !bare.starts_with('0') && bare.size() < 12;
  const bool looks_numeric = bare.find_first_not_of("0123456789.,:/-+eE%$() ") == std::string::npos &&
                             bare.find_first_of("0123456789") != std::string::npos;
  const bool needs_guard = bare.find_first_of("=+-@'") == 0 || (looks_numeric && !is_safe_number);

  return (needs_guard ? "\"'" : "\"") + replaced(safe, "\"", "\"\"") + '"';
}

std::string grades_csv(const std::vector<StudentGrades>& class_grades) {
  // Excel needs the mark for accents.
  std::string csv = std::string(byte_order_mark) + "student,total,out_of";
  for (const Grade& grade : class_grades.front().grades) csv += ',' + grade.weights.lesson.name();
  csv += ",notes\r\n";
  for (const StudentGrades& graded : class_grades) {
    csv += fmt::format("{},{},{}", text_cell(graded.student), score_text(graded.total()), graded.most());
    for (const Grade& grade : graded.grades) csv += ',' + score_text(grade.score());
    csv += fmt::format(",{}\r\n", text_cell(fmt::to_string(fmt::join(notes_on(graded), " | "))));
  }
  return csv;
}

std::string grades_json(const std::vector<StudentGrades>& class_grades) {
  nlohmann::json students = nlohmann::json::array();
  for (const StudentGrades& graded : class_grades) {
    nlohmann::json& student = students.emplace_back();
    student = {{"student", graded.student},
               {"id", graded.id.empty() ? nlohmann::json() : nlohmann::json(graded.id)},
               {"total", score_json(graded.total())},
               {"out_of", graded.most()},
               {"days_late", graded.days_late},
               {"percent_off", graded.percent_off}};
    for (const Grade& grade : graded.grades) student["lessons"].push_back(grade_json(grade));
  }
  return report::dump({{"format", 1}, {"students", students}}, 2) + '\n';
}

}  // namespace warpschool
