/// @file
/// Builds side by side, runs on the simulator and then on the GPU, and picks one finding.
#include "check/verdict.hpp"

#include <fmt/core.h>

#include <future>

#include "check/build_policy.hpp"
#include "check/gpu_limits.hpp"
#include "check/largest_cases.hpp"
#include "check/occupancy.hpp"
#include "check/sanitizer.hpp"
#include "check/source_text.hpp"
#include "course/progress.hpp"
#include "course/stages.hpp"
#include "course/workspace.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/gpu_detection.hpp"
#include "support/machine.hpp"
#include "support/terminal.hpp"

namespace warpschool {
namespace {

using report::Finding;
using report::Kind;

/// How much a trial tells a student, least first.
enum class Weight { nothing, unsupported, symptom, cause, cause_with_line };

Weight weight_of(const Trial& trial) {
  if (!trial.finding) return Weight::nothing;
  switch (trial.finding->kind) {
    case Kind::unsupported: return Weight::unsupported;
    case Kind::wrong_answer:
    case Kind::unwritten_output:
    case Kind::technique: return Weight::symptom;
    default: return trial.finding->location().line == 0 ? Weight::cause : Weight::cause_with_line;
  }
}

/// Counts what an optimised build that has passed does. Whatever happens then, the verdict stands.
void add_profile(Trial& trial, const Lesson& lesson, const Build& build, const std::stop_token& stop) {
  const Trial counted = run_trial(lesson, build, {Backend::sim, "profile"}, stop);
  trial.profile = counted.profile;
  trial.why_no_profile = counted.finding;
  trial.add_warnings_of(counted);
}

RunRequest picture_request() { return {.backend = Backend::sim, .verb = "picture", .is_traced = true}; }

/// No one case shows a fault of technique.
bool shows_in_one_case(const Trial& trial) { return trial.finding && trial.finding->kind != Kind::technique; }

/// The run to draw, after an optimised build's tests: the case that failed, or else the pictured problem.
Trial trial_to_draw(const Trial& tested, const Lesson& lesson, const Build& build,
                    const std::stop_token& stop) {
  if (shows_in_one_case(tested)) return tested;
  Trial pictured = run_trial(lesson, build, picture_request(), stop);
  if (!pictured.finding) pictured.finding = tested.finding;
  pictured.add_warnings_of(tested);
  return pictured;
}

Trial run_optimised(const Lesson& lesson, const Build& build, const RunRequest& request,
                    const std::stop_token& stop) {
  Trial trial = run_trial(lesson, build, request, stop);
  if (request.verb != "test") return trial;
  if (request.is_traced) return trial_to_draw(trial, lesson, build, stop);
  if (!trial.finding) add_profile(trial, lesson, build, stop);
  return trial;
}

/// An answer's two builds for the simulator. The optimiser can erase a fault, and the -G build is too slow
/// for the larger cases.
class SimulatorBuilds {
 public:
  explicit SimulatorBuilds(const Submission& submission) : submission_(submission) {}

  /// Makes and runs both, and returns the trial that tells more.
  Trial run(const RunRequest& for_debug, const RunRequest& for_optimised) {
    const Lesson& lesson = submission_.lesson;
    std::stop_source no_need;
    std::future<Build> device_code = std::async(policy_for(2), build_device_code, submission_,
                                                optimised_folder_.path(), no_need.get_token());
    debug_ = build_library(submission_, {.debug = true}, debug_folder_.path(), {});
    if (debug_.failure) {
      no_need.request_stop();
      return run_trial(lesson, debug_, for_debug);
    }

    std::future<Trial> second = std::async(policy_for(2), [&] {
      optimised_ = device_code.get();
      optimised_.product = optimised_.debug_build = debug_.product;
      optimised_.warnings = debug_.warnings;
      if (optimised_.serialized_wgmma) optimised_.warnings.push_back(*optimised_.serialized_wgmma);
      return run_optimised(lesson, optimised_, for_optimised, no_need.get_token());
    });
    Trial debug = run_trial(lesson, debug_, for_debug);
    debug.is_debug = true;
    if (debug.finding && for_debug.verb == "test") look_for_misreading(*debug.finding, lesson, debug_);
    if (weight_of(debug) == Weight::cause_with_line) {
      no_need.request_stop();
      return debug;
    }

    Trial optimised = second.get();
    if (weight_of(optimised) > weight_of(debug)) {
      build_whole();
      optimised = run_optimised(lesson, optimised_, for_optimised, {});
    }
    debug.add_warnings_of(optimised);
    optimised.sim_warnings = debug.sim_warnings;
    // The -G build wins a tie: its cases are the smallest, and no optimiser has moved its lines.
    if (debug.finding && weight_of(debug) >= weight_of(optimised)) return debug;
    if (for_optimised.is_traced && for_optimised.verb == "try") {
      optimised.debug_trace = debug.trace;
    } else if (for_optimised.is_traced && !shows_in_one_case(optimised)) {
      optimised.debug_trace = run_trial(lesson, debug_, picture_request()).trace;
    }
    return optimised;
  }

  /// Goes on to the largest cases after run() has passed, and adds them to its trial.
  void add_largest_cases(Trial& trial, uint64_t seed) {
    const auto run_them = [&] {
      return run_largest_cases(submission_.lesson, optimised_, seed, job_count());
    };
    Trial largest = run_them();
    if (largest.finding && !optimised_.device_code.empty()) {
      build_whole();
      largest = run_them();
    }
    trial.cases.insert(trial.cases.end(), largest.cases.begin(), largest.cases.end());
    trial.not_run = largest.not_run;
    trial.add_warnings_of(largest);
    if (!largest.finding) return;
    trial.finding = largest.finding;
    trial.output = largest.output;
    trial.profile.reset();
  }

 private:
  /// To save time, the optimised kernels first borrow the host side of the -G build. Code that asks whether
  /// it is built with -G could make that differ from the real one. So a finding that would decide the verdict
  /// must show in a whole optimised build too.
  void build_whole() {
    optimised_ = build_library(submission_, {}, optimised_folder_.path(), {});
    optimised_.debug_build = debug_.product;
  }

  const Submission& submission_;
  ScratchFolder debug_folder_;
  ScratchFolder optimised_folder_;
  Build debug_;
  Build optimised_;
};

/// A finding that needs no compiler.
std::optional<Finding> at_a_glance(const Submission& submission) {
  const Lesson& lesson = submission.lesson;
  const bool is_copy = submission.origin == Origin::student;
  const std::optional<std::string> edited_stub = is_copy ? advice_on_edited_stub(lesson) : std::nullopt;

  if (is_copy && !fs::exists(submission.file)) {
    return Finding{
        .kind = Kind::not_started,
        .title = "not started: the lesson has not been opened",
        .advice = edited_stub.value_or(fmt::format("Open it: ./warpschool start {}", lesson.as_argument()))};
  }
  const std::string text = read_file(submission.file);
  if (is_stub(lesson, text)) {
    const std::string invitation = fmt::format(
        "Open {} in your editor, do what its TODO comments ask, and save it.", shown(submission.file));
    return Finding{.kind = Kind::not_started,
                   .title = "not started: the file still equals the stub",
                   .advice = edited_stub.value_or(invitation)};
  }
  if (edited_stub) warn(*edited_stub);
  return unreadable_source(submission.file, text);
}

/// The flag with which a plan insists on a GPU, or null.
const char* flag_for_gpu(const Plan& plan) {
  return plan.sanitize ? "--sanitize" : plan.backend == Backend::gpu ? "--backend gpu" : nullptr;
}

void require_equipment(const Plan& plan) {
  if (plan.sanitize && plan.backend == Backend::sim)
    throw Error("--sanitize runs compute-sanitizer on a GPU, so it cannot go with --backend sim.");
  if (flag_for_gpu(plan) != nullptr && !gpu().usable()) {
    throw Error(fmt::format("{} needs a GPU, but {}. Leave it out to check on the simulator.",
                            flag_for_gpu(plan), gpu().problem));
  }
  if (plan.sanitize && !find_sanitizer())
    throw Error("--sanitize needs compute-sanitizer, which is neither on PATH nor beside nvcc.");
}

RunRequest test_request(Backend backend, uint64_t seed, const char* sizes) {
  return {backend, "test", {std::to_string(seed), sizes}};
}

/// Runs the tests on the GPU. If that cannot run the answer, the simulator's verdict stays as it is.
void add_gpu_trial(Verdict& verdict, const Build& build, const Plan& plan) {
  const Lesson& lesson = verdict.submission.lesson;
  const auto test = [&](Backend backend, const char* sizes) {
    return test_request(backend, plan.seed, sizes);
  };
  Trial trial = run_trial(lesson, build, test(Backend::gpu, "large"));
  verdict.gpu_limit = limit_of_gpu(lesson, build, trial, [&] {
    if (!verdict.trials.empty()) return verdict.trials.front();
    return SimulatorBuilds(verdict.submission).run(test(Backend::sim, "small"), test(Backend::sim, "medium"));
  });
  if (verdict.gpu_limit.empty()) {
    verdict.sanitized = plan.sanitize && !trial.finding;
    if (verdict.sanitized) trial.finding = sanitize(lesson, build, test(Backend::gpu, "medium"));
    verdict.trials.push_back(trial);
  } else if (const char* flag = flag_for_gpu(plan)) {
    throw Error(fmt::format("The {} cannot run this answer: {}. Leave out {} to check on the simulator.",
                            gpu().name, verdict.gpu_limit,
                            plan.sanitize && plan.backend ? "--backend gpu and --sanitize" : flag));
  }
}

Verdict run_tests(const Submission& submission, const Plan& plan, const EarlyWord& before_largest) {
  const auto test = [&](Backend backend, const char* sizes) {
    return test_request(backend, plan.seed, sizes);
  };
  std::optional<Activity> activity(fmt::format("Compiling and checking {}", submission.lesson.name()));
  const ScratchFolder gpu_folder;
  std::stop_source no_need;
  std::future<std::optional<Build>> for_gpu = std::async(policy_for(3), [&]() -> std::optional<Build> {
    if (plan.backend == Backend::sim || !gpu().usable()) return std::nullopt;
    const Target target{.gpu_architecture = gpu().architecture};
    return build_library(submission, target, gpu_folder.path(), no_need.get_token());
  });

  Verdict verdict{submission};
  if (plan.backend != Backend::gpu) {
    SimulatorBuilds builds(submission);
    Trial& trial =
        verdict.trials.emplace_back(builds.run(test(Backend::sim, "small"), test(Backend::sim, "medium")));
    if (trial.profile) add_occupancy_for_marks(*trial.profile, submission);
    if (!trial.finding) {
      activity.reset();
      if (before_largest) before_largest(trial);
      activity.emplace("Running the largest cases");
      builds.add_largest_cases(trial, plan.seed);
    }
    if (weight_of(trial) > Weight::unsupported) {
      no_need.request_stop();  // A kernel that is known to be faulty could hang the card.
      return verdict;
    }
  }
  if (const std::optional<Build> build = for_gpu.get()) add_gpu_trial(verdict, *build, plan);
  return verdict;
}

/// Notes a pass, or withdraws one, for the text with this fingerprint.
void remember(const Verdict& verdict, const std::string& checked) {
  // If the file was saved during the check, there is no telling which text the verdict is on.
  const Submission& submission = verdict.submission;
  if (!fs::exists(submission.file) || fingerprint(read_file(submission.file)) != checked) return;
  const int status = exit_status_for(verdict.finding());
  const std::string passed = status == exit_passed ? checked : "";
  const Progress before = progress_of(submission.lesson);
  // A pass on the GPU alone counts nothing, so it leaves the marks of the same text as they are.
  Marks marks = before.passed == passed ? before.marks : Marks{};
  if (status == exit_passed && verdict.profile())
    marks = marks_of(standings_of(submission.lesson, *verdict.profile()));
  if (status == exit_no_verdict || (before.passed == passed && before.marks == marks)) return;
  // A failure leaves the stage as it was, so that the hints go on with the stage that the student is trying.
  const std::vector<Stage> stages = stages_of(submission.lesson);
  const size_t reached = passed.empty() ? stages_reached(submission.lesson) : stages_reached(stages, marks);
  update_progress(submission.lesson, [&](Progress& progress) {
    progress.passed = passed;
    progress.marks = marks;
    if (reached > 0) progress.stage = stages[reached - 1].name;
  });
}

}  // namespace

const Trial& Verdict::decisive() const { return trials.back().finding ? trials.back() : trials.front(); }

Verdict check(const Submission& submission, const Plan& plan, const EarlyWord& before_largest) {
  require_equipment(plan);
  if (const std::optional<Finding> finding = at_a_glance(submission))
    return {submission, {{.backend = plan.backend.value_or(Backend::sim), .finding = finding}}};

  const std::string checked = fingerprint(read_file(submission.file));
  Verdict verdict = run_tests(submission, plan, before_largest);
  verdict.is_first_pass = !verdict.finding() && stages_reached(submission.lesson) == 0;
  if (submission.origin == Origin::student) remember(verdict, checked);
  return verdict;
}

Verdict check_for_profile(const Submission& submission) {
  if (const std::optional<Finding> finding = at_a_glance(submission))
    return {submission, {{.finding = finding}}};
  const Activity activity(fmt::format("Compiling and counting {}", submission.lesson.name()));
  const auto test = [](const char* sizes) { return test_request(Backend::sim, Plan{}.seed, sizes); };
  Trial trial = SimulatorBuilds(submission).run(test("small"), test("medium"));
  if (!trial.finding) trial.finding = trial.why_no_profile;
  if (trial.profile) add_occupancy(*trial.profile, submission);
  return {submission, {trial}};
}

Verdict try_values(const Submission& submission, const std::vector<std::string>& values) {
  if (const std::optional<Finding> finding = at_a_glance(submission))
    return {submission, {{.finding = finding}}};
  const Activity activity("Compiling and running");
  const RunRequest request{Backend::sim, "try", values};
  return {submission, {SimulatorBuilds(submission).run(request, request)}};
}

Verdict trace_answer(const Submission& submission, const std::vector<std::string>& values) {
  if (const std::optional<Finding> finding = at_a_glance(submission))
    return {submission, {{.finding = finding}}};
  const auto request = [&](const char* sizes) {
    const std::vector<std::string> for_tests{std::to_string(Plan{}.seed), sizes};
    return values.empty() ? RunRequest{Backend::sim, "test", for_tests, {}, true}
                          : RunRequest{Backend::sim, "try", values, {}, true};
  };
  const Activity activity("Compiling and tracing");
  return {submission, {SimulatorBuilds(submission).run(request("small"), request("medium"))}};
}

bool fails_to_run(Kind kind) {
  return kind == Kind::compile_error || kind == Kind::crash || kind == Kind::timeout ||
         kind == Kind::unsupported;
}

int exit_status_for(const std::optional<Finding>& finding) {
  if (!finding) return exit_passed;
  return finding->kind == Kind::unsupported ? exit_no_verdict : exit_faulty;
}

}  // namespace warpschool
