/// @file
/// Which accesses the CUDA memory model puts before which.
///
/// An access comes before another if the same thread made both; if a barrier or a `__syncwarp` that both
/// threads passed lies between them; if the first thread then arrived at a SyncObject for which the second
/// has waited; if it then released a flag that the second has acquired; if streams order their two pieces of
/// work; or by a chain of such steps. The order in which the simulator happened to run them counts for
/// nothing.
///
/// To release a flag is to write it with `.release`, or after a fence. To acquire one is to read it with
/// `.acquire`, or before a fence. In both cases the scope must hold both threads. They may be in different
/// kernels.
#pragma once

#include <map>

#include "sim/device/events.hpp"
#include "sim/sync/vector_clocks.hpp"
#include "sim/sync/work_history.hpp"

namespace warpschool::sim {

/// How a thread has come to see a flag that was released after some access, without acquiring it.
enum class Observed {
  never,       ///< It has not.
  by_polling,  ///< By a load, or by an atomic such as a lock's.
  by_ticket,   ///< By an atomic that counts, as when a block finds that it is the last.
};

/// Follows a program's synchronisation.
class HappensBefore {
 public:
  using Clock = VectorClocks::Clock;  ///< See VectorClocks.
  using Epoch = VectorClocks::Epoch;  ///< Likewise.

  /// An epoch that comes before some lanes of a warp.
  struct KnownEpoch {
    Epoch epoch;         ///< The epoch.
    LaneMask lanes = 0;  ///< The lanes.
  };

  /// The time of an access that is made now.
  [[nodiscard]] Time now() const { return now_; }

  /// Starts a new time, and returns it.
  Time tick() { return ++now_; }

  /// Whether the running work's blocks are in clusters, and so can reach each other's shared memory.
  [[nodiscard]] bool has_clusters() const { return has_clusters_; }

  /// The running block.
  [[nodiscard]] uint64_t block() const { return block_->number; }

  /// When it last passed a barrier, or started.
  [[nodiscard]] Time last_barrier() const { return block_->last_barrier; }

  /// All threads' accesses to this region from before this time come before all that the running block does.
  [[nodiscard]] Time horizon(const Region& region) const {
    if (region.label.space != Space::shared) return horizon_;
    return has_clusters_ ? async_horizon(region) : block_->last_barrier;
  }

  /// The same for asynchronous operations, which no barrier ends.
  [[nodiscard]] Time async_horizon(const Region& region) const {
    if (region.label.space != Space::shared) return horizon_;
    return has_clusters_ && region.owner != block_->number ? blocks_.at(region.owner).began : block_->began;
  }

  /// All accesses from this time on were made by the running block.
  [[nodiscard]] Time turn_began() const { return turn_began_; }

  /// A quick test for the commonest cases of precedes(). If false, it may still precede.
  [[nodiscard]] bool plainly_precedes(Time time, int thread, int running_thread) const {
    return time >= turn_began_ && (thread == running_thread || time < block_->last_barrier);
  }

  /// Whether what a thread did at a time comes before what a thread of the running block does now.
  bool precedes(Time time, int thread, int running_thread);

  /// For an access that precedes: whether it is another block's, and does so only through an mbarrier with a
  /// block's scope. CUTLASS hands a buffer back in that way, but it publishes no store.
  bool is_out_of_scope(Time time, int thread, int running_thread);

  /// Whether other work is the running kernel's primary, and a thread of the running block has yet to wait
  /// for it.
  bool may_overlap_with(const Work& other, int running_thread);

  /// Whether two blocks of the running kernel are in one cluster.
  [[nodiscard]] bool are_in_one_cluster(uint64_t one, uint64_t other) const;

  /// An epoch that covers an operation of the running work, and comes before a thread of the running block.
  std::optional<KnownEpoch> find_before(const Operation& operation, int running_thread);

  /// Whether a clock covers an operation of the running work.
  bool covers(Clock clock, const Operation& operation) { return clocks_.find(clock, operation).has_value(); }

  /// Whether a thread of the running block can be sure that another block of its cluster has started.
  bool knows_start_of(uint64_t block, int running_thread);

  /// Whether an operation is over before the last thread of the running block exits. All must have.
  bool precedes_exit(const Operation& operation);

  /// All that comes before these lanes: their own past, their block's up to its last barrier, that of lanes
  /// that they have synchronised with, and whatever they have acquired.
  Clock past_of(int warp, LaneMask lanes);

  /// Puts an epoch before all that these lanes do from now on.
  void acquire_epoch(int warp, LaneMask lanes, const Epoch& epoch);

  /// Puts an epoch before the end of an object's phase.
  void add_to_phase(SyncObject object, const Epoch& epoch);

  /// For an access that does not precede: whether it would, had the running thread acquired what it has seen.
  Observed observed(Time time, int thread, int running_thread);

  /// The line of a fence, only for this block, that came after this time and before a flag; or no_line.
  [[nodiscard]] LineId block_fence_after(Time time, uint64_t block) const;

  /// Whether the address of an access's first lane is a flag that a thread of its kernel has released.
  [[nodiscard]] bool is_flag(const Access& access) const {
    const auto flag = flags_.find(key_of(access, first_lane(access.lanes)));
    return flag != flags_.end() && flag->second.work_began == work_began_;
  }

  /// The running work.
  [[nodiscard]] const Work& work() const { return works_.running(); }

  /// The work and the block that ran at a time that is not before the horizon.
  [[nodiscard]] std::pair<const Work*, uint64_t> runner_at(Time time) const;

  void begin_work(const Work& work);                                         ///< @see Observer::on_work_begin
  void forget_work();                                                        ///< @see Observer::on_idle
  void run_block(uint64_t block);                                            ///< @see Observer::on_block_run
  void end_block(uint64_t block);                                            ///< @see Observer::on_block_end
  void pass_barrier();                                                       ///< @see Observer::on_barrier
  void sync_warp(int warp, LaneMask lanes, bool whole_warp);                 ///< @see Observer::on_warp_sync
  void fence(const Place& place, LaneMask lanes, const Ordering& ordering);  ///< @see Observer::on_fence
  void arrive(int warp, LaneMask lanes, SyncObject object);                  ///< @see Observer::on_arrive
  void end_phase(SyncObject object);                                         ///< @see Observer::on_phase_end
  void wait(int warp, LaneMask lanes, SyncObject object);                    ///< @see Observer::on_wait
  void arrive_relaxed(int warp, LaneMask lanes, SyncObject object);  ///< @see Observer::on_relaxed_arrive
  void wait_relaxed(int warp, LaneMask lanes, SyncObject object);    ///< @see Observer::on_relaxed_wait

  /// @see Observer::on_wait_for_primary
  void wait_for_primary(int warp, LaneMask lanes);

  /// @see Observer::on_device_launch
  void launch(int warp, int lane, size_t descendant) {
    launches_[descendant] = past_of(warp, lane_bit(lane));
  }

  /// Gives the lanes of a shuffle what any of them has from flags. One lane often reads a flag for its warp,
  /// as in cooperative groups' wide tiles. The lanes' own accesses stay unordered.
  void share_flags(int warp, LaneMask lanes);

  /// Passes clocks between the lanes of an atomic or volatile access and the flags that they touch.
  void use_flags(const Access& access);

 private:
  /// A clock for each scope.
  struct Scoped {
    Clock block = VectorClocks::empty;    ///< For the threads of one block.
    Clock cluster = VectorClocks::empty;  ///< For those of one cluster, in a launch that has any.
    Clock device = VectorClocks::empty;   ///< For all threads.
  };

  /// The clocks of a thread, or those that a barrier has made a whole block's.
  struct View {
    Clock acquired = VectorClocks::empty;   ///< What comes before its next access.
    Scoped observed;                        ///< What the flags that it has read hold. A fence acquires this.
    Clock by_ticket = VectorClocks::empty;  ///< The part of that which came with a ticket.
    Scoped fenced;  ///< What came before its last fence. A flag that it writes gets this.
  };

  struct Phases {
    Clock arriving = VectorClocks::empty;
    Clock remote_arriving = VectorClocks::empty;  ///< At an mbarrier, from other blocks.
    Clock ended = VectorClocks::empty;
    Clock ended_for_block = VectorClocks::empty;   ///< As a wait with a block's scope gets that.
    Clock relaxed_arriving = VectorClocks::empty;  ///< What came before relaxed arrivals, fenced or not.
    Clock relaxed_ended = VectorClocks::empty;
  };

  struct WarpState {
    Time last_full_sync = 0;
    LaneMask after_primary = 0;        ///< The lanes that have run `griddepcontrol.wait` themselves.
    std::vector<PerLane<Time>> syncs;  ///< [a][b]: what b did before this time comes before a. Often empty.
    std::vector<View> views;           ///< What each lane has added since the last barrier. Often empty.
  };

  /// A fence whose scope is only its block.
  struct BlockFence {
    Time time = 0;
    LineId line = no_line;
  };

  struct BlockState {
    uint64_t number = 0;
    Time began = 0;
    Time last_barrier = 0;                   ///< Or its start.
    Clock waited_for = VectorClocks::empty;  ///< What relaxed arrivals and waits put before its exit.
    View view;
    BlockFence block_fence;  ///< Its last fence, if that was one of these.
    std::vector<WarpState> warps;
    std::map<uint64_t, Phases> objects;  ///< By SyncObject::id.
  };

  /// What has been released at one address.
  struct Flag {
    Scoped released;
    uint64_t block = 0;   ///< `released.block` is for this one, and `released.cluster` for its cluster.
    Time work_began = 0;  ///< Tells that block's kernel from others.
  };

  /// A kernel that has used a flag of the device's scope, and so may have synchronised with another.
  struct FlagUser {
    const Work* work;
    Time began;
    Clock acquired = VectorClocks::empty;  ///< By any of its threads. It comes before the kernel's end.
  };

  /// From `began` until the next turn, one block of one piece of work ran.
  struct Turn {
    Time began;
    uint64_t block;
    const Work* work;
  };

  bool has_acquired(const Operation& operation, int running_thread);
  void merge(View& into, const View& from);
  View& view_of(int warp, int lane);
  [[nodiscard]] Time last_sync(int thread, int with_lane) const;
  void add(Clock& into, Clock from) { into = clocks_.join(into, from); }
  void add(Scoped& into, const Scoped& from);
  void acquire(View& into, const Scoped& released, Scope scope);
  [[nodiscard]] Scoped in_scope(Clock clock, Scope scope) const;
  void arrive_fenced(int warp, LaneMask lanes, SyncObject object);
  void acquire_clock(int warp, LaneMask lanes, Clock clock);
  Phases& phases_of(SyncObject object) { return blocks_.at(object.block).objects[object.id]; }
  [[nodiscard]] bool is_remote_mbarrier(SyncObject object) const {
    return object.id >= SyncObject::first_mbarrier && object.block != block_->number;
  }
  [[nodiscard]] uint64_t key_of(const Access& access, int lane) const;
  void use_flag(const Access& access, int lane, const Scoped& released);

  Time now_ = 1;
  Time horizon_ = 1;
  Time work_began_ = 1;
  Time turn_began_ = 1;
  bool has_clusters_ = false;
  WorkHistory works_;
  std::vector<Turn> turns_;

  std::map<uint64_t, BlockState> blocks_;
  BlockState* block_ = nullptr;
  VectorClocks clocks_;
  std::map<size_t, Clock> launches_;  ///< By Work::descendant: what came before a thread launched it.
  std::unordered_map<uint64_t, Flag> flags_;
  std::vector<FlagUser> flag_users_;
  Clock at_start_ = VectorClocks::empty;  ///< What each thread of the running work starts with.
  std::unordered_map<uint64_t, BlockFence> block_fences_;  ///< By block: the last that a flag has followed.
};

}  // namespace warpschool::sim
