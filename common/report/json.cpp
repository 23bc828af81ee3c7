/// @file
/// Findings and launches to and from JSON.
#include "report/json.hpp"

namespace warpschool::report {
namespace {

using Json = nlohmann::json;

Json json_of(const Location& where) {
  return {{"file", where.file.empty() ? Json() : Json(where.file)},
          {"line", where.line == 0 ? Json() : Json(where.line)}};
}

Location location_in(const Json& json) {
  Location where;
  if (!json.at("file").is_null()) json.at("file").get_to(where.file);
  if (!json.at("line").is_null()) json.at("line").get_to(where.line);
  return where;
}

}  // namespace

void to_json(Json& json, const Finding& finding) {
  json = json_of(finding.location());
  json["kind"] = name_of(finding.kind);
  json["message"] = finding.message();
  json["title"] = finding.title;
  json["advice"] = finding.advice;
  json["case"] = finding.test_case;
  json["notes"] = Json::array();
  for (const Note& note : finding.notes) {
    json["notes"].emplace_back(json_of(note.where))["text"] = note.text;
  }
}

void from_json(const Json& json, Finding& finding) {
  finding.kind = kind_named(json.at("kind").get<std::string>()).value();
  json.at("title").get_to(finding.title);
  json.at("advice").get_to(finding.advice);
  json.at("case").get_to(finding.test_case);
  finding.notes.clear();
  for (const Json& note : json.at("notes")) finding.notes.push_back({location_in(note), note.at("text")});
}

void to_json(Json& json, const Launch& launch) {
  json = {{"kernel", launch.kernel}, {"counters", launch.counters}};
}

void from_json(const Json& json, Launch& launch) {
  json.at("kernel").get_to(launch.kernel);
  json.at("counters").get_to(launch.counters);
}

std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace warpschool::report
