/// @file
/// Names both sides of a race, and what would order them.
#include "sim/checkers/race_finding.hpp"

#include <algorithm>

namespace warpschool::sim {
namespace {

Actor actor_of(const RacingAccess& access) {
  return {access.record.line(), access.block, access.work->is_kernel ? access.record.thread() : -1};
}

Action action_of(const RacingAccess& access) { return access.record.writes() ? Action::store : Action::load; }

bool is_free(const RacingAccess& access) {
  return access.work->name.find("Free") != std::string::npos && !access.work->is_kernel;
}

std::string source_of(const Work& work) {
  switch (work.source) {
    case Source::per_thread_stream: return "in a host thread's own default stream";
    case Source::graph: return "a node of a graph";
    case Source::kernel: return "queued by a kernel";
    default: return work.stream == 0 ? "in the default stream" : fmt::format("in stream {}", work.stream);
  }
}

std::string description_of(const RacingAccess& access, bool names_work) {
  const Work& work = *access.work;
  if (is_free(access)) return work.name + " frees it";
  std::string actor = work.name;
  if (work.is_kernel) {
    actor = thread_name({.block = access.block, .thread = access.record.thread()}, work.grid, work.block);
    if (names_work) actor += fmt::format(" of `{}`", work.name);
  }
  if (names_work) actor += fmt::format(", {},", source_of(work));
  const bool is_atomic = access.record.writes() && access.record.strength() >= Strength::block;
  return fmt::format("{} {} it{}", actor, access.record.writes() ? "writes" : "reads",
                     is_atomic ? " atomically" : "");
}

bool blames_block_fence(const RaceDetails& race) {
  return race.cause == RaceCause::unordered && race.block_fence != no_line &&
         race.earlier.work == race.later.work && race.earlier.block != race.later.block;
}

/// The advice for a race whose cause is more particular than a missing synchronisation; or null.
const char* particular_advice(const RaceDetails& race) {
  switch (race.cause) {
    case RaceCause::no_acquire:
      return "The writer fences before it sets a flag, and the reader has seen that flag. But the reader "
             "needs a fence too, or its load may come from a stale line of its SM's L1 cache. Put "
             "__threadfence() after the loop that polls, or load the flag with cuda::memory_order_acquire.";
    case RaceCause::harmless_no_acquire:
      return "The earlier thread fenced before an atomic or a flag that this one has seen, but this one has "
             "not fenced since. Current GPUs get this right, and NVIDIA's own samples count on that, but "
             "CUDA's memory model does not promise it. Put __threadfence() after the atomic, or give it "
             "cuda::memory_order_acq_rel.";
    case RaceCause::narrow_scope:
    case RaceCause::harmless_narrow_scope:
      return "Only an mbarrier orders the two blocks, and its arrival or its wait has the default scope, "
             ".cta, which publishes a store only within one block. Arrive with .release.cluster, and wait "
             "with .acquire.cluster.";
    case RaceCause::read_only_cache:
      return "This load goes through the read-only cache, which does not see the kernel's own stores, "
             "whatever barrier lies between. __ldg asks for that, and so does a const __restrict__ pointer. "
             "Textures and surfaces are always read in this way. "
             "Use them only for memory that no thread of the kernel writes.";
    default: break;
  }
  if (is_free(race.later) && race.later.work->source != Source::graph) {
    return "cudaFreeAsync waits only for its own stream, and cudaFree waits for nothing if the memory came "
           "from cudaMallocAsync. Free it with cudaFreeAsync in the stream that uses it last, or wait for "
           "that stream first.";
  }
  const auto [weaker, stronger] = std::minmax({race.earlier.record.strength(), race.later.record.strength()});
  const bool is_narrow =
      weaker != Strength::plain && (weaker == Strength::block || stronger == Strength::block);
  if (race.later.work->cluster.count() > 1 && race.memory.space != Space::shared &&
      (is_narrow || blames_block_fence(race))) {
    return "An atomic or a fence whose scope is a block or a cluster orders nothing for a thread outside "
           "that. Give it the device's scope, as atomicAdd and __threadfence() have.";
  }
  if (is_narrow) {
    return "An atomic whose name ends in _block, or whose scope is thread_scope_block, is atomic only among "
           "the threads of one block. These two are in different blocks, so use one for the whole device, "
           "such as atomicAdd.";
  }
  if (weaker == Strength::only_volatile && race.memory.space != Space::shared) {
    return "Volatile makes each load and store happen, but does not join them into one. Both threads may "
           "load the old value before either stores, and one update is then lost. Use an atomic, such as "
           "atomicAdd.";
  }
  if (blames_block_fence(race)) {
    return "__threadfence_block() orders a thread's accesses only as its own block sees them. Another block "
           "may see the flag before the data. Use __threadfence().";
  }
  return nullptr;
}

std::string advice_for(const RaceDetails& race) {
  if (const char* advice = particular_advice(race)) return advice;
  const RacingAccess& earlier = race.earlier;
  const RacingAccess& later = race.later;
  const bool both_write = earlier.record.writes() && later.record.writes();
  const std::string outcome =
      both_write ? "either write may win" : "the reader may see the old value or the new one";
  if (earlier.work != later.work) {
    const bool are_streams = std::max(earlier.work->source, later.work->source) < Source::graph &&
                             earlier.work->number != later.work->primary;
    return fmt::format("Nothing orders the two{}, so {}. {}", are_streams ? " streams" : "", outcome,
                       how_to_order(*earlier.work, *later.work));
  }
  if (earlier.block != later.block && race.memory.space == Space::shared) {
    return fmt::format(
        "The two are in different blocks of a cluster, which __syncthreads() cannot order, so {}. Put "
        "cluster.sync() between them. An arrival with .relaxed orders nothing without a fence before it.",
        outcome);
  }
  if (earlier.block != later.block) {
    return fmt::format(
        "Blocks run in any order and __syncthreads() cannot order them, so {}. Give each block a place of "
        "its own, use atomics on both sides, or split the work into two launches. A flag between blocks "
        "needs __threadfence() before it is set.",
        outcome);
  }
  if (earlier.record.thread() / warp_size != later.record.thread() / warp_size) {
    return fmt::format(
        "No barrier lies between the two, so {}. A GPU often gets this right by luck. What must every thread "
        "have finished before any goes on?",
        outcome);
  }
  const bool is_volatile = later.record.strength() == Strength::only_volatile;
  return fmt::format(
      "No barrier lies between the two, so {}. Even the lanes of one warp need not move in step{}. If each "
      "thread should have a place of its own, check the index; if not, put __syncthreads() or __syncwarp() "
      "between the two.",
      outcome, is_volatile ? ", and volatile does not make them" : "");
}

}  // namespace

const char* how_to_order(const Work& earlier, const Work& later) {
  if (later.primary != 0 && earlier.number == later.primary) {
    return "A programmatic dependent launch may start before the kernel ahead of it has ended, and sees that "
           "one's stores only after cudaGridDependencySynchronize(). Call that before the first access to "
           "what they share.";
  }
  if (later.descendant != 0 && earlier.number == later.number) {
    if (later.precedence_of(earlier).launch != 0) {
      return "A child sees only what came before its launch, in the launching thread or before a barrier. "
             "From "
             "then on it runs beside its parent, and __syncthreads() does not wait for it. Use its results "
             "in a "
             "kernel that is launched into cudaStreamTailLaunch.";
    }
    return "Each block has a default stream of its own, and cudaStreamFireAndForget orders nothing. Launch "
           "both "
           "into one stream, or the later one into cudaStreamTailLaunch.";
  }
  if (earlier.source == Source::graph && later.source == Source::graph) {
    return "Two nodes of a graph are in order only if a path of dependencies leads from one to the other. "
           "Add "
           "a dependency; in a capture, record an event in one stream and make the other wait for it. Two "
           "graphs are ordered by the streams that they are launched in.";
  }
  if (earlier.source == Source::per_thread_stream || later.source == Source::per_thread_stream) {
    return "A per-thread default stream is an ordinary stream: unlike the legacy default stream, it does not "
           "wait for the others. Order the two with an event or cudaStreamSynchronize.";
  }
  return "Put both in one stream, or make one wait for the other with an event or cudaStreamSynchronize.";
}

void RaceReporter::report_race(const RaceDetails& race) {
  const RacingAccess& earlier = race.earlier;
  const RacingAccess& later = race.later;
  const bool spans_work = earlier.work != later.work;
  const auto note_on = [&](const RacingAccess& access) {
    const LineId line = access.record.line() != no_line ? access.record.line() : access.work->line;
    return note(line, description_of(access, spans_work));
  };
  const std::string element = race.is_mbarrier
                                  ? place_of_mbarrier(race.memory, race.offset)
                                  : element_of(race.memory, static_cast<int64_t>(race.offset), race.width);
  if (is_harmless(race.cause)) {
    return diagnostics.warn({Kind::data_race,
                             "no acquire before an access to " + element,
                             {note_on(later), note_on(earlier)},
                             advice_for(race)});
  }
  if (diagnostics.race_observer != nullptr) {
    diagnostics.race_observer->on_race({race.memory, race.offset, race.width, actor_of(earlier),
                                        action_of(earlier), actor_of(later), action_of(later), spans_work});
  }
  report::Finding finding{
      Kind::data_race, "data race on " + element, {note_on(earlier), note_on(later)}, advice_for(race)};
  if (const std::string aliases = advice_on_aliases(race.memory); !aliases.empty())
    finding.advice += " " + aliases;
  if (blames_block_fence(race))
    finding.notes.push_back(note(race.block_fence, later.work->cluster.count() > 1
                                                       ? "this fence is only for its own block or cluster"
                                                       : "this fence is only for its own block"));
  finding.advice += advice_on_variables();
  if (const Inspector* inspector = diagnostics.inspector();
      inspector != nullptr && diagnostics.is_news(finding)) {
    const auto variables_of = [&](const RacingAccess& access) {
      return inspector->indices_at({actor_of(access), race.memory, race.offset, race.width,
                                    access.record.writes(), &access == &earlier});
    };
    if (!spans_work) finding.notes[0].variables = variables_of(earlier);
    finding.notes[1].variables = variables_of(later);
  }
  diagnostics.add(finding);
}

}  // namespace warpschool::sim
