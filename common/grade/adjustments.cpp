/// @file
/// Reads and applies them. They live in the configuration, so every run applies them anew.
#include "grade/adjustments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "grade/name_list.hpp"
#include "grade/score.hpp"
#include "grade/strict_json.hpp"
#include "report/text.hpp"
#include "support/terminal.hpp"

namespace warpschool {
namespace {

double percent_in(const nlohmann::json& value, std::string_view name) {
  if (value.is_number() && value >= 0 && value <= 100) return value;
  throw Error(fmt::format(R"("{}" must be a number from 0 to 100, not {}.)", name, value.dump()));
}

/// The last second of the minute that the text names.
std::chrono::sys_seconds deadline_in(const nlohmann::json& value) {
  constexpr const char* form = "%Y-%m-%d %H:%M";
  const std::string text = value.is_string() ? value.get<std::string>() : "";
  std::tm parts{};
  const bool is_read = strptime(text.c_str(), form, &parts) != nullptr;
  const std::time_t start = timegm(&parts);  // This turns February 30 into a day of March.
  std::array<char, 32> again{};
  std::strftime(again.data(), again.size(), form, &parts);
  if (!is_read || text != again.data() || parts.tm_year < 100)
    throw Error(
        fmt::format(R"("due" must be a day and a time such as "2027-03-05 23:59", not {}.)", value.dump()));
  return std::chrono::sys_seconds(std::chrono::seconds(start + 59));
}

LatePolicy late_policy_in(const nlohmann::json& entry) {
  require_keys_among(entry, "\"late\"", {"percent_per_day", "most_percent", "due"});
  if (!entry.contains("percent_per_day")) throw Error(R"("late" needs "percent_per_day".)");
  LatePolicy policy{percent_in(entry["percent_per_day"], "percent_per_day")};
  if (entry.contains("most_percent")) policy.most_percent = percent_in(entry["most_percent"], "most_percent");
  if (entry.contains("due")) policy.due = deadline_in(entry["due"]);
  return policy;
}

Override override_in(const nlohmann::json& entry, const std::string& student,
                     const std::vector<Weights>& lessons) {
  const std::string owner = fmt::format(R"(the override for "{}")", student);
  require_keys_among(entry, fmt::format(R"(The override for "{}")", student),
                     {"lessons", "total", "days_late", "why"});
  Override result;
  const nlohmann::json scores = entry.value("lessons", nlohmann::json::object());
  if (!scores.is_object())
    throw Error(fmt::format(R"("lessons" in {} must be an object, in braces.)", owner));
  for (const auto& [key, score] : scores.items()) {
    const Lesson lesson = find_lesson(key);
    const auto graded =
        std::ranges::find_if(lessons, [&](const Weights& one) { return one.lesson.name() == lesson.name(); });
    if (graded == lessons.end())
      throw Error(fmt::format("Lesson {} is in {}, but is not graded.", lesson.number(), owner));
    if (!result.scores.emplace(lesson.name(), rounded(points_in(score, owner, rounded(graded->total()))))
             .second)
      throw Error(fmt::format("Lesson {} is twice in {}.", lesson.number(), owner));
  }

  double most = 0;
  for (const Weights& weights : lessons) most += rounded(weights.total());
  if (entry.contains("total")) result.total = rounded(points_in(entry["total"], owner, rounded(most)));
  if (entry.contains("days_late")) result.days_late = whole_number(entry["days_late"], "days_late", 0, 1000);
  const nlohmann::json reason = entry.value("why", nlohmann::json(""));
  if (!reason.is_string()) throw Error(fmt::format(R"("why" in {} must be text, in quotes.)", owner));
  result.reason = reason;
  return result;
}

/// Nothing if the download and the policy together do not tell.
std::optional<uint64_t> days_late_of(const StudentGrades& graded, const LatePolicy& policy) {
  const auto days_in = [](std::chrono::seconds delay) {
    return std::max<int64_t>(0, std::chrono::ceil<std::chrono::days>(delay).count());
  };
  if (graded.late_by) return days_in(*graded.late_by);
  if (graded.handed_in && policy.due) return days_in(*graded.handed_in - *policy.due);
  if (!graded.is_late.value_or(true)) return 0;
  return std::nullopt;
}

/// Says whose days are only assumed, since their totals look as certain as any other.
void warn_of_unknown_lateness(const std::vector<const StudentGrades*>& students, const LatePolicy& policy) {
  std::map<std::string, std::vector<std::string>> by_cause;
  for (const StudentGrades* one : students) {
    if (days_late_of(*one, policy)) continue;
    const char* cause = one->handed_in ? R"(count as on time, since "late" has no "due")"
                        : one->is_late
                            ? "count as 1 day late, since the download does not say how late they were"
                            : "count as on time, since neither the download nor a roster says who was late";
    by_cause[cause].push_back(one->student);
  }
  for (const auto& [cause, names] : by_cause) {
    warn(report::printable(fmt::format(R"(These {}: {}. An override can give their "days_late".)", cause,
                                       first_few(names, "; "))));
  }
}

StudentGrades& student_named(const std::string& name, std::vector<StudentGrades>& class_grades) {
  const auto is_meant = [&](const StudentGrades& one) {
    return one.student == name || (!one.id.empty() && one.id == name);
  };
  const auto count = std::ranges::count_if(class_grades, is_meant);
  if (count == 1) return *std::ranges::find_if(class_grades, is_meant);
  std::string known;
  for (const StudentGrades& one : class_grades) {
    if (count == 0 || is_meant(one))
      known += "\n  " + one.student + (one.id.empty() ? "" : ", with ID " + one.id);
  }
  throw Error(report::printable(
      fmt::format("The configuration has an override for \"{}\", but {} that name or ID. "
                  "No grades were written, and the next run examines nothing again. There are:{}",
                  name, count == 0 ? "no student has" : "several students have", known)));
}

}  // namespace

Adjustments adjustments_in(const nlohmann::json& document, const std::vector<Weights>& lessons) {
  Adjustments adjustments;
  if (document.contains("late")) adjustments.late = late_policy_in(document["late"]);
  const nlohmann::json overrides = document.value("overrides", nlohmann::json::object());
  if (!overrides.is_object())
    throw Error(R"("overrides" must be an object, with a student's name or ID as each key.)");
  for (const auto& [student, entry] : overrides.items())
    adjustments.overrides[student] = override_in(entry, student, lessons);
  return adjustments;
}

void adjust(std::vector<StudentGrades>& class_grades, const Adjustments& adjustments) {
  const LatePolicy policy = adjustments.late.value_or(LatePolicy());
  std::vector<const StudentGrades*> by_download;  // Those whose days no override gives.
  for (StudentGrades& graded : class_grades) {
    graded.days_late = days_late_of(graded, policy).value_or(graded.is_late.value_or(false) ? 1 : 0);
    by_download.push_back(&graded);
  }

  std::map<const StudentGrades*, std::string> overridden;
  for (const auto& [name, entry] : adjustments.overrides) {
    StudentGrades& graded = student_named(name, class_grades);
    if (const auto [earlier, is_new] = overridden.emplace(&graded, name); !is_new)
      throw Error(fmt::format(R"(The overrides for "{}" and "{}" are for one student. Make them one.)",
                              earlier->second, name));
    for (Grade& grade : graded.grades) {
      if (const auto score = entry.scores.find(grade.weights.lesson.name()); score != entry.scores.end())
        grade.set_by_hand = score->second;
    }
    graded.set_by_hand = entry.total;
    graded.reason = entry.reason;
    graded.days_late = entry.days_late.value_or(graded.days_late);
    if (entry.days_late) std::erase(by_download, &graded);
  }

  for (StudentGrades& graded : class_grades)
    graded.percent_off =
        std::min(policy.most_percent, policy.percent_per_day * static_cast<double>(graded.days_late));
  if (!adjustments.late) return;
  std::erase_if(by_download, [](const StudentGrades* one) { return one->set_by_hand || one->is_absent(); });
  warn_of_unknown_lateness(by_download, policy);
}

}  // namespace warpschool
