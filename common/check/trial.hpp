/// @file
/// One run of one build under a lesson's runner.
#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "check/nvcc.hpp"
#include "check/runners.hpp"
#include "report/journal.hpp"
#include "report/profile.hpp"
#include "support/error.hpp"
#include "support/process.hpp"

namespace warpschool {

/// What one run showed.
struct Trial {
  Backend backend = Backend::sim;                 ///< Where it ran.
  std::optional<report::Finding> finding;         ///< The first fault, if there was one.
  std::vector<report::CaseResult> cases;          ///< The cases that began.
  std::vector<report::NotRun> not_run;            ///< Those that were left out or given up.
  std::vector<report::Note> warnings;             ///< The compiler's.
  std::vector<report::Finding> sim_warnings;      ///< The simulator's, each kind once for each line.
  std::string output;                             ///< What the checked code printed, cut short.
  std::string result;                             ///< The runner's JSON document, as for `try`.
  std::optional<report::Profile> profile;         ///< The counts of an answer that passed on the simulator.
  std::optional<report::Finding> why_no_profile;  ///< What stopped the counting of an answer that passed.
  bool is_debug = false;                          ///< Whether it was the simulator's -G build.
  bool is_out_of_memory = false;                  ///< Whether the run met its limit of memory.
  std::string trace;                              ///< The last case's, if the request asked for one.
  report::Timeline timeline;                      ///< Likewise.
  std::string debug_trace;  ///< The -G build's of the same case, if this is the optimised build.

  /// Takes over the simulator's warnings from another run of the same code, without repeating any.
  void add_warnings_of(const Trial& other) {
    for (const report::Finding& warning : other.sim_warnings) report::add_once(sim_warnings, warning);
  }
};

/// What to ask of a runner: `RUNNER VERB LIBRARY ARGUMENTS...`.
struct RunRequest {
  Backend backend;                     ///< Which of the lesson's two runners.
  std::string verb;                    ///< Such as "test", "try" or "profile".
  std::vector<std::string> arguments;  ///< What follows the library.
  std::vector<std::string> wrapper;    ///< A tool to run it under, with its arguments; or nothing.
  bool is_traced = false;              ///< Whether the simulator should write a trace.
  bool is_lenient = false;  ///< Whether to make the run of report/lenient.hpp, which is no verdict.
};

/// A runner would not begin its request, as for a malformed value. The message is the runner's.
class Refusal : public Error {
 public:
  using Error::Error;
};

/// Runs a build. However the process ends, the trial has a finding unless the runner did all of its work.
/// @param lesson Whose runner to use.
/// @param build  The answer. If it failed to build, that is the trial's finding.
/// @param request What to ask.
/// @param stop   Ends the run early; the result then means nothing.
/// @throws Refusal if the runner will not begin, and MachineFailure if the machine kept it from its work.
Trial run_trial(const Lesson& lesson, const Build& build, const RunRequest& request,
                const std::stop_token& stop = {});

/// If the failing build is a right answer to another task with the same signature, such as an online judge's,
/// puts that in place of the finding's advice.
void look_for_misreading(report::Finding& finding, const Lesson& lesson, const Build& build);

/// The finding for a process that died or left early, and recorded nothing itself.
report::Finding sudden_end(const Outcome& outcome);

}  // namespace warpschool
