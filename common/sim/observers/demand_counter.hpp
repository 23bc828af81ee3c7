/// @file
/// Counts what a launch would ask of each part of an H100, for the estimate of its time.
#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "sim/observers/cache_model.hpp"
#include "sim/observers/critical_path.hpp"

namespace warpschool::sim {

/// Takes each launch's events through the models of the caches and of each warp's critical path.
class DemandCounter final : public Observer {
 public:
  /// The latest launch's counts so far.
  [[nodiscard]] const report::Demand& demand() const { return demand_; }

  [[nodiscard]] Detail detail() const override { return Detail::instructions; }
  void on_work_begin(const Work& work) override;
  void on_block_run(uint64_t block) override;
  void on_block_end(uint64_t block) override;
  void on_instruction(const Place& place, const Instruction& instruction, LaneMask lanes) override;
  void on_access(const Access& access) override;
  void on_barrier(const Place& place) override;
  void on_fence(const Place& place, LaneMask lanes, const Ordering& ordering) override;
  void on_commit_group(const Place& place, LaneMask lanes, GroupKind kind) override;
  void on_wait_for_groups(const Place& place, LaneMask lanes, GroupKind kind, uint32_t pending) override;
  void on_arrive(const Place& place, LaneMask lanes, SyncObject object) override;
  void on_copies_arrive(const Place& place, LaneMask lanes, SyncObject mbarrier) override;
  void on_phase_end(SyncObject object) override;
  void on_wait(const Place& place, LaneMask lanes, SyncObject object) override;
  void on_relaxed_arrive(const Place& place, LaneMask lanes, SyncObject object) override {
    on_arrive(place, lanes, object);
  }
  void on_relaxed_wait(const Place& place, LaneMask lanes, SyncObject object) override {
    on_wait(place, lanes, object);
  }
  void on_complete_tx(const Place& place, Agent /*agent*/, SyncObject mbarrier, uint32_t /*bytes*/) override {
    on_copies_arrive(place, all_lanes, mbarrier);
  }

 private:
  /// The times of a named barrier, an mbarrier or a cluster's barrier.
  struct Phase {
    Cycles last_arrival = 0;
    Cycles last_end = 0;
  };

  Cycles count_shared_access(const Access& access);
  Cycles count_global_access(const Access& access);
  void count_global_atomic(const Access& access);
  Cycles exchange_flags(const Access& access, Cycles arrival);
  CriticalPath& path_at(const Place& place) { return (*warps_)[place.warp]; }
  Phase& phase_of(SyncObject object) { return phases_[{object.block, object.id}]; }

  report::Demand demand_;
  std::optional<CacheModel> caches_;
  size_t warps_per_block_ = 0;
  std::unordered_map<uint64_t, std::vector<CriticalPath>> blocks_;  ///< Those that have begun and not ended.
  std::vector<CriticalPath>* warps_ = nullptr;                      ///< Those of the running block.
  std::map<std::pair<uint64_t, uint64_t>, Phase> phases_;           ///< By block and id.
  std::unordered_map<uint64_t, Cycles> flags_;  ///< When a strong store first reached each global address.
  std::unordered_map<uint64_t, uint64_t> slice_passes_;  ///< Of global atomics.
  const InstructionKind* kind_ = nullptr;                ///< Of the running instruction.
};

}  // namespace warpschool::sim
