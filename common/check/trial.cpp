/// @file
/// Starts a runner, reads its journal, and words the endings that it could not.
#include "check/trial.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

#include "check/machine_failure.hpp"
#include "report/lenient.hpp"
#include "support/files.hpp"
#include "support/machine.hpp"
#include "support/places.hpp"
#include "support/process_tree.hpp"
#include "support/strings.hpp"

namespace warpschool {
namespace {

using report::Finding;
using report::Kind;

/// Seconds for one case. The simulator ends an endless kernel long before, by counting its instructions;
/// this is for a host that waits for ever, and for a real GPU.
double patience_for(const RunRequest& request) {
  const int usual = !request.wrapper.empty() ? 300 : request.backend == Backend::sim ? 60 : 30;
  return number_in_variable("WARPSCHOOL_TIME_LIMIT", "seconds").value_or(usual);
}

Finding out_of_time(double seconds, const std::optional<report::Note>& progress) {
  return {
      .kind = Kind::timeout,
      .title = fmt::format("no result after {} s", seconds),
      .notes = progress ? std::vector{*progress} : std::vector<report::Note>{},
      .advice =
          "Look for a loop whose condition never turns false, or a wait for something that never happens. "
          "If the code is only slow, WARPSCHOOL_TIME_LIMIT gives each case more seconds."};
}

Finding out_of_memory(uint64_t megabytes) {
  return {
      .kind = Kind::crash,
      .title = fmt::format("the code needs more than {} MB of memory", megabytes),
      .advice = fmt::format("Look for an allocation in a loop, or one whose size is wrong. If the code does "
                            "need so much, {} allows more megabytes.",
                            memory_limit_variable)};
}

/// The finding of a runner that ended by itself; or nothing if it did all of its work, and every case passed.
std::optional<Finding> finding_of(const RunRequest& request, const Outcome& outcome,
                                  const report::Journal& journal) {
  require_intact_run(outcome, journal, allowed_megabytes() << 20);
  const std::string output = trimmed(cut_short(outcome.output));
  const bool has_given_up = journal.finished && outcome.status >= exit_no_verdict;
  if (!journal.started && !has_given_up) {
    throw MachineFailure(fmt::format("the lesson's runner ended before it had loaded the code{}{}",
                                     output.empty() ? "" : ": ", output));
  }
  if (!journal.findings.empty()) return journal.findings.front();
  if (has_given_up && journal.memory_limit) return out_of_memory(allowed_megabytes());
  if (has_given_up) throw Refusal(output.empty() ? "The lesson's runner could not start." : output);
  if (!journal.finished || (!outcome.succeeded() && request.wrapper.empty())) return sudden_end(outcome);
  if (!std::ranges::all_of(journal.cases, &report::CaseResult::passed))
    throw MachineFailure("a case has neither a pass nor a finding in the journal");
  return std::nullopt;
}

}  // namespace

Finding sudden_end(const Outcome& outcome) {
  if (outcome.signal == 0) {
    return {.kind = Kind::crash,
            .title = fmt::format("the process exited with status {} before the tests had finished",
                                 outcome.status),
            .advice = "solve() must return, so that its results can be compared. Is there a call of exit()?"};
  }
  const char* advice =
      "Host code did this, not a kernel. Look for a bad pointer or index, and for a device "
      "pointer that the host reads through.";
  if (outcome.signal == SIGKILL || outcome.signal == SIGTERM) advice = "The code sends that signal itself.";
  if (outcome.signal == SIGABRT)
    advice = "A failed assert, an uncaught exception or a damaged heap does this.";
  return {
      .kind = Kind::crash,
      .title = fmt::format("the process died of signal {} ({})", outcome.signal, strsignal(outcome.signal)),
      .advice = advice};
}

Trial run_trial(const Lesson& lesson, const Build& build, const RunRequest& request,
                const std::stop_token& stop) {
  Trial trial{.backend = request.backend, .finding = build.failure, .warnings = build.warnings};
  if (trial.finding || stop.stop_requested()) return trial;

  const fs::path folder = (build.device_code.empty() ? build.product : build.device_code).parent_path();
  // The largest cases of one build run side by side, and each needs a journal of its own.
  const bool is_largest = request.verb == "largest";
  const fs::path journal_file = folder / (is_largest ? "journal_" + request.arguments.at(1) : "journal");
  report::remove_journal(journal_file);
  Job job{.words = request.wrapper,
          .environment = {{report::journal_variable, journal_file},
                          {report::lenient_variable, request.is_lenient ? "1" : "0"}},
          .patience = patience_for(request),
          .progress_file = journal_file,
          .stop = stop};
  if (request.backend == Backend::gpu && edition() != Edition::checkout)
    job.environment["LD_LIBRARY_PATH"] = path_to_cuda_runtime();
  if (request.backend == Backend::sim) job.environment[report::card_variable] = lesson.card().name;
  if (!build.device_code.empty()) job.environment[report::fatbin_variable] = build.device_code;
  if (!build.debug_build.empty()) job.environment[report::debug_build_variable] = build.debug_build;
  job.is_muted =
      request.verb == "record";  // A flood then takes the same time however slowly we would read it.
  if (request.verb == "profile") job.environment[report::counters_variable] = "1";
  // Much of a large case's time goes on page faults, unless malloc asks for huge pages.
  if (is_largest) job.environment["GLIBC_TUNABLES"] = "glibc.malloc.hugetlb=1";
  const fs::path trace_file = folder / "trace";
  if (request.is_traced) job.environment[report::trace_variable] = trace_file;
  job.words.insert(job.words.end(), {runner_of(lesson, request.backend), request.verb, build.product});
  job.words.insert(job.words.end(), request.arguments.begin(), request.arguments.end());
  // This counts the memory that is in use. A limit on allocations would also count the simulated card's,
  // most of which is never touched.
  const uint64_t megabytes = allowed_megabytes();
  bool is_too_large = false;
  if (request.backend == Backend::sim)
    job.must_end = [&](pid_t runner) { return is_too_large = bytes_held_by(runner) >> 20 > megabytes; };
  const Outcome outcome = run(job);
  if (stop.stop_requested()) return trial;

  const report::Journal journal = report::read_journal(journal_file);
  trial.cases = journal.cases;
  trial.sim_warnings = journal.warnings;
  trial.not_run = journal.not_run;
  trial.result = journal.result;
  trial.is_out_of_memory = is_too_large || journal.memory_limit.has_value();
  if (fs::exists(trace_file)) trial.trace = read_file(trace_file);
  trial.timeline = journal.timeline;
  trial.output = cut_short(outcome.output);
  if (!outcome.timed_out && !is_too_large) {
    trial.finding = finding_of(request, outcome, journal);
  } else if (!journal.findings.empty()) {
    trial.finding = journal.findings.front();
  } else if (!journal.started) {
    throw MachineFailure(
        "the lesson's runner passed its limit of time or memory before it had loaded the code");
  } else {
    trial.finding = is_too_large ? out_of_memory(megabytes)
                                 : out_of_time(job.patience, report::read_progress(journal_file));
  }
  if (trial.finding && journal.findings.empty() && !journal.finished && !journal.cases.empty())
    trial.finding->test_case = journal.cases.back().name;
  if (journal.workload && !trial.finding)
    trial.profile = {*journal.workload, journal.launches, journal.transfers, journal.timeline};
  // The simulator runs the PTX, which does not show what ptxas has done.
  if (trial.profile && build.serialized_wgmma)
    for (report::Launch& launch : trial.profile->launches) launch.pipeline.overlapped_functions = 0;
  return trial;
}

void look_for_misreading(Finding& finding, const Lesson& lesson, const Build& build) {
  constexpr std::array symptoms{Kind::wrong_answer, Kind::unwritten_output, Kind::out_of_bounds};
  if (std::ranges::find(symptoms, finding.kind) == symptoms.end()) return;
  const Trial trial = run_trial(lesson, build, {Backend::sim, "misreading"});
  if (!trial.finding && !trial.result.empty()) finding.advice = trial.result;
}

}  // namespace warpschool
