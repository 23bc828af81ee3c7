/// @file
/// Turns results into points, and words them for the instructor, the student and Gradescope.
#include "grade/gradebook.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/json.hpp"
#include "report/text.hpp"
#include "support/strings.hpp"

namespace warpschool {
namespace {

double rounded(double points) { return std::round(points * 100) / 100; }

std::string score_text(const std::optional<double>& score) { return score ? fmt::format("{}", *score) : ""; }

nlohmann::json score_json(const std::optional<double>& score) {
  return score ? nlohmann::json(*score) : nlohmann::json();
}

std::string out_of(const std::optional<double>& score, double most) {
  return score ? fmt::format("{} of {}", *score, rounded(most)) : "your instructor will look at this";
}

const Item* mark_named(const Grade& grade, const std::string& name) {
  const auto found = std::ranges::find(grade.result.marks, name, &Item::name);
  return found == grade.result.marks.end() ? nullptr : &*found;
}

bool earns_points(const Grade& grade, const Item* mark) {
  return mark != nullptr && (mark->passed || (mark->is_early && grade.weights.names_marks));
}

std::string on_cases(const Grade& grade) {
  const Result& result = grade.result;
  if (result.cases.empty()) return fmt::format("{}: {}.\n", name_of(result.status), result.remark);

  std::vector<std::string> failed;
  for (const Item& item : result.cases) {
    if (!item.passed) failed.push_back(item.name);
  }
  std::string text =
      fmt::format("Cases: {} of {} passed, for {} points.\n", result.cases.size() - failed.size(),
                  result.cases.size(), out_of(rounded(grade.for_cases()), grade.weights.cases));
  if (!failed.empty() && failed.size() < result.cases.size())
    text += report::wrap(fmt::format("Failed: {}.", fmt::join(failed, "; ")), "  ");
  if (!failed.empty() && result.faults.empty()) text += fmt::format("  Why: {}.\n", result.remark);
  return text;
}

std::string on_marks(const Grade& grade) {
  const double most = grade.weights.total() - grade.weights.cases;
  if (most <= 0 || grade.result.cases.empty()) return "";
  if (grade.result.status != Status::passed) return "Efficiency marks count only once every case passes.\n";
  std::string text = fmt::format("Efficiency marks: {} points.\n", out_of(rounded(grade.for_marks()), most));
  for (const auto& [name, points] : grade.weights.marks) {
    const Item* mark = mark_named(grade, name);
    if (points > 0) {
      text += fmt::format("  [{}] {:<18} {}\n", earns_points(grade, mark) ? 'x' : ' ', name,
                          mark != nullptr ? mark->detail : "the run that counts it did not pass");
      if (mark != nullptr && mark->is_early && !earns_points(grade, mark))
        text += fmt::format("{:25}which counts once the stages before its own are reached\n", "");
    }
  }
  return text;
}

std::string feedback_on(const Grade& grade) {
  std::string text = grade.file.empty() ? "" : fmt::format("File: {}\n", grade.file);
  text += on_cases(grade) + on_marks(grade);
  for (const Fault& fault : grade.result.faults) text += '\n' + fault.text;
  if (!grade.result.warnings.empty()) text += "\nWarnings cost no points, but are worth mending.\n";
  for (const Fault& warning : grade.result.warnings) text += '\n' + warning.text;
  return report::printable(report::valid_utf8(text));
}

}  // namespace

double Grade::for_cases() const {
  return weights.cases *
         report::share(std::ranges::count_if(result.cases, &Item::passed), result.cases.size());
}

double Grade::for_marks() const {
  double sum = 0;
  for (const auto& [name, points] : weights.marks) {
    if (earns_points(*this, mark_named(*this, name))) sum += points;
  }
  return sum;
}

std::optional<double> Grade::score() const {
  return needs_review(result.status) ? std::nullopt : std::optional(rounded(for_cases() + for_marks()));
}

std::optional<double> StudentGrades::total() const {
  double sum = 0;
  for (const Grade& grade : grades) {
    const std::optional<double> score = grade.score();
    if (!score) return std::nullopt;
    sum += *score;
  }
  return rounded(sum);
}

double StudentGrades::most() const {
  double sum = 0;
  for (const Grade& grade : grades) sum += rounded(grade.weights.total());
  return rounded(sum);
}

std::string text_cell(const std::string& text) {
  const std::string safe = report::printable(report::valid_utf8(text));
  const std::string bare = trimmed(safe);
  // A student's number is left as it is, unless a spreadsheet would drop its zeros or round it.
  const bool is_safe_number =
      bare.find_first_not_of("0123456789") == std::string::npos && !bare.starts_with('0') && bare.size() < 12;
  const bool looks_numeric = bare.find_first_not_of("0123456789.,:/-+eE%$() ") == std::string::npos &&
                             bare.find_first_of("0123456789") != std::string::npos;
  const bool needs_guard = bare.find_first_of("=+-@'") == 0 || (looks_numeric && !is_safe_number);

  std::string cell = needs_guard ? "\"'" : "\"";
  for (const char c : safe) cell += c == '"' ? "\"\"" : std::string(1, c);
  return cell + '"';
}

std::string grades_csv(const std::vector<StudentGrades>& class_grades) {
  // Excel needs the mark for accents.
  std::string csv = std::string(byte_order_mark) + "student,total,out_of";
  for (const Grade& grade : class_grades.front().grades) csv += ',' + grade.weights.lesson.name();
  csv += ",notes\r\n";
  for (const StudentGrades& graded : class_grades) {
    csv += fmt::format("{},{},{}", text_cell(graded.student), score_text(graded.total()), graded.most());
    std::vector<std::string> notes;
    for (const Grade& grade : graded.grades) {
      csv += ',' + score_text(grade.score());
      if (grade.result.status == Status::passed) continue;
      notes.push_back(fmt::format("{} {}: {}", grade.weights.lesson.number(), name_of(grade.result.status),
                                  on_one_line(grade.result.remark).substr(0, 300)));
    }
    csv += fmt::format(",{}\r\n", text_cell(fmt::to_string(fmt::join(notes, " | "))));
  }
  return csv;
}

std::string grades_json(const std::vector<StudentGrades>& class_grades) {
  nlohmann::json students = nlohmann::json::array();
  for (const StudentGrades& graded : class_grades) {
    nlohmann::json& student = students.emplace_back();
    student = {{"student", graded.student}, {"total", score_json(graded.total())}, {"out_of", graded.most()}};
    for (const Grade& grade : graded.grades) {
      student["lessons"]
          .emplace_back(grade.result)
          .update({{"lesson", grade.weights.lesson.name()},
                   {"file", grade.file.empty() ? nlohmann::json() : nlohmann::json(grade.file)},
                   {"score", score_json(grade.score())},
                   {"out_of", rounded(grade.weights.total())}});
    }
  }
  return report::dump({{"format", 1}, {"students", students}}, 2) + '\n';
}

std::string feedback_for(const StudentGrades& graded) {
  std::string text = fmt::format("{}: {}\n", report::printable(report::valid_utf8(graded.student)),
                                 out_of(graded.total(), graded.most()));
  for (const Grade& grade : graded.grades) {
    const std::string heading =
        label_of(grade.weights.lesson) + ": " + out_of(grade.score(), grade.weights.total());
    text += fmt::format("\n{}\n{:-<{}}\n{}", heading, "", heading.size(), feedback_on(grade));
  }
  return text;
}

std::string gradescope_json(const StudentGrades& graded) {
  nlohmann::json tests = nlohmann::json::array();
  for (const Grade& grade : graded.grades) {
    const char* review =
        grade.score() ? "" : "\nThis could not be graded. Hand it in again, or tell your instructor.\n";
    tests.push_back({{"name", label_of(grade.weights.lesson)},
                     {"score", grade.score().value_or(0)},
                     {"max_score", rounded(grade.weights.total())},
                     {"status", grade.result.status == Status::passed ? "passed" : "failed"},
                     {"output", feedback_on(grade) + review},
                     {"output_format", "text"}});
  }
  return report::dump({{"tests", tests}}, 2) + '\n';
}

}  // namespace warpschool
