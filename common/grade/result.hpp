/// @file
/// What came of one student's answer to one lesson, before any points are given.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace warpschool {

/// How an answer ended up. docs/instructors.md explains each.
enum class Status {
  failed,
  passed,
  not_started,
  missing,
  stopped,
  ambiguous,
  unreadable,
  unsupported,
  interrupted
};

/// Whether the answer could not be judged through no known fault of the student's, and so has no score.
inline bool needs_review(Status status) { return status >= Status::ambiguous; }

/// A case or an efficiency mark.
struct Item {
  std::string name;       ///< Such as "n = 255" or "coalesced".
  bool passed = false;    ///< Whether it was passed or earned.
  std::string detail;     ///< For a mark, what was measured.
  bool is_early = false;  ///< For a mark: its goal is met, but a stage before its own is not reached.
};

/// A fault, in words.
struct Fault {
  std::string kind;  ///< Such as "data-race".
  std::string text;  ///< The finding with its source lines.
};

/// The result.
struct Result {
  Status status = Status::failed;  ///< In a word.
  std::string remark;              ///< Unless it passed, why not, on one line.
  std::vector<Item> cases;         ///< All of the lesson's, or none if nothing ran.
  std::vector<Item> marks;         ///< None unless it passed.
  std::vector<Fault> faults;       ///< The first few that differ.
  std::vector<Fault> warnings;     ///< The simulator's first few. They cost no points.
};

/// Whether a result that says that the answer ran accounts for its cases: it has some, and it is a pass only
/// if they all are.
bool accounts_for_cases(const Result& result);

/// The status as files spell it, such as "not-started".
const char* name_of(Status status);

/// Writes a result; nlohmann/json finds this by its name.
void to_json(nlohmann::json& json, const Result& result);
/// Reads what to_json() wrote.
void from_json(const nlohmann::json& json, Result& result);

}  // namespace warpschool
