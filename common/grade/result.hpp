/// @file
/// What came of one student's answer to one lesson, before any points are given.
#pragma once

#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <vector>

namespace warpschool {

/// How an answer ended up. docs/grading.md explains each.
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

/// The share of these cases that passed; 0 if there are none.
double share_passed(const std::vector<Item>& cases);

/// A fault, in words.
struct Fault {
  std::string kind;  ///< Such as "data-race".
  std::string text;  ///< The finding with its source lines.
};

/// A compiled kernel, or a function that the compiler has not inlined.
struct CompiledKernel {
  std::string name;         ///< As its author wrote it.
  std::string fingerprint;  ///< Of its instructions. Names, comments and layout make no difference.
};

/// The result.
struct Result {
  Status status = Status::failed;  ///< In a word.
  std::string remark;              ///< Unless it passed, why not, on one line.
  std::vector<Item> cases;         ///< All of the lesson's, or none if nothing ran.
  std::vector<Item> marks;         ///< None unless it passed.
  std::vector<Fault> faults;       ///< The first few that differ.
  std::vector<Fault> warnings;     ///< The simulator's first few. They cost no points.

  std::set<std::string> headers;        ///< Those of the course and the toolkit that the compiler included.
  std::set<std::string> libraries;      ///< Those that it included or was asked to link; see bans.hpp.
  std::vector<CompiledKernel> kernels;  ///< Those that are long enough to tell two authors apart.

  std::vector<Item> lenient_cases;  ///< The cases in a run as in report/lenient.hpp, if one was made.
  std::vector<Item> lenient_marks;  ///< The marks in that run.
};

/// Whether a result that says that the answer ran accounts for its cases: it has some, and it is a pass only
/// if they all are.
bool accounts_for_cases(const Result& result);

/// Whether it has a fault that a lenient run lets pass.
bool has_forgivable_fault(const Result& result);

/// The status as files spell it, such as "not-started".
const char* name_of(Status status);

/// Writes a result; nlohmann/json finds this by its name.
void to_json(nlohmann::json& json, const Result& result);
/// Reads what to_json() wrote.
void from_json(const nlohmann::json& json, Result& result);

}  // namespace warpschool
