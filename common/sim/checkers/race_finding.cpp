/// @file
/// Names both sides of a race, and what would order them.
#include "sim/checkers/race_finding.hpp"

namespace warpschool::sim {
namespace {

Actor actor_of(const RacingAccess& access) {
  return {access.stamp.line(), access.block, access.work->is_kernel ? access.stamp.thread() : -1};
}

Action action_of(const RacingAccess& access) { return access.stamp.writes() ? Action::store : Action::load; }

std::string description_of(const RacingAccess& access, bool names_work) {
  const Work& work = *access.work;
  std::string actor = work.name;
  if (work.is_kernel) {
    actor = thread_name({.block = access.block, .thread = access.stamp.thread()}, work.grid, work.block);
    if (names_work) actor += fmt::format(" of `{}`", work.name);
  }
  if (names_work)
    actor += work.stream == 0 ? ", in the default stream," : fmt::format(", in stream {},", work.stream);
  const bool is_atomic = access.stamp.writes() && access.stamp.strength() >= Strength::block;
  return fmt::format("{} {} it{}", actor, access.stamp.writes() ? "writes" : "reads",
                     is_atomic ? " atomically" : "");
}

std::string advice_for(const RacingAccess& earlier, const RacingAccess& later) {
  const bool both_write = earlier.stamp.writes() && later.stamp.writes();
  const std::string outcome =
      both_write ? "either write may win" : "the reader may see the old value or the new one";
  if (earlier.work != later.work) {
    return fmt::format(
        "Nothing orders the two streams, so {}. Put both in one stream, or make one wait for the other with "
        "an event or cudaStreamSynchronize.",
        outcome);
  }
  if (earlier.block != later.block) {
    return fmt::format(
        "Blocks run in any order and __syncthreads() cannot order them, so {}. Give each block a place of "
        "its own, use atomics on both sides, or split the work into two launches. A flag between blocks "
        "needs __threadfence() before it is set.",
        outcome);
  }
  if (earlier.stamp.thread() / warp_size != later.stamp.thread() / warp_size) {
    return fmt::format(
        "No barrier lies between the two, so {}. A GPU often gets this right by luck. What must every thread "
        "have finished before any goes on?",
        outcome);
  }
  const bool is_volatile = later.stamp.strength() == Strength::volatile_shared;
  return fmt::format(
      "No barrier lies between the two, so {}. Even the lanes of one warp need not move in step{}. If each "
      "thread should have a place of its own, check the index; if not, put __syncthreads() or __syncwarp() "
      "between the two.",
      outcome, is_volatile ? ", and volatile does not make them" : "");
}

}  // namespace

void RaceReporter::report_race(const Label& memory, uint64_t offset, size_t width,
                               const RacingAccess& earlier, const RacingAccess& later) {
  const auto note_on = [&](const RacingAccess& access) {
    const LineId line = access.stamp.line() != no_line ? access.stamp.line() : access.work->line;
    return note(line, description_of(access, earlier.work != later.work));
  };
  if (diagnostics.race_observer != nullptr) {
    diagnostics.race_observer->on_race({memory, offset, width, actor_of(earlier), action_of(earlier),
                                        actor_of(later), action_of(later), earlier.work != later.work});
  }
  diagnostics.add({Kind::data_race,
                   "data race on " + element_of(memory, static_cast<int64_t>(offset), width),
                   {note_on(earlier), note_on(later)},
                   advice_for(earlier, later)});
}

}  // namespace warpschool::sim
