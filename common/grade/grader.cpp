/// @file
/// Nothing that comes out of the sandbox is believed, but for outputs that a second process finds right.
#include "grade/grader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "check/machine_failure.hpp"
#include "grade/hidden_cases.hpp"
#include "grade/sandboxed_run.hpp"
#include "report/text.hpp"
#include "support/files.hpp"
#include "support/places.hpp"
#include "support/process_tree.hpp"
#include "support/strings.hpp"

namespace warpschool {
namespace {

using Clock = std::chrono::steady_clock;

/// Puts the submitted file in a folder under the lesson's own name, beside two empty output files.
WorkFolder make_work_folder(const fs::path& scratch, const Lesson& lesson, const SubmittedFile& submitted,
                            bool for_another_user) {
  WorkFolder work{fs::canonical(scratch) / "work"};
  fs::create_directory(work.folder);
  for (const auto& [name, text] : submitted.headers) {
    fs::create_directories((work.folder / name).parent_path());
    replace_file(work.folder / name, text);
  }
  replace_file(work.folder / (lesson.name() + ".cu"), submitted.text);
  for (const char* output_file : {debug_outputs, optimised_outputs})
    replace_file(work.output_files.emplace_back(work.folder / output_file), "");
  if (for_another_user) {
    for (const fs::path& folder : {scratch, work.folder}) fs::permissions(folder, fs::perms{0755});
    for (const fs::path& entry : fs::recursive_directory_iterator(work.folder))
      fs::permissions(entry, fs::is_directory(entry) ? fs::perms{0755} : fs::perms{0666});
  }
  return work;
}

/// Ends a sandboxed run that passes a limit, and remembers which.
class LimitMonitor {
 public:
  explicit LimitMonitor(const Limits& limits) : limits_(limits) {}

  bool must_end(pid_t process) {
    if (Clock::now() < next_look_) return false;
    next_look_ = Clock::now() + std::chrono::milliseconds(100);
    const Usage usage = usage_of_process_tree(process);
    if (usage.threads >= limits_.processes) {
      reason = fmt::format("it started {} processes or threads, which is the limit", limits_.processes);
    } else if (usage.bytes >> 20 > limits_.megabytes) {
      reason = fmt::format("it took more than {} MB of memory", limits_.megabytes);
    } else if (has_overfilled_sandbox(process)) {
      reason = full_sandbox_remark;
    } else if (Clock::now() - start_ > std::chrono::seconds(limits_.seconds)) {
      reason = fmt::format("it took more than {} seconds", limits_.seconds);
    }
    return !reason.empty();
  }

  std::string reason;

 private:
  Limits limits_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_look_ = start_;
};

/// The remark on a sandboxed run that died without a word.
constexpr const char* killed_remark = "the process that was examining it was killed";

/// What the sandboxed run says of itself, if it lived to say it.
Result claims_in(const Outcome& outcome) {
  try {
    Result result = nlohmann::json::parse(outcome.output);
    if (result.status == Status::passed) result.status = Status::failed;
    return result;
  } catch (const nlohmann::json::exception&) {
    const std::string reason = on_one_line(cut_short(outcome.output));
    return {Status::interrupted, reason.empty() ? killed_remark : reason};
  }
}

report::Journal compare_outputs(const Lesson& lesson, uint64_t seed, const WorkFolder& work) {
  const ScratchFolder scratch;
  const fs::path journal = scratch.path() / "journal";
  const Outcome outcome = run({.words = {runner_of(lesson, Backend::sim), "compare", std::to_string(seed),
                                         work.output_files[0], work.output_files[1]},
                               .environment = {{report::journal_variable, journal}}});
  report::Journal comparison = report::read_journal(journal);
  require_intact_run(outcome, comparison, UINT64_MAX);
  if (!outcome.succeeded() || !comparison.finished || comparison.cases.empty()) {
    throw MachineFailure(fmt::format("the process that compares the outputs did not finish: {}",
                                     on_one_line(cut_short(outcome.output))));
  }
  // The other cases judge the technique. A few special ones may well need no kernel.
  if (lesson.is_hidden_part()) comparison.findings.clear();
  return comparison;
}

/// Sets the cases and the status by the comparison, whatever the sandboxed run claimed.
void apply(const report::Journal& comparison, Result& result) {
  const bool has_technique = comparison.findings.empty();
  result.cases.clear();
  for (const report::CaseResult& one : comparison.cases)
    result.cases.push_back({one.name, one.passed && has_technique});
  if (!has_technique) {
    const report::Finding& finding = comparison.findings.front();
    if (result.faults.empty()) result.remark = finding.title;
    result.faults.push_back({std::string(name_of(finding.kind)), to_text(finding, false)});
  }
  if (std::ranges::all_of(result.cases, &Item::passed) && result.faults.empty()) {
    result.status = Status::passed;
    return;
  }
  // Their outputs are too large to hand over. A fault can be believed, since no answer gains by claiming one.
  if (std::ranges::all_of(result.cases, &Item::passed)) result.cases.push_back({"the largest cases", false});
  if (result.faults.empty())
    result.remark = "the tests' process reported a pass, but its outputs are not right";
}

/// Whether a lenient run could raise the score of an answer that has failed. No number of points decides it,
/// so that a stored result outlives a change of those.
bool may_gain_by_lenient_run(const Weights& weights, const Result& result) {
  if (result.status != Status::failed) return false;
  if (weights.deduction && has_forgivable_fault(result)) return true;
  return !weights.required_marks.empty() && share_passed(result.cases) > 0;
}

}  // namespace

Result Grader::examine_once(const Lesson& lesson, const SubmittedFile& submitted, Rigour rigour) const {
  const ScratchFolder scratch;
  try {
    require_disk_space(scratch.path());
    const WorkFolder work = make_work_folder(scratch.path(), lesson, submitted, !isolation.user.empty());
    LimitMonitor monitor(limits);
    Job job{.words = isolating_words(isolation, lesson, work),
            .must_end = [&](pid_t process) { return monitor.must_end(process); }};
    job.words.insert(
        job.words.end(),
        {fs::canonical(programs_folder() / "bin/warpschool"), "run-sandboxed", lesson.name(), "--seed",
         std::to_string(seed), "--megabytes", std::to_string(limits.megabytes), "--processes",
         std::to_string(limits.processes), "--card", std::string(lesson.card().name)});
    if (rigour == Rigour::lenient) job.words.emplace_back("--lenient");
    const Outcome outcome = run(job);
    if (!monitor.reason.empty()) return {Status::stopped, monitor.reason};

    Result result = claims_in(outcome);
    if (result.status == Status::failed) apply(compare_outputs(lesson, seed, work), result);
    return result;
  } catch (const MachineFailure& failure) {
    return {Status::interrupted, failure.cause()};
  }
}

Result Grader::grade(const Weights& weights, const SubmittedFile& submitted) const {
  Result result = examine(weights.lesson, submitted, Rigour::strict);
  if (!may_gain_by_lenient_run(weights, result)) return result;
  Result lenient = examine(weights.lesson, submitted, Rigour::lenient);
  if (lenient.status == Status::interrupted) return lenient;
  if (lenient.status == Status::stopped)
    result.remark += "; its lenient run was stopped, since " + lenient.remark;
  result.lenient_cases = std::move(lenient.cases);
  result.lenient_marks = std::move(lenient.marks);
  return result;
}

Result Grader::examine(const Lesson& lesson, const SubmittedFile& submitted, Rigour rigour) const {
  Result result = examine_part(lesson, submitted, rigour);
  if (lesson.has_hidden_cases() && deserves_hidden_cases(result))
    result = with_hidden_cases(std::move(result), examine_part(lesson.hidden_part(), submitted, rigour));
  if (result.status != Status::passed && rigour == Rigour::strict) result.marks.clear();
  return result;
}

Result Grader::examine_part(const Lesson& lesson, const SubmittedFile& submitted, Rigour rigour) const {
  Result first = examine_once(lesson, submitted, rigour);
  if (first.status != Status::interrupted) return first;
  test_setup(lesson);
  Result second = examine_once(lesson, submitted, rigour);
  if (second.status != Status::interrupted) throw MachineFailure(first.remark);
  // That process is small and mostly asleep, so no shortage would pick on it twice and spare the stub's.
  if (first.remark == killed_remark && second.remark == killed_remark)
    return {Status::stopped, "it ended the process that was examining it"};
  return second;
}

void Grader::test_setup(const Lesson& lesson) const {
  std::string trouble;
  try {
    const Result result = examine_once(lesson, {.text = read_file(lesson.stub())}, Rigour::strict);
    const bool has_broken = std::ranges::any_of(result.faults, [](const Fault& fault) {
      const std::optional<report::Kind> kind = report::kind_named(fault.kind);
      return kind && fails_to_run(*kind);
    });
    if (!result.cases.empty() && !has_broken) return;
    trouble = result.faults.empty() ? result.remark : on_one_line(result.faults.front().text);
  } catch (const Error& error) {
    trouble = error.what();
  }
  const bool is_about_sandbox = contains(trouble, "bwrap") || contains(trouble, "bubblewrap");
  if (!is_about_sandbox)
    throw Error(fmt::format("Grading cannot go on, because even the stub of {} cannot be run: {}.",
                            lesson.name(), trouble));
  throw Error(fmt::format("The sandbox cannot start, so grading cannot go on: {}. {}", trouble,
                          advice_on_sandbox(trouble)));
}

}  // namespace warpschool
