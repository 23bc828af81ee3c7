/// @file
/// Starts the program with the simulator as its CUDA runtime, and follows its journal.
#include "check/program_run.hpp"

#include <fmt/core.h>

#include <csignal>
#include <limits>

#include "check/machine_failure.hpp"
#include "check/source_text.hpp"
#include "check/verdict.hpp"
#include "report/lenient.hpp"
#include "support/interrupt.hpp"
#include "support/machine.hpp"
#include "support/places.hpp"
#include "support/strings.hpp"
#include "support/terminal.hpp"

namespace warpschool {
namespace {

Build build_from(const ProgramWords& program, const fs::path& folder) {
  for (const fs::path& source : program.sources) {
    if (auto finding = unreadable_source(source, read_file(source))) return {.failure = std::move(finding)};
  }
  if (program.refusal) return {.failure = program.refusal};
  const Activity activity("Compiling");
  return build_program(program, folder);
}

}  // namespace

std::map<std::string, std::string> simulator_environment(const Card& card) {
  const std::string libraries = variable("LD_LIBRARY_PATH");
  return {{"LD_LIBRARY_PATH",
           fmt::format("{}/lib{}{}", programs_folder().string(), libraries.empty() ? "" : ":", libraries)},
          {report::card_variable, std::string(card.name)},
          {report::lenient_variable, "0"}};
}

ProgramRun::ProgramRun(ProgramWords program)
    : program_(std::move(program)), build_(build_from(program_, folder_.path())) {
  for (const auto& [where, text, variables] : build_.warnings)
    warn(fmt::format("{}:{}: warning: {}", shown(where.file), where.line, text));
  if (build_.failure) ProgramMonitor(journal_file_).show(journal_.findings.emplace_back(*build_.failure));
}

void ProgramRun::run(const RunSettings& settings) {
  if (!is_built()) return;
  Job job{.words = {build_.product},
          .environment = simulator_environment(*program_.card),
          .attached = true,
          .captures_output = settings.captures_output};
  job.words.insert(job.words.end(), settings.arguments.begin(), settings.arguments.end());
  job.environment[report::journal_variable] = journal_file_;
  job.environment.insert(settings.environment.begin(), settings.environment.end());

  ProgramMonitor monitor(journal_file_);
  job.must_end = [&](pid_t) {
    monitor.poll();
    return false;
  };
  Outcome outcome;
  try {
    outcome = warpschool::run(job);
  } catch (const Interrupted& interrupted) {
    own_status_ = 128 + interrupted.signal;
    journal_ = monitor.finish();
    throw;
  }
  journal_ = monitor.finish();
  require_intact_run(outcome, journal_, std::numeric_limits<uint64_t>::max());

  // A reader that has seen enough, such as `head`, is no fault of the program's.
  if (outcome.signal != 0 && outcome.signal != SIGPIPE && journal_.findings.empty())
    monitor.show(journal_.findings.emplace_back(sudden_end(outcome)));
  output_ = cut_short(outcome.output);
  own_status_ = outcome.signal != 0 ? 128 + outcome.signal : outcome.status;
}

int ProgramRun::status() const {
  return journal_.findings.empty() ? own_status_ : exit_status_for(journal_.findings.front());
}

}  // namespace warpschool
