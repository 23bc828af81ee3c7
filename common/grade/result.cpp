/// @file
/// Results to and from JSON.
#include "grade/result.hpp"

#include <algorithm>
#include <array>

#include "report/lenient.hpp"

namespace warpschool {
namespace {

constexpr auto status_names = std::to_array({"failed", "passed", "not-started", "missing", "stopped",
                                             "ambiguous", "unreadable", "unsupported", "interrupted"});

nlohmann::json cases_json(const std::vector<Item>& cases) {
  nlohmann::json json = nlohmann::json::array();
  for (const Item& item : cases) json.push_back({{"name", item.name}, {"passed", item.passed}});
  return json;
}

nlohmann::json marks_json(const std::vector<Item>& marks) {
  nlohmann::json json = nlohmann::json::array();
  for (const Item& item : marks)
    json.push_back(
        {{"name", item.name}, {"earned", item.passed}, {"measured", item.detail}, {"early", item.is_early}});
  return json;
}

std::vector<Item> cases_from(const nlohmann::json& json) {
  std::vector<Item> cases;
  for (const auto& item : json) cases.push_back({item.at("name"), item.at("passed")});
  return cases;
}

std::vector<Item> marks_from(const nlohmann::json& json) {
  std::vector<Item> marks;
  for (const auto& item : json)
    marks.push_back({item.at("name"), item.at("earned"), item.at("measured"), item.value("early", false)});
  return marks;
}

}  // namespace

const char* name_of(Status status) { return status_names.at(static_cast<size_t>(status)); }

double share_passed(const std::vector<Item>& cases) {
  if (cases.empty()) return 0;
  return static_cast<double>(std::ranges::count_if(cases, &Item::passed)) / static_cast<double>(cases.size());
}

bool accounts_for_cases(const Result& result) {
  if (result.status == Status::passed && !std::ranges::all_of(result.cases, &Item::passed)) return false;
  return !result.cases.empty() || (result.status != Status::passed && result.status != Status::failed);
}

bool has_forgivable_fault(const Result& result) {
  return std::ranges::any_of(result.faults, [](const Fault& fault) {
    const std::optional<report::Kind> kind = report::kind_named(fault.kind);
    return kind && report::is_forgivable(*kind);
  });
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompiledKernel, name, fingerprint)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fault, kind, text)

void to_json(nlohmann::json& json, const Result& result) {
  json = {
      {"status", name_of(result.status)},  {"remark", result.remark},   {"cases", cases_json(result.cases)},
      {"marks", marks_json(result.marks)}, {"headers", result.headers}, {"libraries", result.libraries},
      {"kernels", result.kernels},         {"findings", result.faults}, {"warnings", result.warnings}};
  if (!result.lenient_cases.empty())
    json["lenient"] = {{"cases", cases_json(result.lenient_cases)},
                       {"marks", marks_json(result.lenient_marks)}};
}

void from_json(const nlohmann::json& json, Result& result) {
  const auto* name = std::ranges::find(status_names, json.at("status").get<std::string>());
  result = {name == status_names.end() ? Status::failed : static_cast<Status>(name - status_names.begin()),
            json.at("remark")};
  result.cases = cases_from(json.at("cases"));
  result.marks = marks_from(json.at("marks"));
  json.at("findings").get_to(result.faults);
  result.warnings = json.value("warnings", result.warnings);
  result.headers = json.value("headers", result.headers);
  result.libraries = json.value("libraries", result.libraries);
  result.kernels = json.value("kernels", result.kernels);
  if (!json.contains("lenient")) return;
  result.lenient_cases = cases_from(json["lenient"].at("cases"));
  result.lenient_marks = marks_from(json["lenient"].at("marks"));
}

}  // namespace warpschool
