/// @file
/// The main() of every lesson's runner. The command line starts it, and reads its results from the journal.
///
/// It prints nothing unless it cannot run, so that its output is that of the checked code. Its exit status is
/// 0 for a pass, 1 after a finding, and 2 for bad usage or a broken set-up.
#include <algorithm>
#include <charconv>
#include <cstdio>
#include <new>
#include <sstream>

#include "harness/lesson_test.hpp"
#include "harness/loader.hpp"
#include "harness/recorded_outputs.hpp"
#include "harness/trial.hpp"
#include "report/journal.hpp"

namespace warpschool::harness {
namespace {

constexpr std::string_view usage =
    "usage: RUNNER test SOLVE.so SEED small|medium|large\n"
    "       RUNNER list-largest SOLVE.so\n"
    "       RUNNER largest SOLVE.so SEED NUMBER BUDGET\n"
    "       RUNNER misreading SOLVE.so\n"
    "       RUNNER try SOLVE.so NAME=VALUE...\n"
    "       RUNNER profile SOLVE.so\n"
    "       RUNNER picture SOLVE.so\n"
    "       RUNNER record SOLVE.so SEED small|medium FIRST_CASE OUTPUTS\n"
    "       RUNNER compare SEED DEBUG_OUTPUTS OPTIMISED_OUTPUTS\n"
    "       RUNNER try-help";

// What the doctest cases have added.
std::vector<Case> cases;
std::string first_example;

void run_doctest_cases() {
  std::ostringstream log;
  doctest::Context context;
  context.setCout(&log);
  if (context.run() != 0) give_up("The lesson's own test.cpp is at fault:\n" + log.str());
  if (cases.empty()) give_up("The lesson's own test.cpp adds no case.");
}

uint64_t parse_number(const std::string& text) {
  uint64_t number = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, number);
  if (error != std::errc{} || end != last) give_up("`" + text + "` is not a whole number.");
  return number;
}

Sizes parse_sizes(const std::string& text) {
  if (text == "small") return Sizes::small;
  if (text == "medium") return Sizes::medium;
  if (text == "large") return Sizes::large;
  give_up(usage);
}

Problem parse_problem(const Lesson& lesson, std::span<const std::string> words) {
  std::string text;
  for (const std::string& word : words) text += word + ' ';
  try {
    return read_problem(lesson, text);
  } catch (const UsageError& error) {
    give_up(error.what());
  }
}

/// What to do with the loaded solve(). It returns whether nothing was found.
using Action = std::function<bool(void* solve)>;

/// Reads all the arguments before any of the answer's code has run.
Action parse_action(const Lesson& lesson, const std::string& verb, std::span<const std::string> rest) {
  if (verb == "test" && rest.size() == 2) {
    return [&, seed = parse_number(rest[0]), sizes = parse_sizes(rest[1])](void* solve) {
      return run_suite(lesson, cases, solve, seed, sizes);
    };
  }
  if (verb == "list-largest" && rest.empty()) {
    return [](void*) {
      list_largest(cases);
      return true;
    };
  }
  if (verb == "largest" && rest.size() == 3) {
    return [&, seed = parse_number(rest[0]), number = parse_number(rest[1]), budget = parse_number(rest[2])](
               void* solve) { return run_largest(lesson, cases, solve, seed, number, budget); };
  }
  if (verb == "misreading" && rest.empty()) {
    return [&](void* solve) {
      run_misreading(lesson, solve);
      return true;
    };
  }
  if (verb == "record" && rest.size() == 4) {
    return [&, scheduled = schedule(cases, parse_number(rest[0]), parse_sizes(rest[1])),
            first = parse_number(rest[2]), output_file = rest[3]](void* solve) {
      return record_outputs(lesson, scheduled, solve, first, output_file);
    };
  }
  if (verb == "profile" && rest.empty()) return [&](void* solve) { return run_profile(lesson, solve); };
  if (verb == "try" || (verb == "picture" && rest.empty())) {
    const Problem problem = verb == "try" ? parse_problem(lesson, rest) : fixed_problem(lesson.pictured);
    return [&, problem](void* solve) { return run_try(lesson, problem, solve); };
  }
  give_up(usage);
}

/// Lets the command line tell a machine with too little memory from a fault in the answer.
[[noreturn]] void on_failed_allocation() {
  report::record_out_of_memory();
  throw std::bad_alloc();
}

int run(std::span<const std::string> words) {
  std::set_new_handler(on_failed_allocation);
  run_doctest_cases();
  const Lesson lesson = describe_lesson();
  if (words.size() == 1 && words[0] == "try-help") {
    std::puts(first_example.c_str());
    return 0;
  }
  if (words.size() == 4 && words[0] == "compare") {
    report::record_started();
    compare_outputs(lesson, schedule(cases, parse_number(words[1]), Sizes::medium), words[2], words[3]);
    report::record_finished();
    return 0;
  }
  if (words.size() < 2) give_up(usage);

  const Action action = parse_action(lesson, words[0], words.subspan(2));
  report::record_started();
  void* solve = load_solve(words[1]);
  const bool passed = solve != nullptr && action(solve);
  report::record_finished();
  return passed ? 0 : 1;
}

}  // namespace

void add_case(size_t size, std::string data, std::function<Problem(Random&)> make) {
  cases.push_back({size, std::move(data), std::move(make)});
}

void add_case(size_t size, std::function<Problem(Random&)> make) { add_case(size, "", std::move(make)); }

void leave_last_case_to_gpu(std::string name) { cases.back().name_for_gpu = std::move(name); }

void move_each_array_of_last_case(size_t count) { cases.back().arrays_to_move = count; }

void reverse_last_case() { cases.back().order = warpsim_reversed; }

std::string name_of(Shape shape) {
  return "rows = " + std::to_string(shape.rows) + ", cols = " + std::to_string(shape.cols);
}

void add_example(const std::string& arguments, const std::string& results) {
  const Problem problem = read_problem(describe_lesson(), arguments);
  Arguments stated(results);
  size_t size = 0;
  for (const Array& array : problem.arrays) {
    size = std::max(size, array.extent());
    if (!array.is_output || array.values.size() == 0) continue;
    if (array.initial && !stated.has(array.name)) continue;  // State, which may be too long for a text.
    const std::vector<double> values = stated.array<double>(array.name);
    INFO("`", array.name, "` for ", arguments);
    REQUIRE(values.size() == array.values.size());
    for (size_t i = 0; i < values.size(); ++i) {
      CHECK(array.values[i] == doctest::Approx(values[i]).epsilon(0.002).scale(0.001));
    }
  }
  if (first_example.empty()) first_example = arguments;
  add_case(size, "a worked example", [problem](Random&) { return Problem(problem); });
}

}  // namespace warpschool::harness

// What solve() throws must reach std::terminate: see run_trial().
int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  return warpschool::harness::run(std::vector<std::string>(argv + 1, argv + argc));
}
