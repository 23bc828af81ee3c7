/// @file
/// Results to and from JSON.
#include "grade/result.hpp"

#include <algorithm>
#include <array>

namespace warpschool {
namespace {

constexpr auto status_names = std::to_array({"failed", "passed", "not-started", "missing", "stopped",
                                             "ambiguous", "unreadable", "unsupported", "interrupted"});

}  // namespace

const char* name_of(Status status) { return status_names.at(static_cast<size_t>(status)); }

bool accounts_for_cases(const Result& result) {
  if (result.status == Status::passed && !std::ranges::all_of(result.cases, &Item::passed)) return false;
  return !result.cases.empty() || (result.status != Status::passed && result.status != Status::failed);
}

void to_json(nlohmann::json& json, const Result& result) {
  json = {{"status", name_of(result.status)}, {"remark", result.remark}};
  json["cases"] = json["marks"] = json["findings"] = json["warnings"] = nlohmann::json::array();
  for (const Item& item : result.cases)
    json["cases"].push_back({{"name", item.name}, {"passed", item.passed}});
  for (const Item& item : result.marks)
    json["marks"].push_back(
        {{"name", item.name}, {"earned", item.passed}, {"measured", item.detail}, {"early", item.is_early}});
  for (const Fault& fault : result.faults)
    json["findings"].push_back({{"kind", fault.kind}, {"text", fault.text}});
  for (const Fault& warning : result.warnings)
    json["warnings"].push_back({{"kind", warning.kind}, {"text", warning.text}});
}

void from_json(const nlohmann::json& json, Result& result) {
  const auto* name = std::ranges::find(status_names, json.at("status").get<std::string>());
  result = {name == status_names.end() ? Status::failed : static_cast<Status>(name - status_names.begin()),
            json.at("remark")};
  for (const auto& item : json.at("cases")) result.cases.push_back({item.at("name"), item.at("passed")});
  for (const auto& item : json.at("marks"))
    result.marks.push_back(
        {item.at("name"), item.at("earned"), item.at("measured"), item.value("early", false)});
  for (const auto& fault : json.at("findings")) result.faults.push_back({fault.at("kind"), fault.at("text")});
  for (const auto& warning : json.value("warnings", nlohmann::json::array()))
    result.warnings.push_back({warning.at("kind"), warning.at("text")});
}

}  // namespace warpschool
