/// @file
/// Starts the lesson's runner again after each failure. Findings are put into words here, inside the sandbox,
/// since they quote whichever file the answer's own debug information names.
#include "grade/sandboxed_run.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>

#include <cstdlib>

#include "check/largest_cases.hpp"
#include "check/machine_failure.hpp"
#include "check/occupancy.hpp"
#include "check/source_text.hpp"
#include "course/stages.hpp"
#include "grade/bans.hpp"
#include "grade/compiled_kernels.hpp"
#include "report/text.hpp"
#include "support/files.hpp"
#include "support/strings.hpp"

namespace warpschool {
namespace {

constexpr size_t most_faults = 3;
// Timeouts and crashes are slow to run. After this many, the larger cases of that build count as failed.
constexpr uint64_t most_sudden_ends = 2;

/// The sandbox has a table of processes of its own, in which only bubblewrap comes before us.
bool is_in_sandbox() { return getpid() <= 2; }

/// Whether the answer has filled the sandbox's /tmp, which nothing else can reach. Our own files must be
/// gone.
bool has_filled_sandbox() {
  const fs::space_info space = fs::space(fs::temp_directory_path());
  return is_in_sandbox() && space.available < space.capacity / 2;
}

void restrain(const Limits& limits) {
  // A little under the limit on all processes together, so that a hog fails in the same case on every run.
  constexpr uint64_t megabytes_for_the_rest = 64;
  const auto lower = [](auto resource, rlim_t most) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit = {std::min(limit.rlim_cur, most), std::min(limit.rlim_max, most)};
    setrlimit(resource, &limit);
  };
  const uint64_t megabytes = limits.megabytes - megabytes_for_the_rest;
  lower(RLIMIT_DATA, megabytes << 20);
  setenv(memory_limit_variable, std::to_string(megabytes).c_str(), 1);
  lower(RLIMIT_FSIZE, rlim_t{128} << 20);
  lower(RLIMIT_NOFILE, 256);
  // Outside a sandbox, all of the user's processes would count.
  if (is_in_sandbox()) lower(RLIMIT_NPROC, limits.processes);
  prctl(PR_SET_DUMPABLE, 0);  // The answer can then neither trace this process nor write to its output.
  setenv("WARPSCHOOL_TIME_LIMIT", "20", 1);
  // Grading keeps the cores busy with one answer each, and a container may see many cores but get half of
  // one.
  setenv("WARPSIM_THREADS", "1", 1);
}

class SandboxedRun {
 public:
  SandboxedRun(const Lesson& lesson, uint64_t seed, bool is_lenient)
      : submission_{lesson, fs::absolute(lesson.name() + ".cu"), Origin::other},
        seed_(seed),
        is_lenient_(is_lenient) {}

  Result run() {
    if (const auto finding = unreadable_source(submission_.file, read_file(submission_.file))) {
      note(*finding);
    } else if (run_build({.debug = true, .lists_headers = true}, "small", debug_outputs)) {
      run_build({.lists_headers = true}, "medium", optimised_outputs);
    }
    return result_;
  }

 private:
  void note(const report::Finding& finding) {
    if (result_.faults.empty())
      result_.remark = finding.title + (finding.test_case.empty() ? "" : ", with " + finding.test_case);
    if (finding.kind == report::Kind::unsupported) result_.status = Status::unsupported;
    if (result_.faults.size() < most_faults && report::add_once(noted_, finding))
      result_.faults.push_back(
          {std::string(name_of(finding.kind)), to_text(finding, false, submission_.file.string())});
  }

  void note_warnings(const Trial& trial) {
    for (const report::Finding& warning : trial.sim_warnings) {
      if (result_.warnings.size() < most_faults && report::add_once(warned_, warning))
        result_.warnings.push_back(
            {std::string(name_of(warning.kind)), warning_text(warning, false, submission_.file.string())});
    }
  }

  void note_code(const Build& build, Target target) {
    result_.headers.merge(headers_of(build, submission_.file));
    result_.libraries.merge(libraries_of(build, result_.headers));
    if (!target.debug && !build.failure) result_.kernels = kernels_in(read_file(build.product));
  }

  [[nodiscard]] Trial run_verb(const Build& build, const char* verb,
                               const std::vector<std::string>& arguments = {}) const {
    return run_trial(
        submission_.lesson, build,
        {.backend = Backend::sim, .verb = verb, .arguments = arguments, .is_lenient = is_lenient_});
  }

  /// Returns whether it compiled.
  bool run_build(Target target, const char* sizes, const char* output_file) {
    const ScratchFolder folder;
    const Build build = build_library(submission_, target, folder.path(), {});
    note_code(build, target);
    for (uint64_t first = 0, sudden_ends = 0; sudden_ends < most_sudden_ends;) {
      const Trial trial = run_verb(
          build, "record", {std::to_string(seed_), sizes, std::to_string(first), fs::absolute(output_file)});
      note_warnings(trial);
      if (!trial.finding) break;
      note(*trial.finding);
      const uint64_t failed = std::strtoull(trial.result.c_str(), nullptr, 10);
      if (trial.result.empty() || failed < first) break;
      first = failed + 1;
      const report::Kind kind = trial.finding->kind;
      if (kind == report::Kind::timeout || kind == report::Kind::crash) ++sudden_ends;
    }
    if (!target.debug && result_.faults.empty()) run_largest(build);
    if (!target.debug && (result_.faults.empty() || is_lenient_)) count(build);
    return !build.failure;
  }

  void run_largest(const Build& build) {
    const Trial trial = run_largest_cases(submission_.lesson, build, seed_, 1, is_lenient_);
    note_warnings(trial);
    if (trial.finding) note(*trial.finding);
  }

  void count(const Build& build) {
    std::optional<report::Profile> profile = run_verb(build, "profile").profile;
    if (!profile) return;
    add_occupancy_for_marks(*profile, submission_);
    for (const report::Standing& standing : standings_of(submission_.lesson, *profile))
      result_.marks.push_back(
          {std::string(standing.mark->name), standing.earned, standing.measured, standing.is_early});
  }

  Submission submission_;
  uint64_t seed_;
  bool is_lenient_;
  Result result_;
  std::vector<report::Finding> noted_;
  std::vector<report::Finding> warned_;
};

}  // namespace

Result run_sandboxed(const Lesson& lesson, uint64_t seed, const Limits& limits, bool is_lenient) {
  restrain(limits);
  std::string cause;
  try {
    return SandboxedRun(lesson, seed, is_lenient).run();
  } catch (const MachineFailure& failure) {
    cause = failure.cause();
  } catch (const std::exception& error) {
    cause = on_one_line(error.what());
  }
  if (has_filled_sandbox()) return {Status::stopped, full_sandbox_remark};
  return {Status::interrupted, cause};
}

}  // namespace warpschool
