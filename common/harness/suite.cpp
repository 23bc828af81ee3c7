/// @file
/// Makes each case's calls, names them, and adds the checks that only a whole suite allows.
#include "harness/suite.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "report/journal.hpp"

namespace warpschool::harness {
namespace {

/// What sets a call apart from those that have passed, and why that matters. It opens a finding's advice.
std::string_view remark_on(const ScheduledCase& scheduled, size_t call) {
  if (call == 0) {
    const bool is_reversed = scheduled.test.order == warpsim_reversed && warpsim_present() != 0;
    if (scheduled.test.is_within(Sizes::medium)) {
      return is_reversed ? "In this case later blocks run first, and so do later warps, and the later lanes "
                           "of an atomic. A GPU promises no order."
                         : "";
    }
    if (is_reversed) {
      return "The smaller cases passed, but the task allows this size too. Here later blocks run first, as a "
             "GPU may have them. Look for a block that counts on another's being ahead, and for what grows "
             "with the size: a grid, an array or a product of ints.";
    }
    return "The smaller cases passed, but the task allows this size too. Look for what grows with it: "
           "a grid's y or z, which end at 65,535; a product of ints, which ends at 2,147,483,647; or "
           "an array or a grid of fixed size.";
  }
  if (scheduled.calls[call].moved_array) {
    return "This size passed, and fails now that one array has another address and the others have not. Does "
           "something that solve() keeps between calls, such as a graph, still hold the old pointer?";
  }
  if (scheduled.calls[call].swaps_arrays) {
    return "This size passed, and fails now that the calls take turns between two sets of arrays. What does "
           "solve() make anew when its arguments change, and what becomes of the old one?";
  }
  switch (warpsim_present() != 0 ? scheduled.calls[call].order : warpsim_ascending) {
    case warpsim_reversed:
      return "This size passed while the blocks ran in the order of their indices. Now later blocks run "
             "first, and so do later warps, and the later lanes of an atomic. A GPU promises no order, so no "
             "thread may count on being ahead of another.";
    case warpsim_shuffled:
      return "This size passed while the blocks ran in the order of their indices. Now the seed has shuffled "
             "them, and reversed the warps and lanes of some. A GPU promises no order, so no thread may "
             "count on being ahead of another.";
    case warpsim_overlapped:
      return "This size passed while each block ran to its end before the next began, and fails now that "
             "they overlap, as they do on a GPU. Between any two of a block's accesses, others may make "
             "theirs.";
    default:
      return "The first call of this size passed. A program calls solve() again and again, with new values, "
             "in the same arrays or in others. What does one call leave behind for the next, in a "
             "`__device__` or `static` variable or in scratch memory?";
  }
}

/// Such as ", call 3 of 5, blocks reversed". A GPU takes its blocks as it likes.
std::string suffix_for(const ScheduledCase& scheduled, size_t call) {
  if (call == 0) return "";
  std::string suffix = fmt::format(", call {} of {}", call + 1, scheduled.calls.size());
  const WarpsimBlockOrder order = scheduled.calls[call].order;
  if (order == warpsim_ascending || warpsim_present() == 0) return suffix;
  return suffix + (order == warpsim_reversed   ? ", blocks reversed"
                   : order == warpsim_shuffled ? ", blocks shuffled"
                                               : ", blocks overlapped");
}

void record_verdict(const Verdict& verdict) {
  if (verdict.finding) report::record(*verdict.finding);
  report::record_case_end(verdict.passed);
}

Verdict run_recorded(const Lesson& lesson, const Problem& problem, void* solve) {
  report::record_case_begin(name_of(problem, ""));
  Verdict verdict = run_trial(problem, solve, lesson.advice);
  record_verdict(verdict);
  return verdict;
}

/// The cases beyond the medium ones that the simulator runs.
std::vector<ScheduledCase> largest_of(const std::vector<Case>& cases, uint64_t seed) {
  std::vector<ScheduledCase> largest = schedule(cases, seed, Sizes::large);
  std::erase_if(largest, [](const ScheduledCase& one) {
    return one.test.is_within(Sizes::medium) || !one.test.name_for_gpu.empty();
  });
  return largest;
}

/// The simulator calls this in the middle of solve(), which must not go on with its kernels unfinished.
[[noreturn]] void abandon_case(int findings) {
  if (findings > 0) {
    report::record_case_end(false);
  } else {
    report::record_case_abandoned(
        "too long for the simulator, which ran only some blocks and compared no results");
  }
  report::record_finished();
  std::fflush(stdout);
  std::_Exit(findings > 0 ? 1 : 0);
}

/// A member of a JSON object, such as `"c": [1, "nan"]`. Each number keeps the digits of its own type, so
/// that the float nearest to 0.1 reads 0.1.
std::string json_member(const std::string& name, const Values& values) {
  std::string list;
  for (size_t i = 0; i < values.size(); ++i) {
    if (i != 0) list += ", ";
    list += std::isfinite(values[i]) ? values.text(i) : '"' + values.text(i) + '"';
  }
  return fmt::format(R"("{}": [{}])", name, list);
}

void record_outputs(const Problem& problem, const std::vector<Contents>& contents) {
  std::string outputs;
  std::string expected;
  for (size_t i = 0; i < problem.arrays.size(); ++i) {
    const Array& array = problem.arrays[i];
    if (!array.is_output) continue;
    const char* comma = expected.empty() ? "" : ", ";
    expected += comma + json_member(array.name, array.values);
    if (!contents.empty()) outputs += comma + json_member(array.name, contents[i].values);
  }
  report::record_result(fmt::format(R"({{"outputs": {{{}}}, "expected": {{{}}}}})", outputs, expected));
}

}  // namespace

std::pair<Problem, Verdict> run_case(const Lesson& lesson, const ScheduledCase& scheduled, void* solve) {
  const Case& test = scheduled.test;
  Buffers buffers;
  Buffers set_aside;
  for (size_t call = 0;; ++call) {
    Problem problem = scheduled.problem_for(call);
    const std::string name = test.name_for_gpu.empty() ? name_of(problem, test.data) : test.name_for_gpu;
    report::record_case_begin(name + suffix_for(scheduled, call), std::string(remark_on(scheduled, call)));
    // New arrays are allocated while the old ones still live, so their addresses differ.
    const auto [has_same_arrays, order, moved, swaps] = scheduled.calls[call];
    if (swaps) buffers.swap(set_aside);
    if (moved) buffers.at(*moved) = GuardedBuffer(problem.arrays.at(*moved));
    buffers = set_up(problem, has_same_arrays ? std::move(buffers) : Buffers{});
    warpsim_set_block_order(order, Random(scheduled.seed, scheduled.index).bits());
    Verdict verdict =
        run_trial(problem, buffers, solve, lesson.advice, call > 0 && order == warpsim_ascending && !moved);
    // The same size has passed, so the advice on indices and guards would mislead. The remark takes its
    // place.
    if (call > 0 && verdict.finding && verdict.finding->kind == report::Kind::wrong_answer)
      verdict.finding->advice.clear();
    record_verdict(verdict);
    if (!verdict.passed || call + 1 == scheduled.calls.size())
      return {std::move(problem), std::move(verdict)};
  }
}

std::string name_of(const Problem& problem, std::string_view data) {
  std::string name;
  for (const auto& [scalar, value] : problem.scalars) {
    name += fmt::format("{}{} = {}", name.empty() ? "" : ", ", scalar, value);
  }
  if (!data.empty()) name += fmt::format(" ({})", data);
  return name;
}

void Elements::add(const Problem& problem, size_t calls) {
  for (const Array& array : problem.arrays)
    (array.is_output ? of_outputs : of_inputs) += calls * array.values.elements();
}

bool check_technique(const Lesson& lesson, const WarpsimWork& work, Elements elements) {
  // Kernels must load the inputs or, in a lesson that has none, store the outputs. One byte for each element
  // leaves room for an answer that needs only some of them, unless they are bytes themselves.
  const bool has_inputs = elements.of_inputs > 0;
  const size_t bytes = has_inputs ? work.bytes_loaded : work.bytes_stored;
  const size_t count = has_inputs ? elements.of_inputs : elements.of_outputs;
  if (bytes < count) {
    const std::string numbers =
        fmt::format("over all the cases, kernels {} {} bytes of {} {} elements",
                    has_inputs ? "loaded" : "stored", bytes, count, has_inputs ? "input" : "output");
    report::record(
        {report::Kind::technique,
         "the answers are right, but no kernel did the work",
         {{{}, numbers}},
         "The host can compute this too, but the lesson is how the GPU does it. Move the arithmetic "
         "into a `__global__` function, and launch that."});
    return false;
  }
  if (lesson.must_shuffle && work.shuffles == 0) {
    report::record(
        {report::Kind::technique,
         "the answers are right, but no warp shuffle ran",
         {},
         "This lesson is about passing values between lanes without memory. Let each thread load one "
         "element, and get the others with `__shfl_sync` and its kin."});
    return false;
  }
  return true;
}

bool run_suite(const Lesson& lesson, std::vector<Case> cases, void* solve, uint64_t seed, Sizes sizes) {
  Elements elements;
  for (const ScheduledCase& scheduled : schedule(std::move(cases), seed, sizes)) {
    const auto [problem, verdict] = run_case(lesson, scheduled, solve);
    if (!verdict.passed) return false;
    elements.add(problem, scheduled.calls.size());
  }
  return sizes == Sizes::small || warpsim_present() == 0 || check_technique(lesson, warpsim_work(), elements);
}

void list_largest(const std::vector<Case>& cases) {
  for (const Case& test : cases) {
    if (!test.name_for_gpu.empty()) report::record(report::NotRun{test.name_for_gpu, "left to a GPU"});
  }
  report::record_result(std::to_string(largest_of(cases, 0).size()));
}

bool run_largest(const Lesson& lesson, const std::vector<Case>& cases, void* solve, uint64_t seed,
                 size_t number, uint64_t budget) {
  const std::vector<ScheduledCase> largest = largest_of(cases, seed);
  if (number >= largest.size()) give_up("The lesson has no such case.");
  warpsim_give_up_after(budget, abandon_case);
  return run_case(lesson, largest[number], solve).second.passed;
}

void run_misreading(const Lesson& lesson, void* solve) {
  const auto& [make, advice] = lesson.misreading;
  if (make != nullptr && run_trial(fixed_problem(make), solve).passed) report::record_result(advice);
}

bool run_try(const Lesson& lesson, const Problem& problem, void* solve) {
  record_outputs(problem, {});  // The expected values are worth having even if solve() never returns.
  const Verdict verdict = run_recorded(lesson, problem, solve);
  record_outputs(problem, verdict.contents);
  return verdict.passed;
}

bool run_profile(const Lesson& lesson, void* solve) {
  if (!run_recorded(lesson, fixed_problem(lesson.pictured), solve).passed) return false;

  const Problem problem = fixed_problem(lesson.profiled);
  report::Workload workload{.name = name_of(problem, "")};
  for (const Array& array : problem.arrays) {
    (array.is_output ? workload.output_bytes : workload.input_bytes) += array.values.bytes().size();
    workload.output_values += array.is_output ? array.values.size() : 0;
    workload.elements = std::max<uint64_t>(workload.elements, array.values.elements());
  }
  Buffers buffers;
  const auto passes = [&] {
    report::record_case_begin(workload.name);
    buffers = set_up(problem, std::move(buffers));
    const Verdict verdict = run_trial(problem, buffers, solve, lesson.advice, false);
    record_verdict(verdict);
    return verdict.passed;
  };
  if (lesson.counts_repeat && !passes()) return false;
  report::record(workload);
  return passes();
}

Problem fixed_problem(Problem (*make)(Random&)) {
  if (make == nullptr) give_up("The lesson's own test.cpp must give both `.pictured` and `.profiled`.");
  Random random(0);
  return make(random);
}

Problem read_problem(const Lesson& lesson, std::string_view text) {
  Arguments arguments(text);
  Problem problem = lesson.read(arguments);
  arguments.require_all_used(problem);
  return problem;
}

}  // namespace warpschool::harness
