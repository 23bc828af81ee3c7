/// @file
/// Which accesses the CUDA memory model puts before which.
///
/// An access comes before another if the same thread made both; if a barrier or a `__syncwarp` that both
/// threads passed lies between them; if a fence followed it and the other thread then read a flag that was
/// written after the fence; if streams order their two pieces of work; or by a chain of such steps. The order
/// in which the simulator happened to run them counts for nothing.
#pragma once

#include <deque>
#include <map>

#include "sim/device/events.hpp"
#include "sim/sync/vector_clocks.hpp"

namespace warpschool::sim {

/// Follows a program's synchronisation.
class HappensBefore {
 public:
  /// The time of an access that is made now.
  [[nodiscard]] Time now() const { return now_; }

  /// All accesses to this kind of memory from before this time come before all that the running block does.
  [[nodiscard]] Time horizon(Space space) const {
    return space == Space::shared ? block_->last_barrier : horizon_;
  }

  /// Whether an access at this time was made by the running block, in its present turn.
  [[nodiscard]] bool is_in_this_turn(Time time) const { return time >= turn_began_; }

  /// A quick test for the commonest cases of precedes(). If false, it may still precede.
  [[nodiscard]] bool plainly_precedes(Time time, int thread, int running_thread) const {
    return is_in_this_turn(time) && (thread == running_thread || time < block_->last_barrier);
  }

  /// Whether what a thread did at a time comes before what a thread of the running block does now.
  bool precedes(Time time, int thread, int running_thread);

  /// The work and the block that ran at a time that is not before the horizon.
  [[nodiscard]] std::pair<const Work*, uint64_t> runner_at(Time time) const;

  void begin_work(const Work& work);                          ///< @see Observer::on_work_begin
  void forget_work();                                         ///< @see Observer::on_idle
  void run_block(uint64_t block);                             ///< @see Observer::on_block_run
  void end_block(uint64_t block);                             ///< @see Observer::on_block_end
  void pass_barrier();                                        ///< @see Observer::on_barrier
  void sync_warp(int warp, LaneMask lanes, bool whole_warp);  ///< @see Observer::on_warp_sync
  void fence(int warp, LaneMask lanes, Scope scope);          ///< @see Observer::on_fence

  /// Passes knowledge between the lanes of an atomic or volatile access and the flags that they touch.
  void use_flags(const Access& access);

 private:
  /// What a thread, or a whole block, knows and has made ready to tell.
  struct View {
    VectorClocks::Set learnt = VectorClocks::nothing;
    VectorClocks::Set for_block = VectorClocks::nothing;   ///< Behind a fence of any scope.
    VectorClocks::Set for_device = VectorClocks::nothing;  ///< Behind a fence for the whole device.
  };

  struct WarpState {
    Time last_full_sync = 0;
    std::vector<PerLane<Time>> syncs;  ///< [a][b]: what b did before this time comes before a. Often empty.
    std::vector<View> views;           ///< What each lane has added since the last barrier. Often empty.
  };

  struct BlockState {
    uint64_t number = 0;
    Time last_barrier = 0;  ///< Or its start.
    View view;
    std::vector<WarpState> warps;
  };

  /// What a thread learns by reading one address.
  struct Flag {
    VectorClocks::Set for_device = VectorClocks::nothing;
    VectorClocks::Set for_block = VectorClocks::nothing;
    uint64_t block = 0;  ///< The block that `for_block` is for.
  };

  /// From `began` until the next turn, one block of one piece of work ran.
  struct Turn {
    Time began;
    uint64_t block;
    const Work* work;
  };

  void merge(View& into, const View& from);
  View& view_of(int warp, int lane);
  [[nodiscard]] Time last_sync(int thread, int with_lane) const;
  void use_flag(const Access& access, int lane);

  Time now_ = 1;
  Time horizon_ = 1;
  Time turn_began_ = 1;
  std::deque<std::pair<Time, Work>> works_;  ///< Since the device was idle, with their start times.
  std::vector<std::map<uint64_t, Time>> starts_by_stream_;  ///< The same times, by stream and number in it.
  std::vector<Turn> turns_;

  std::map<uint64_t, BlockState> blocks_;
  BlockState* block_ = nullptr;
  VectorClocks clocks_;
  std::unordered_map<uint64_t, Flag> flags_;
};

}  // namespace warpschool::sim
