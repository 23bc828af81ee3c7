/// @file
/// Asks the runner how many there are, runs them, and joins their trials.
#include "check/largest_cases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "check/machine_failure.hpp"
#include "support/machine.hpp"
#include "support/workers.hpp"

namespace warpschool {
namespace {

/// About two warp instructions for each of ten million elements, and a second or two of the simulator's time.
constexpr int usual_millions = 24;

/// With less, the test's own arrays might not fit.
constexpr uint64_t least_megabytes = 960;

/// A runner's count is a small number, unless the answer has forged it.
constexpr size_t most_cases = 16;

Trial none_run(const std::string& reason) { return {.not_run = {{"the largest cases", reason}}}; }

}  // namespace

Trial run_largest_cases(const Lesson& lesson, const Build& build, uint64_t seed, size_t at_once,
                        bool is_lenient) {
  if (variable(large_budget_variable) == "0") return none_run(fmt::format("{} is 0", large_budget_variable));
  const uint64_t budget =
      uint64_t{1'000'000} *
      number_in_variable(large_budget_variable, "millions of instructions").value_or(usual_millions);
  const std::string too_little_memory = "the simulator would need more memory than it may take here";
  if (std::min(allowed_megabytes(), available_memory() >> 20) < least_megabytes)
    return none_run(too_little_memory);

  Trial list = run_trial(lesson, build, {Backend::sim, "list-largest"});
  if (list.finding) return list;
  std::vector<Trial> trials(std::min<size_t>(std::strtoull(list.result.c_str(), nullptr, 10), most_cases));
  std::atomic<size_t> a_failure = trials.size();
  run_jobs(trials.size(), at_once, [&](size_t job) {
    // The last case mostly takes longest, so it starts first if there are other cores to leave idle.
    const size_t number = at_once > 1 ? (job + trials.size() - 1) % trials.size() : job;
    if (number > a_failure) return;
    const std::vector arguments{std::to_string(seed), std::to_string(number), std::to_string(budget)};
    Trial& trial = trials[number] = run_trial(
        lesson, build,
        {.backend = Backend::sim, .verb = "largest", .arguments = arguments, .is_lenient = is_lenient});
    // The limit is far below what a GPU has, so to reach it at this size says nothing of the code.
    if (trial.finding && trial.is_out_of_memory) {
      const std::string name = trial.cases.empty() ? "one of the largest cases" : trial.cases.back().name;
      trial = {.not_run = {{name, too_little_memory}}};
    }
    if (trial.finding) a_failure = number;
  });

  Trial all;
  for (const Trial& trial : trials) {
    all.cases.insert(all.cases.end(), trial.cases.begin(), trial.cases.end());
    all.add_warnings_of(trial);
    if (trial.finding) {
      all.finding = trial.finding;
      all.output = trial.output;
      return all;
    }
    all.not_run.insert(all.not_run.end(), trial.not_run.begin(), trial.not_run.end());
  }
  all.not_run.insert(all.not_run.end(), list.not_run.begin(), list.not_run.end());
  return all;
}

}  // namespace warpschool
