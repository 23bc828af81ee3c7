/// @file
/// Findings and launches as JSON, in the form that docs/commands.md promises.
#pragma once

#include <nlohmann/json.hpp>

#include "report/finding.hpp"
#include "report/launch.hpp"

namespace warpschool::report {

/// Writes a finding; nlohmann/json finds this by its name.
void to_json(nlohmann::json& json, const Finding& finding);
/// Reads what to_json() wrote.
void from_json(const nlohmann::json& json, Finding& finding);

/// Writes a launch.
void to_json(nlohmann::json& json, const Launch& launch);
/// Reads what to_json() wrote.
void from_json(const nlohmann::json& json, Launch& launch);

/// The document as text. Bytes that are not UTF-8, which a file name may hold, become U+FFFD.
/// @param json   The document.
/// @param indent Spaces for each level, or -1 for one line.
std::string dump(const nlohmann::json& json, int indent = -1);

}  // namespace warpschool::report
