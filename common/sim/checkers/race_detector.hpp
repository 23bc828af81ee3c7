/// @file
/// Finds data races: two accesses to one place, one of them a write, that happens_before.hpp does not order.
#pragma once

#include "sim/checkers/async_races.hpp"
#include "sim/checkers/checker.hpp"
#include "sim/checkers/race_finding.hpp"
#include "sim/checkers/region_shadow.hpp"

namespace warpschool::sim {

/// Compares each access with the records in its region's ShadowMemory. One piece of work gets one finding.
///
/// Three shortcuts make it quick, and none of them changes what it finds:
/// - A warp's access to consecutive cells is checked and recorded as one.
/// - Most reads of shared memory are only listed: see DeferredReads.
/// - A test's inputs need no records, since any write to one is a finding already.
class RaceDetector : public RaceReporter {
 public:
  using RaceReporter::RaceReporter;

  [[nodiscard]] Detail detail() const override { return Detail::all_memory; }
  [[nodiscard]] std::unique_ptr<Observer> make_block_observer() const override;

  void on_work_begin(const Work& work) override;
  void on_idle() override;
  void on_access(const Access& access) override;
  void on_transfer(const Transfer& transfer) override;
  void on_free_in_stream(const Region& region) override;

  void on_block_run(uint64_t block) override { order_.run_block(block); }
  void on_block_end(uint64_t block) override;
  void on_barrier(const Place& /*place*/) override { order_.pass_barrier(); }
  void on_warp_sync(const Place& place, LaneMask lanes, bool is_whole_warp) override {
    order_.sync_warp(place.warp, lanes, is_whole_warp);
  }
  void on_device_launch(const Place& place, int lane, size_t descendant) override {
    // The block that finds itself the last needs no fence of its own before it launches.
    order_.fence(place, lane_bit(lane), {.scope = Scope::device, .acquires = true});
    order_.launch(place.warp, lane, descendant);
  }
  void on_shuffle(const Place& place, LaneMask lanes) override { order_.share_flags(place.warp, lanes); }
  void on_fence(const Place& place, LaneMask lanes, const Ordering& ordering) override {
    order_.fence(place, lanes, ordering);
  }
  void on_arrive(const Place& place, LaneMask lanes, SyncObject object) override {
    order_.arrive(place.warp, lanes, object);
  }
  void on_phase_end(SyncObject object) override { order_.end_phase(object); }
  void on_wait(const Place& place, LaneMask lanes, SyncObject object) override {
    order_.wait(place.warp, lanes, object);
  }
  void on_relaxed_arrive(const Place& place, LaneMask lanes, SyncObject object) override {
    order_.arrive_relaxed(place.warp, lanes, object);
  }
  void on_relaxed_wait(const Place& place, LaneMask lanes, SyncObject object) override {
    order_.wait_relaxed(place.warp, lanes, object);
  }
  void on_wait_for_primary(const Place& place, LaneMask lanes) override {
    order_.wait_for_primary(place.warp, lanes);
  }
  void on_proxy_fence(const Place& place, LaneMask lanes, ProxyFence fence) override {
    async_.order.fence_proxy(place.warp, lanes, fence);
  }
  void on_async_issue(const Place& /*place*/, LaneMask /*lanes*/, Agent /*agent*/) override {
    async_.order.issue();
  }
  void on_complete_tx(const Place& /*place*/, Agent agent, SyncObject object, uint32_t /*bytes*/) override {
    async_.order.complete_tx(agent, object);
  }
  void on_copies_arrive(const Place& place, LaneMask lanes, SyncObject object) override {
    async_.order.arrive_copies(place.warp, lanes, object);
  }
  void on_commit_group(const Place& place, LaneMask lanes, GroupKind kind) override {
    async_.order.commit(place.warp, lanes, kind);
  }
  void on_wait_for_groups(const Place& place, LaneMask lanes, GroupKind kind, uint32_t pending) override {
    async_.order.wait(place.warp, lanes, kind, pending);
  }

 private:
  struct Visit;

  void on_async_access(const Access& access);
  void record_deferred(const Region& region, const DeferredReads::Read& read);
  [[gnu::always_inline]] inline bool records_first_use(const Access& access, AccessRecord of_lane_0);
  bool defers(const Access& access, AccessRecord of_lane_0);
  template <class Offset>
  void record_lanes(Visit& visit, const PerLane<Offset>& offsets, LaneMask lanes, bool is_contiguous,
                    AccessRecord of_lane_0);
  template <uint64_t count>
  [[gnu::always_inline]] inline bool record_as_one(const Visit& visit, const ShadowMemory::Cells& cells,
                                                   size_t first_cell, AccessRecord of_lane_0);
  void record(const Visit& visit, size_t cell, AccessRecord fresh);
  void check(const Visit& visit, size_t cell, AccessRecord old, AccessRecord fresh);
  void keep(const Visit& visit, size_t cell, AccessRecord kept, AccessRecord running);
  [[nodiscard]] bool are_in_one_block(const Visit& visit, AccessRecord old, AccessRecord fresh) const;
  [[nodiscard]] bool may_overlap(const Visit& visit, AccessRecord old, AccessRecord fresh) const;
  [[nodiscard]] bool is_needless(const Visit& visit, AccessRecord old, AccessRecord fresh) const;
  void report(const Visit& visit, size_t cell, AccessRecord old, AccessRecord fresh, RaceCause cause);

  HappensBefore order_;
  ShadowMemory::Clock clock_;
  AsyncRaces async_{diagnostics, order_, clock_};
  bool runs_ahead_ = false;  ///< It is a block observer, and looks only at shared memory.
  bool has_found_ = false;   ///< In the running work.
  bool has_warned_ = false;  ///< Likewise.
};

}  // namespace warpschool::sim
