/// @file
/// Writes the page's sections. All that a student or a configuration has written goes through xml_escaped().
#include "grade/class_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grade/feedback.hpp"
#include "report/numbers.hpp"
#include "report/text.hpp"

namespace warpschool {
namespace {

using report::xml_escaped;

constexpr const char* class_page_head = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Grades</title>
<style>
:root { color-scheme: light dark; --page: #f4f5f7; --card: #fff; --ink: #1b2130; --soft: #565f73;
  --rule: #d9dde5; --accent: #1d5fc4; --fault: #b3124f; }
@media (prefers-color-scheme: dark) {
  :root { --page: #11141a; --card: #1a1e27; --ink: #e6e9f0; --soft: #a0a9bc;
    --rule: #323949; --accent: #7ab4ff; --fault: #ff86b0; }
}
body { max-width: 64rem; margin: auto; padding: 1rem; background: var(--page); color: var(--ink);
  font: 1rem/1.45 system-ui, sans-serif; overflow-wrap: break-word; }
a { color: var(--accent); }
nav a, h3 a { margin-right: 0.6rem; white-space: nowrap; }
h3 a { margin-left: 0.6rem; font-size: 0.85rem; font-weight: normal; }
.card { overflow-x: auto; background: var(--card); border: 1px solid var(--rule); border-radius: 6px; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0.35rem 0.6rem; text-align: left; vertical-align: baseline; }
tbody tr, tfoot tr { border-top: 1px solid var(--rule); }
tbody th { min-width: 7rem; font-weight: normal; overflow-wrap: anywhere; }
.number { text-align: right; white-space: nowrap; }
.notes { min-width: 12rem; font-size: 0.85rem; overflow-wrap: anywhere; }
.notes, small, tfoot { color: var(--soft); }
small { font-weight: normal; }
strong { color: var(--fault); }
pre { margin: 0; padding: 0.75rem; font-size: 0.8rem; }
</style>
<h1>Grades</h1>
)";

std::string link_to_student(const std::vector<StudentGrades>& class_grades, size_t index) {
  return fmt::format(R"(<a href="#student-{}"><bdi>{}</bdi></a>)", index + 1,
                     xml_escaped(class_grades[index].student));
}

std::string score_cell(const std::optional<double>& score) {
  return fmt::format(R"(<td class="number">{})", score ? fmt::to_string(*score) : "<strong>review</strong>");
}

std::string median_cell(std::vector<double> scores) {
  if (scores.empty()) return "<td>";
  std::ranges::sort(scores);
  return score_cell(rounded((scores[scores.size() / 2] + scores[(scores.size() - 1) / 2]) / 2));
}

std::string card_with_table(const std::string& rows) {
  return "<div class=\"card\" tabindex=\"0\"><table>\n" + rows + "</table></div>\n";
}

std::string scores_section(const std::vector<StudentGrades>& class_grades) {
  const StudentGrades& first = class_grades.front();
  std::string rows =
      fmt::format(R"(<thead><tr><th>Student<th class="number">Total<br><small>of {}</small>)", first.most());
  for (const Grade& grade : first.grades) {
    const Lesson& lesson = grade.weights.lesson;
    rows += fmt::format(R"(<th class="number" title="{}">{}<br><small>of {}</small>)",
                        xml_escaped(label_of(lesson)), xml_escaped(lesson.number()),
                        rounded(grade.weights.total()));
  }
  rows += "<th>Notes\n<tbody>\n";

  std::vector<std::vector<double>> columns(1 + first.grades.size());
  for (size_t index = 0; index < class_grades.size(); ++index) {
    const StudentGrades& graded = class_grades[index];
    rows += "<tr><th>" + link_to_student(class_grades, index);
    for (size_t column = 0; column < columns.size(); ++column) {
      const std::optional<double> score = column == 0 ? graded.total() : graded.grades[column - 1].score();
      const bool is_absent = column == 0 ? graded.is_absent() : graded.grades[column - 1].is_missing();
      if (score && !is_absent) columns[column].push_back(*score);
      rows += score_cell(score);
    }
    rows += R"(<td class="notes">)";
    for (const std::string& note : notes_on(graded)) rows += fmt::format("<div>{}</div>", xml_escaped(note));
    rows += '\n';
  }
  rows += "<tfoot><tr><th>Median";
  for (const std::vector<double>& scores : columns) rows += median_cell(scores);
  return "<h2 id=\"scores\">Scores</h2>\n" +
         card_with_table(rows + "<td class=\"notes\">Of those who handed in and have a score\n");
}

std::string findings_section(const std::vector<StudentGrades>& class_grades) {
  std::map<std::pair<std::string, std::string>, std::set<size_t>> students;  // By lesson and kind.
  for (size_t index = 0; index < class_grades.size(); ++index) {
    for (const Grade& grade : class_grades[index].grades) {
      for (const Fault& fault : grade.result.faults)
        students[{grade.weights.lesson.number(), fault.kind}].insert(index);
    }
  }
  const std::string heading = "<h2 id=\"findings\">The commonest findings</h2>\n";
  if (students.empty()) return heading + "<p>There are none.\n";

  std::multimap<size_t, std::string, std::greater<>> commonest_first;
  for (const auto& [finding, who] : students) {
    constexpr size_t most_examples = 3;
    std::vector<std::string> examples;
    for (const size_t index : who) {
      if (examples.size() < most_examples) examples.push_back(link_to_student(class_grades, index));
    }
    commonest_first.emplace(who.size(),
                            fmt::format("<tr><th>{}<td>{}<td class=\"number\">{}<td class=\"notes\">{}\n",
                                        xml_escaped(finding.second), xml_escaped(finding.first), who.size(),
                                        fmt::join(examples, "; ")));
  }
  std::string rows =
      "<thead><tr><th>Finding<th>Lesson<th class=\"number\">Students<th>For example\n<tbody>\n";
  for (const auto& [count, row] : commonest_first) rows += row;
  return heading + card_with_table(rows);
}

std::string equal_kernels_section(const std::vector<StudentGrades>& class_grades) {
  std::string items;
  for (size_t lesson = 0; lesson < class_grades.front().grades.size(); ++lesson) {
    for (size_t index = 0; index < class_grades.size(); ++index) {
      const Grade& grade = class_grades[index].grades[lesson];
      for (const std::string& note : grade.equal_kernels) {
        items += fmt::format("<li>{}, lesson {}: {}\n", link_to_student(class_grades, index),
                             xml_escaped(grade.weights.lesson.number()), xml_escaped(note));
      }
    }
  }
  const std::string heading = "<h2 id=\"equal\">Equal kernels</h2>\n";
  if (items.empty()) return heading + "<p>There are none. Short kernels are not compared.\n";
  return heading +
         "<p>These compile to the same instructions, whatever their names and comments. That costs no points "
         "and proves nothing: two who follow the same hints can write the same kernel. Students do not see "
         "these notes.\n<ul>\n" +
         items + "</ul>\n";
}

std::string feedback_section(const std::vector<StudentGrades>& class_grades) {
  std::string html = "<h2 id=\"feedback\">Feedback</h2>\n";
  for (size_t index = 0; index < class_grades.size(); ++index) {
    html += fmt::format(
        "<h3 id=\"student-{}\"><bdi>{}</bdi> <a href=\"#scores\">to the scores</a></h3>\n"
        "<pre class=\"card\" tabindex=\"0\">{}</pre>\n",
        index + 1, xml_escaped(class_grades[index].student), xml_escaped(feedback_for(class_grades[index])));
  }
  return html;
}

}  // namespace

std::string class_page(const std::vector<StudentGrades>& class_grades) {
  const auto undecided =
      std::ranges::count_if(class_grades, [](const StudentGrades& one) { return !one.total(); });
  return class_page_head +
         fmt::format("<p>{}, with {} each.{} This page holds everyone's grades, so it is not for students.\n",
                     report::counted(class_grades.size(), "student"),
                     report::counted(class_grades.front().grades.size(), "lesson"),
                     undecided > 0 ? fmt::format(" <strong>{} to review.</strong>", undecided) : "") +
         R"(<nav><a href="#scores">Scores</a> <a href="#findings">Findings</a> <a href="#equal">Equal kernels</a> )"
         "<a href=\"#feedback\">Feedback</a></nav>\n" +
         scores_section(class_grades) + findings_section(class_grades) + equal_kernels_section(class_grades) +
         feedback_section(class_grades);
}

}  // namespace warpschool
