/// @file
/// Reads the configuration strictly, since a misspelt key would silently change a class's grades.
#include "grade/rubric.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "course/stages.hpp"
#include "support/files.hpp"
#include "support/strings.hpp"

namespace warpschool {
namespace {

using Json = nlohmann::json;

constexpr double usual_for_cases = 8;
constexpr double usual_for_marks = 2;

/// Parses JSON with comments. The library would let the last of two equal keys win.
Json parse_strictly(const std::string& text) {
  std::vector<std::set<std::string>> keys;
  const auto watch = [&](int /*depth*/, Json::parse_event_t event, Json& value) {
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key && !keys.back().insert(value.get<std::string>()).second)
      throw Error(fmt::format("{} is there twice.", value.dump()));
    return true;
  };
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    throw Error("It is UTF-16. Save it as UTF-8.");
  try {
    return Json::parse(text, watch, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    const std::string message = error.what();
    throw Error(fmt::format("It is not JSON: {}.", message.substr(message.find("] ") + 2)));
  }
}

void require_keys_among(const Json& object, std::string_view name, const std::vector<std::string>& known) {
  if (!object.is_object()) throw Error(fmt::format("{} must be an object, in braces.", name));
  for (const auto& [key, value] : object.items()) {
    if (std::ranges::count(known, key) == 0)
      throw Error(fmt::format("{} has no \"{}\". It takes: {}.", name, key, fmt::join(known, ", ")));
  }
}

uint64_t whole_number(const Json& value, std::string_view name, uint64_t least, uint64_t most) {
  if (value.is_number_unsigned() && value.get<uint64_t>() >= least && value.get<uint64_t>() <= most)
    return value;
  throw Error(
      fmt::format("\"{}\" must be a whole number from {} to {}, not {}.", name, least, most, value.dump()));
}

double points(const Json& value, const Lesson& lesson) {
  if (value.is_number() && value >= 0 && value <= 1'000'000) return value;
  throw Error(fmt::format("Points must be numbers from 0 to 1000000, but lesson {} has {}.", lesson.number(),
                          value.dump()));
}

std::vector<std::string> mark_names_of(const Lesson& lesson) {
  std::vector<std::string> names;
  for (const report::Goal& goal : goals_of(lesson)) names.emplace_back(goal.mark->name);
  return names;
}

Weights weights_in(const Json& entry, const Lesson& lesson) {
  require_keys_among(entry, "Lesson " + lesson.number(), {"cases", "marks"});
  Weights weights{lesson, points(entry.value("cases", Json(usual_for_cases)), lesson)};
  const std::vector<std::string> names = mark_names_of(lesson);
  const Json marks = entry.value("marks", Json(usual_for_marks));
  weights.names_marks = marks.is_object();
  if (marks.is_object()) require_keys_among(marks, "\"marks\" of lesson " + lesson.number(), names);
  for (const std::string& name : names) {
    weights.marks[name] = marks.is_object() ? points(marks.value(name, Json(0)), lesson)
                                            : points(marks, lesson) / static_cast<double>(names.size());
  }
  return weights;
}

Limits limits_in(const Json& entry) {
  require_keys_among(entry, "\"limits\"", {"seconds", "megabytes", "processes"});
  const Limits usual;
  return {whole_number(entry.value("seconds", Json(usual.seconds)), "seconds", 10, 86'400),
          whole_number(entry.value("megabytes", Json(usual.megabytes)), "megabytes", 512, 1 << 20),
          whole_number(entry.value("processes", Json(usual.processes)), "processes", 16, 4096)};
}

Rubric rubric_in(const Json& document) {
  require_keys_among(document, "The file", {"seed", "lessons", "limits"});
  if (!document.contains("seed")) throw Error("It needs a \"seed\": a whole number that you keep secret.");
  const Json lessons = document.value("lessons", Json());
  if (!lessons.is_object() || lessons.empty())
    throw Error(R"(It needs "lessons", such as {"01": {"cases": 8, "marks": 2}}.)");

  std::map<std::string, Weights> by_name;
  for (const auto& [key, entry] : lessons.items()) {
    const Lesson lesson = find_lesson(key);
    if (!by_name.emplace(lesson.name(), weights_in(entry, lesson)).second)
      throw Error(fmt::format("Lesson {} is there twice.", lesson.number()));
  }
  Rubric rubric{.seed = whole_number(document["seed"], "seed", 0, UINT64_MAX),
                .limits = limits_in(document.value("limits", Json::object()))};
  for (const auto& [name, weights] : by_name) rubric.lessons.push_back(weights);
  return rubric;
}

}  // namespace

double Weights::total() const {
  double sum = cases;
  for (const auto& [name, each] : marks) sum += each;
  return sum;
}

Rubric read_rubric(const fs::path& file) {
  const std::string text = read_file(file);
  try {
    return rubric_in(parse_strictly(text));
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", shown(file), error.what()));
  }
}

Rubric default_rubric(const std::vector<Lesson>& lessons) {
  Rubric rubric;
  for (const Lesson& lesson : lessons) rubric.lessons.push_back(weights_in(Json::object(), lesson));
  return rubric;
}

}  // namespace warpschool
