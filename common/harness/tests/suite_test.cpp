/// @file
/// The order of a suite's cases, their data, and what reaches the journal.
#include "harness/suite.hpp"

#include <doctest/doctest.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>

#include "doubling.hpp"
#include "report/journal.hpp"

using namespace warpschool;
using namespace warpschool::harness;
using namespace warpschool::harness::testing;

namespace {

const Lesson lesson{.read = [](Arguments& given) { return doubling(given.array<float>("input")); }};

/// What `action` writes to the journal.
template <typename Action>
report::Journal journal_of(Action action) {
  const auto file = std::filesystem::temp_directory_path() / ("warpschool-suite-" + std::to_string(getpid()));
  setenv(report::journal_variable, file.c_str(), 1);
  action();
  setenv(report::journal_variable, "/dev/null", 1);
  report::Journal journal = report::read_journal(file);
  std::filesystem::remove(file);
  return journal;
}

/// A case that counts as `size` elements but has only `n`, so that it is quick.
Case case_of(size_t size, int n, const char* data = "") {
  return {size, data, [n](Random& random) { return doubling(random.reals<float>(n, 1, 2)); }};
}

const std::vector<Case> cases{case_of(10'000'000, 5), case_of(300'000, 4, "odd ones"), case_of(4000, 3),
                              case_of(1, 1), case_of(2, 2)};

std::vector<std::string> names_in(const report::Journal& journal) {
  std::vector<std::string> names;
  for (const report::CaseResult& result : journal.cases) names.push_back(result.name);
  return names;
}

/// The first input value of each call in a run.
std::vector<float> data_of(uint64_t seed, Sizes sizes) {
  static std::vector<float> seen;
  seen.clear();
  const auto spy = [](const float* input, float* output, int n) {
    seen.push_back(load(input));
    solve_rightly(input, output, n);
  };
  CHECK(run_suite(lesson, cases, as_symbol(spy), seed, sizes));
  return seen;
}

}  // namespace

TEST_CASE("cases run smallest first, the first and last small ones three times, and one five times") {
  const auto journal =
      journal_of([] { CHECK(run_suite(lesson, cases, as_symbol(solve_rightly), 1, Sizes::medium)); });
  CHECK(names_in(journal) ==
        std::vector<std::string>{"n = 1", "n = 1, call 2 of 3", "n = 1, call 3 of 3", "n = 2", "n = 3",
                                 "n = 3, call 2 of 3", "n = 3, call 3 of 3", "n = 4 (odd ones)",
                                 "n = 4 (odd ones), call 2 of 5", "n = 4 (odd ones), call 3 of 5",
                                 "n = 4 (odd ones), call 4 of 5", "n = 4 (odd ones), call 5 of 5"});
  CHECK(journal.findings.empty());
}

TEST_CASE("the first failure ends the run, with one finding") {
  const auto only_one = [](const float* input, float* output, int) { solve_rightly(input, output, 1); };
  const auto journal =
      journal_of([&] { CHECK_FALSE(run_suite(lesson, cases, as_symbol(only_one), 1, Sizes::large)); });
  REQUIRE(journal.findings.size() == 1);
  CHECK(journal.findings[0].test_case == "n = 2");
  CHECK(journal.cases.back().name == "n = 2");
  CHECK_FALSE(journal.cases.back().passed);
}

TEST_CASE("data depends on the seed and the call, and not on how far the run goes") {
  const std::vector<float> small = data_of(1, Sizes::small);
  const std::vector<float> large = data_of(1, Sizes::large);
  REQUIRE(small.size() == 7);
  REQUIRE(large.size() == 13);
  CHECK(std::equal(small.begin(), small.end(), large.begin()));
  CHECK(small[0] != small[1]);
  CHECK(small != data_of(2, Sizes::small));
}

TEST_CASE("try records the outputs beside the expected ones, with what is not finite as strings") {
  const auto spoils = [](const float* input, float* output, int) {
    solve_rightly(input, output, 1);
    store(output + 1, -INFINITY);
  };
  const Problem problem = read_problem(lesson, "input=0.1,2,3");
  const auto journal = journal_of([&] { CHECK_FALSE(run_try(lesson, problem, as_symbol(spoils))); });
  CHECK(journal.result ==
        R"({"outputs": {"output": [0.2, "-inf", "nan"]}, "expected": {"output": [0.2, 4, 6]}})");
  CHECK(journal.findings.size() == 1);
}
