/// @file
/// Follows a launch's asynchronous copies and products, and counts what runs beside what.
#pragma once

#include <unordered_map>

#include "report/pipeline.hpp"
#include "sim/observers/copies_in_flight.hpp"

namespace warpschool::sim {

/// Makes the report::PipelineCounts of each launch. Its member functions that begin with `on_` are
/// Observer's.
class PipelineCounter : public Observer {
 public:
  [[nodiscard]] Detail detail() const override { return Detail::instructions; }
  void on_work_begin(const Work& /*work*/) override { *this = {}; }
  void on_block_end(uint64_t block) override;
  void on_instruction(const Place& place, const Instruction& instruction, LaneMask lanes) override;
  void on_access(const Access& access) override;
  void on_barrier(const Place& place) override;
  void on_async_issue(const Place& place, LaneMask lanes, Agent agent) override;
  void on_complete_tx(const Place& place, Agent agent, SyncObject mbarrier, uint32_t bytes) override;
  void on_copies_arrive(const Place& place, LaneMask lanes, SyncObject mbarrier) override;
  void on_commit_group(const Place& place, LaneMask lanes, GroupKind kind) override;
  void on_wait_for_groups(const Place& place, LaneMask lanes, GroupKind kind, uint32_t pending) override;
  void on_phase_end(SyncObject object) override;
  void on_wait(const Place& place, LaneMask lanes, SyncObject object) override;
  void on_relaxed_wait(const Place& place, LaneMask lanes, SyncObject object) override {
    on_wait(place, lanes, object);
  }

  /// Of the latest launch's blocks that have ended.
  [[nodiscard]] const report::PipelineCounts& counts() const { return counts_; }
  /// The most that one of them has had in flight.
  [[nodiscard]] uint64_t most_bytes_in_flight() const { return most_bytes_in_flight_; }

 private:
  /// A number of bulk copies for each mbarrier, by SyncObject::id.
  using CopyCounts = std::map<uint64_t, uint64_t>;

  struct WarpState {
    uint64_t copied_bytes = 0;
    bool has_multiplied = false;
    uint32_t wgmma_groups = 0;  ///< Committed, and not yet waited for.
    /// Each warp's waits are kept apart, since on a GPU the others do not run as far ahead as they do here.
    CopyCounts waited_for;
  };

  struct BlockState {
    CopiesInFlight copies;
    CopyCounts issued;
    CopyCounts waited_for_by_all;  ///< As of the last barrier.
    std::map<int, WarpState> warps;
  };

  WarpState& warp_at(const Place& place);

  std::unordered_map<uint64_t, BlockState> blocks_;
  report::PipelineCounts counts_;
  uint64_t most_bytes_in_flight_ = 0;
  int receivers_ = 0;  ///< The blocks that the last bulk copy has served so far.
};

}  // namespace warpschool::sim
