/// @file
/// Judges an answer: which builds run where, in which order, and which finding is the one to show.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "check/submission.hpp"
#include "check/trial.hpp"

namespace warpschool {

/// How to check.
struct Plan {
  std::optional<Backend> backend;  ///< Only this one. By default the simulator, then a GPU if there is one.
  uint64_t seed = 4711;            ///< For the data and the order of blocks. A verdict can thus be repeated.
  bool sanitize = false;           ///< Whether to go on to compute-sanitizer.
};

/// All that a check showed.
struct Verdict {
  Submission submission;       ///< What was checked.
  std::vector<Trial> trials;   ///< One for each back end that was reached, and so at least one.
  bool sanitized = false;      ///< Whether compute-sanitizer ran too.
  bool is_first_pass = false;  ///< Whether it passed, and the student's copy never had before.
  std::string gpu_limit;       ///< Why this machine's GPU could not run the answer, as a clause; or empty.

  /// The trial to tell of: the last one that has a finding, or else the first.
  [[nodiscard]] const Trial& decisive() const;
  /// The one finding, if there is any.
  [[nodiscard]] const std::optional<report::Finding>& finding() const { return decisive().finding; }
  /// The simulator's warnings, from all of its runs.
  [[nodiscard]] const std::vector<report::Finding>& sim_warnings() const {
    return trials.front().sim_warnings;
  }
  /// The cases that a pass does not cover. There are none after a GPU, which runs them all.
  [[nodiscard]] const std::vector<report::NotRun>& not_run() const { return trials.back().not_run; }
  /// The simulator's counts, if the answer passed there.
  [[nodiscard]] const std::optional<report::Profile>& profile() const { return trials.front().profile; }
};

/// Hears of a trial that has passed on the simulator so far, before its largest cases run.
using EarlyWord = std::function<void(const Trial&)>;

/// Runs the lesson's tests, and remembers the result if the file is the student's copy.
/// @throws Error if the file cannot be read, or the plan asks for a GPU or a sanitizer that is not there, or
///         for a GPU that cannot run the answer.
Verdict check(const Submission& submission, const Plan& plan, const EarlyWord& before_largest = {});

/// Checks on the simulator alone, without the largest cases, and remembers nothing. The verdict has either a
/// profile or a finding.
Verdict check_for_profile(const Submission& submission);

/// Runs the answer on the simulator with the student's own NAME=VALUE words.
Verdict try_values(const Submission& submission, const std::vector<std::string>& values);

/// As try_values(), with a trace. With no values it runs the tests on the simulator, and the trace is of the
/// case that fails, or else of the lesson's pictured problem.
Verdict trace_answer(const Submission& submission, const std::vector<std::string>& values);

/// Whether code with a finding of this kind did not compile, or did not run to its end. A lesson's stub must
/// do both, since `grade` and `doctor` run it to tell a broken machine from a broken answer.
bool fails_to_run(report::Kind kind);

/// The exit status that goes with a finding, or with none.
int exit_status_for(const std::optional<report::Finding>& finding);

}  // namespace warpschool
