/// @file
/// Names the operation that was in flight, and the wait or the fence that would have covered it.
#include "sim/checkers/async_finding.hpp"

#include "sim/checkers/race_finding.hpp"

namespace warpschool::sim {
namespace {

const char* name_of_agent(AsyncRecord record) {
  const bool reduces = record.action() == Action::atomic;
  switch (record.agent()) {
    case Agent::cp_async: return "`cp.async`";
    case Agent::wgmma: return "`wgmma`";
    case Agent::st_async: return reduces ? "`red.async`" : "`st.async`";
    default: return reduces ? "bulk reduction" : "bulk copy";
  }
}

/// Which wait would have covered an operation that is still in flight.
std::string advice_on_wait(AsyncRecord record, GroupProgress progress) {
  using Step = GroupProgress::Step;
  const Agent agent = record.agent();
  if (completes_on_mbarrier(agent)) {
    return "It is over only for a thread that has seen the end of its phase of the mbarrier, or that is "
           "ordered "
           "after one; __syncthreads() does not wait for it. Loop on `mbarrier.try_wait` first. If there is "
           "such "
           "a loop, check its barrier and its parity, and that `expect_tx` counts the bytes of every copy.";
  }
  const char* family = agent == Agent::cp_async ? "cp.async"
                       : agent == Agent::wgmma  ? "wgmma"
                                                : "cp.async.bulk";
  const char* suffix = agent == Agent::bulk_store && record.action() == Action::load ? ".read" : "";
  switch (progress.step) {
    case Step::open:
      return fmt::format(
          "Its thread has not closed its group yet, and __syncthreads() does not wait for it. "
          "`{0}.commit_group` "
          "and then `{0}.wait_group{1} 0` would cover it{2}.",
          family, suffix,
          agent == Agent::cp_async
              ? ", as __pipeline_commit() and __pipeline_wait_prior(0) do. So would a wait for "
                "an mbarrier that `cp.async.mbarrier.arrive` has tied it to"
              : "");
    case Step::committed:
      return fmt::format(
          "Its thread {4}{2}. `{0}.wait_group{1} N` leaves the newest N groups in flight, so it takes an N "
          "of {3} to cover this one. That wait must come before the barrier or the arrival that lets "
          "others use the memory.",
          family, suffix,
          progress.newer_groups == 0 ? "" : " and " + counted(progress.newer_groups, "newer one"),
          progress.newer_groups == 0 ? "0" : fmt::format("{} or less", progress.newer_groups),
          progress.is_passed_over ? "has waited, but with too large an N. By then it had closed its group"
                                  : "has not waited for it, though it has closed its group");
    case Step::sources_free:
      return "Its thread has waited with `cp.async.bulk.wait_group.read`, which says only that the source "
             "has "
             "been read. Wait without `.read` before the destination is used.";
    default:
      return fmt::format(
          "Its own thread does wait for it, with `{}.wait_group`, but nothing puts that wait before this "
          "access. A "
          "wait covers only the {}'s own operations, and only what follows it. Wait first, and then pass the "
          "barrier, or arrive at the mbarrier, that lets other threads use the memory.",
          family, agent == Agent::wgmma ? "warpgroup" : "thread");
  }
}

/// " of block 1", where that is not plain.
std::string owner_of(const Region& region, const Work& work) {
  return region.label.space == Space::shared && work.cluster.count() > 1
             ? " of " + block_name(region.owner, work.grid)
             : "";
}

Actor issuer_of(const AgentAccess& access) {
  return {access.record.line(), access.block, access.work->is_kernel ? access.record.thread() : -1};
}

}  // namespace

std::string AsyncReporter::place_of(const RacingBytes& bytes) const {
  if (bytes.is_mbarrier) return place_of_mbarrier(bytes.region->label, bytes.offset);
  return element_of(bytes.region->label, static_cast<int64_t>(bytes.offset), bytes.width);
}

report::Note AsyncReporter::note_on(const AgentAccess& access, const std::string& remark) const {
  const Work& work = *access.work;
  const AsyncRecord record = access.record;
  std::string actor = work.is_kernel ? thread_name(issuer_of(access), work.grid, work.block) : work.name;
  if (work.number != diagnostics.work()->number) actor += fmt::format(" of `{}`", work.name);
  if (record.agent() != Agent::thread) actor += fmt::format(" issues a {} that", name_of_agent(record));
  return note(record.line() != no_line ? record.line() : work.line,
              fmt::format("{} {} it{}", actor, verb_for(record.action()), remark));
}

report::Note AsyncReporter::note_on_use(const RacingBytes& bytes, const AgentAccess& access,
                                        const std::string& remark) const {
  if (!bytes.is_mbarrier) return note_on(access, remark);
  const std::string verb = access.record.agent() == Agent::thread
                               ? "uses"
                               : fmt::format("issues a {} that completes on", name_of_agent(access.record));
  return note(access.record.line(),
              fmt::format("{} {} that mbarrier{}", who(issuer_of(access)), verb, remark));
}

void AsyncReporter::report_race(const RacingBytes& bytes, const AgentAccess& earlier,
                                const AgentAccess& later, report::Finding finding) {
  if (diagnostics.race_observer != nullptr) {
    const auto action_in = [](const AgentAccess& one) {
      return one.record.action() == Action::load ? Action::load : Action::store;
    };
    diagnostics.race_observer->on_race({bytes.region->label, bytes.offset, bytes.width, issuer_of(earlier),
                                        action_in(earlier), issuer_of(later), action_in(later),
                                        earlier.work != later.work});
  }
  // A block with asynchronous operations cannot be run again, so only the later thread has its variables.
  if (const Inspector* inspector = diagnostics.inspector())
    finding.notes.back().variables = inspector->index_of(issuer_of(later));
  diagnostics.add(finding);
}

void AsyncReporter::report_unordered(const RacingBytes& bytes, const AgentAccess& earlier,
                                     const AgentAccess& later, GroupProgress progress) {
  report::Finding finding{Kind::data_race,
                          "data race on " + place_of(bytes) + owner_of(*bytes.region, *later.work),
                          {note_on(earlier), note_on(later)}};
  if (earlier.work != later.work) {
    finding.advice = std::string("Nothing orders the two. ") + how_to_order(*earlier.work, *later.work);
  } else if (earlier.record.agent() == Agent::thread) {
    finding.advice = fmt::format(
        "A {} may touch its memory as soon as it is issued, and nothing puts the other access before that. "
        "Before a "
        "buffer is filled or handed on, every thread must have finished with it: pass a barrier, or wait for "
        "an "
        "mbarrier at which each arrives when it has.",
        name_of_agent(later.record));
  } else {
    const auto fills = [](AsyncRecord one) {
      return one.agent() == Agent::bulk_load && one.action() == Action::store;
    };
    const bool refills = fills(earlier.record) && fills(later.record);
    finding.notes.back() = note_on(later, ", while the first may still be in flight");
    finding.advice =
        fmt::format("A {} goes on after its instruction. {}", name_of_agent(earlier.record),
                    refills ? "Before a slot of a ring is filled again, wait until its readers have "
                              "released it: at an mbarrier of its own, with the parity of the round "
                              "before, or at a barrier. Or should the two copies go to different places?"
                            : advice_on_wait(earlier.record, progress));
  }
  report_race(bytes, earlier, later, finding);
}

void AsyncReporter::report_no_proxy_fence(const RacingBytes& bytes, const AgentAccess& write,
                                          const AgentAccess& later) {
  const bool overwrites = later.record.action() == Action::store;
  const report::Finding finding{
      Kind::data_race,
      fmt::format("{} on {}: no proxy fence", overwrites ? "unordered writes" : "data race", place_of(bytes)),
      {note_on(write), note_on(later, ", through the async proxy")},
      fmt::format("A {} reaches memory by another path than a thread's stores and `cp.async`, and barriers "
                  "do not order "
                  "the two paths. {} Put `fence.proxy.async{}` after the write{}, before the barrier.",
                  name_of_agent(later.record),
                  overwrites ? "Current GPUs get two writes right, but PTX does not promise it."
                             : "So it may see the old bytes.",
                  bytes.region->label.space == Space::shared ? ".shared::cta" : ".global",
                  write.record.agent() == Agent::thread ? "" : " and its wait")};
  if (overwrites) return diagnostics.warn(finding);
  report_race(bytes, write, later, finding);
}

void AsyncReporter::report_before_start(const RacingBytes& bytes, const AgentAccess& access) {
  diagnostics.add(
      {Kind::data_race,
       fmt::format("access to {} of a block that may not have started", place_of(bytes)),
       {note_on_use(bytes, access, " in " + block_name(bytes.region->owner, access.work->grid))},
       "The blocks of a cluster are resident together, but need not start at the same moment, and a block's "
       "shared memory exists only once it has. Call cluster.sync() before the first access to another "
       "block's."});
}

void AsyncReporter::report_after_exit(const RacingBytes& bytes, const AgentAccess& access) {
  const bool is_own = access.block == bytes.region->owner;
  const char* cure =
      "End the kernel with cluster.sync(), so that no block leaves while its memory is still in use.";
  if (is_own && bytes.is_mbarrier)
    cure = "Start no copy for a tile after the last, or wait for its phase before the end.";
  if (access.record.agent() == Agent::bulk_store) {
    cure =
        "End the kernel with `cp.async.bulk.commit_group` and `cp.async.bulk.wait_group.read 0` in the "
        "thread that issued the copy.";
  }
  diagnostics.add(
      {Kind::data_race,
       fmt::format("access to {} of a block that may have exited", place_of(bytes)),
       {note_on_use(bytes, access,
                    is_own ? ", and its block exits without waiting for that"
                           : fmt::format(" in {}, which does not wait for that before it exits",
                                         block_name(bytes.region->owner, access.work->grid)))},
       std::string("A block's shared memory is given to another as soon as its last thread exits. ") + cure});
}

}  // namespace warpschool::sim
