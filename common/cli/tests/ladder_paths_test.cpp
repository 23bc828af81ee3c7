/// @file
/// The ladders' paths for newer GPUs, which the default card leaves out. Each step runs its lesson's cases on
/// a card that has what it needs, and the counters must show that a line of that path has run.
#include <algorithm>
#include <cstdlib>

#include "check/trial.hpp"
#include "cli/tests/student.hpp"
#include "report/text.hpp"
#include "support/strings.hpp"

namespace warpschool::tests {
namespace {

bool has_run(const report::Journal& journal, const std::string& code) {
  report::LineCounts lines;
  for (const report::Launch& launch : journal.launches)
    lines.insert(launch.lines.begin(), launch.lines.end());
  return std::ranges::any_of(
      lines, [&](const auto& line) { return contains(report::source_line(line.first), code); });
}

/// @param lines Parts of source lines that are compiled only for such a card.
void check_path(const char* number, const std::string& step, const char* card,
                const std::vector<std::string>& lines) {
  INFO("lesson ", std::string(number), ", ", step);
  const Lesson lesson = find_lesson(number).on_card(card);
  const ScratchFolder folder;
  const Build build =
      build_library({lesson, lesson.ladder_folder() / (step + ".cu"), Origin::other}, {}, folder.path(), {});
  setenv(report::counters_variable, "1", 1);
  const Trial trial = run_trial(lesson, build, {Backend::sim, "test", {"1", "medium"}});
  unsetenv(report::counters_variable);
  REQUIRE_MESSAGE(!trial.finding, (trial.finding ? trial.finding->message() : ""));
  for (const report::Finding& warning : trial.sim_warnings) FAIL_CHECK(warning.message());
  const report::Journal journal = report::read_journal(folder.path() / "journal");
  for (const std::string& code : lines) CHECK_MESSAGE(has_run(journal, code), "no line has run with ", code);
}

TEST_CASE("column softmax reads other blocks' shared memory") {
  for (const char* step : {"5_clusters", "6_prefetch", "8_by_shape"})
    check_path("04", step, "hopper", {"cluster.sync()", "map_shared_rank", "barrier_arrive"});
}

TEST_CASE("argmax reduces a warp in one instruction") {
  check_path("10", "4_packed_keys", "ampere", {"__reduce_max_sync"});
}

TEST_CASE("normalize columns writes other blocks' shared memory") {
  for (const char* step : {"4_clusters", "5_by_shape"}) check_path("12", step, "hopper", {"map_shared_rank"});
}

TEST_CASE("matrix multiply copies asynchronously, and adds four floats in one atomic") {
  check_path("14", "6_async_copies", "ampere", {"asm volatile("});
  check_path("14", "7_by_shape", "hopper", {"asm volatile(", "atomicAdd(to, values)"});
}

TEST_CASE("sparse matvec waits for the launch before") {
  check_path("17", "5_by_shape", "hopper", {"cudaGridDependencySynchronize"});
}

}  // namespace
}  // namespace warpschool::tests
