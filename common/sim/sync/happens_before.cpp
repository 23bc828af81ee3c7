/// @file
/// Follows barriers, fences, flags and streams.
#include "sim/sync/happens_before.hpp"

#include <algorithm>
#include <utility>

namespace warpschool::sim {
namespace {

/// In an epoch, this block stands for all of a kernel's primary.
constexpr uint64_t primary_grid = UINT64_MAX;

/// And this one for all the work that streams put before the epoch's kernel.
constexpr uint64_t earlier_work = UINT64_MAX - 1;

/// Flags outlive their kernel until the device is idle, or until they would hold on to more than this.
constexpr size_t most_kept_clocks = size_t{1} << 20;
constexpr size_t most_flag_users = 1024;

/// Whether streams make one piece of work end before another starts.
bool ends_before(const Work& earlier, const Work& later) {
  return earlier.number != later.primary && later.follows(earlier.number);
}

}  // namespace

void HappensBefore::begin_work(const Work& work) {
  work_began_ = ++now_;
  horizon_ = works_.begin(work, now_);
  has_clusters_ = work.cluster.count() > 1;
  blocks_.clear();
  if (work.descendant == 0) {
    if (work.is_alone || clocks_.size() > most_kept_clocks || flag_users_.size() > most_flag_users)
      flag_users_.clear();
    if (flag_users_.empty()) {
      flags_ = {};
      clocks_.clear();
    }
    launches_.clear();
  }
  block_fences_.clear();
  clocks_.begin_work(now_);
  at_start_ = clocks_.with(VectorClocks::empty, {earlier_work, now_ + 1});
  // All that a kernel from before the horizon has acquired precedes this work anyway.
  for (auto user = flag_users_.rbegin(); user != flag_users_.rend() && user->began >= horizon_; ++user) {
    if (ends_before(*user->work, work)) add(at_start_, user->acquired);
  }
  if (!work.is_kernel) run_block(0);  // A copy counts as one thread.
}

void HappensBefore::forget_work() {
  works_.clear();
  turns_.clear();
  flag_users_.clear();
}

void HappensBefore::run_block(uint64_t block) {
  const Work& work = works_.running();
  if (turns_.empty() || turns_.back().work != &work || turns_.back().block != block) {
    turn_began_ = ++now_;
    turns_.push_back({now_, block, &work});
  }
  block_ = &blocks_[block];
  if (!block_->warps.empty()) return;
  block_->number = block;
  block_->began = block_->last_barrier = now_;
  block_->view.acquired = at_start_;
  block_->warps.resize((work.block.count() + warp_size - 1) / warp_size);
}

void HappensBefore::end_block(uint64_t block) {
  const auto ended = blocks_.extract(block);
  if (!ended || flag_users_.empty() || flag_users_.back().began != work_began_) return;
  Clock& acquired = flag_users_.back().acquired;
  add(acquired, ended.mapped().view.acquired);
  for (const WarpState& warp : ended.mapped().warps) {
    for (const View& view : warp.views) add(acquired, view.acquired);
  }
}

std::pair<const Work*, uint64_t> HappensBefore::runner_at(Time time) const {
  constexpr size_t recent =
      16;  // The blocks of a cluster take many turns, and mostly ask about the last few.
  const bool is_recent = turns_.size() > recent && turns_[turns_.size() - recent].began <= time;
  const auto after = std::partition_point(is_recent ? turns_.end() - recent : turns_.begin(), turns_.end(),
                                          [&](const Turn& turn) { return turn.began <= time; });
  return {std::prev(after)->work, std::prev(after)->block};
}

Time HappensBefore::last_sync(int thread, int with_lane) const {
  const WarpState& warp = block_->warps[thread / warp_size];
  return std::max(warp.last_full_sync, warp.syncs.empty() ? 0 : warp.syncs[thread % warp_size][with_lane]);
}

bool HappensBefore::precedes(Time time, int thread, int running_thread) {
  const Work& running = works_.running();
  const auto [work, block] = time >= turn_began_ ? std::pair(&running, block_->number) : runner_at(time);
  if (work != &running) {
    if (!may_overlap_with(*work, running_thread)) {
      const auto [is_whole, launch] = running.precedence_of(*work);
      if (is_whole || (launch != 0 && clocks_.covers(launches_.at(launch), block, thread, time))) return true;
    }
    for (const FlagUser& user : flag_users_) {
      if (user.work != &running && ends_before(*work, *user.work) &&
          has_acquired({earlier_work, 0, user.began}, running_thread))
        return true;
    }
  } else if (block == block_->number) {
    if (thread == running_thread || time < block_->last_barrier) return true;
    const bool same_warp = thread / warp_size == running_thread / warp_size;
    if (same_warp && time < last_sync(running_thread, thread % warp_size)) return true;
  }
  return has_acquired({block, thread, time}, running_thread);
}

bool HappensBefore::has_acquired(const Operation& operation, int running_thread) {
  const std::vector<View>& views = block_->warps[running_thread / warp_size].views;
  return covers(block_->view.acquired, operation) ||
         (!views.empty() && covers(views[running_thread % warp_size].acquired, operation));
}

bool HappensBefore::is_out_of_scope(Time time, int thread, int running_thread) {
  if (!has_clusters_ || time < work_began_) return false;
  const uint64_t block = runner_at(time).second;
  return block != block_->number &&
         !has_acquired({.block = block, .thread = thread, .time = time, .needs_scope = true}, running_thread);
}

bool HappensBefore::may_overlap_with(const Work& other, int running_thread) {
  const Work& running = works_.running();
  return running.primary != 0 && other.number == running.primary && other.is_kernel &&
         other.stream == running.stream && other.source < Source::graph &&
         !has_lane(block_->warps[running_thread / warp_size].after_primary, running_thread % warp_size) &&
         !find_before({primary_grid, 0, block_->began - 1}, running_thread);
}

void HappensBefore::wait_for_primary(int warp, LaneMask lanes) {
  block_->warps[warp].after_primary |= lanes;
  acquire_epoch(warp, lanes, {primary_grid, ++now_});
}

bool HappensBefore::are_in_one_cluster(uint64_t one, uint64_t other) const {
  const Work& work = works_.running();
  const Dim3 a = work.grid.index_of(one);
  const Dim3 b = work.grid.index_of(other);
  const Dim3 size = work.cluster;
  return a.x / size.x == b.x / size.x && a.y / size.y == b.y / size.y && a.z / size.z == b.z / size.z;
}

std::optional<HappensBefore::KnownEpoch> HappensBefore::find_before(const Operation& operation,
                                                                    int running_thread) {
  if (const auto epoch = clocks_.find(block_->view.acquired, operation)) return KnownEpoch{*epoch, all_lanes};
  const std::vector<View>& views = block_->warps[running_thread / warp_size].views;
  if (views.empty()) return std::nullopt;
  const Clock acquired = views[running_thread % warp_size].acquired;
  const auto epoch = clocks_.find(acquired, operation);
  if (!epoch) return std::nullopt;
  return KnownEpoch{*epoch, lanes_where([&](int lane) { return views[lane].acquired == acquired; })};
}

// Whatever a block releases has an epoch of all its threads, up to its last barrier or its start.
bool HappensBefore::knows_start_of(uint64_t block, int running_thread) {
  const Operation start{block, 0, blocks_.at(block).began - 1};
  return find_before(start, running_thread) ||
         covers(view_of(running_thread / warp_size, running_thread % warp_size).observed.cluster, start);
}

bool HappensBefore::precedes_exit(const Operation& operation) {
  pass_barrier();
  return covers(block_->view.acquired, operation) || covers(block_->waited_for, operation);
}

Observed HappensBefore::observed(Time time, int thread, int running_thread) {
  const auto [work, block] = runner_at(time);
  if (work != runner_at(now_).first) return Observed::never;
  const View& shared = block_->view;
  const View& own = view_of(running_thread / warp_size, running_thread % warp_size);
  const auto any_covers = [&, its_block = block](std::initializer_list<Clock> clocks) {
    return std::ranges::any_of(clocks,
                               [&](Clock clock) { return clocks_.covers(clock, its_block, thread, time); });
  };
  if (any_covers({shared.by_ticket, own.by_ticket})) return Observed::by_ticket;
  return any_covers({shared.observed.device, shared.observed.cluster, own.observed.device,
                     own.observed.cluster, own.observed.block})
             ? Observed::by_polling
             : Observed::never;
}

LineId HappensBefore::block_fence_after(Time time, uint64_t block) const {
  const auto fence = block_fences_.find(block);
  return fence != block_fences_.end() && fence->second.time > time ? fence->second.line : no_line;
}

void HappensBefore::add(Scoped& into, const Scoped& from) {
  add(into.block, from.block);
  add(into.cluster, from.cluster);
  add(into.device, from.device);
}

/// What a release with this scope makes of a clock.
HappensBefore::Scoped HappensBefore::in_scope(Clock clock, Scope scope) const {
  return {clock, has_clusters_ && scope >= Scope::cluster ? clock : VectorClocks::empty,
          scope == Scope::device ? clock : VectorClocks::empty};
}

void HappensBefore::merge(View& into, const View& from) {
  add(into.acquired, from.acquired);
  add(into.observed, from.observed);
  add(into.by_ticket, from.by_ticket);
  add(into.fenced, from.fenced);
}

void HappensBefore::acquire(View& into, const Scoped& released, Scope scope) {
  add(into.acquired, released.block);
  if (scope >= Scope::cluster) add(into.acquired, released.cluster);
  if (scope == Scope::device) add(into.acquired, released.device);
}

HappensBefore::View& HappensBefore::view_of(int warp, int lane) {
  block_->warps[warp].views.resize(warp_size);
  return block_->warps[warp].views[lane];
}

void HappensBefore::pass_barrier() {
  block_->last_barrier = ++now_;
  for (WarpState& warp : block_->warps) {
    for (const View& view : warp.views) merge(block_->view, view);
    warp.views.clear();
    warp.syncs.clear();
  }
  add(block_->view.acquired, block_->view.observed.block);  // A barrier is a fence for the block too.
}

void HappensBefore::sync_warp(int warp, LaneMask lanes, bool whole_warp) {
  WarpState& state = block_->warps[warp];
  ++now_;
  if (!state.views.empty()) {
    View common;
    for_each_lane(lanes, [&](int lane) { merge(common, state.views[lane]); });
    add(common.acquired, common.observed.block);
    for_each_lane(lanes, [&](int lane) { state.views[lane] = common; });
  }
  if (whole_warp) {
    state.last_full_sync = now_;
    return;
  }
  state.syncs.resize(warp_size);
  PerLane<Time> common{};
  for_each_lane(lanes, [&](int lane) {
    for (int other = 0; other < warp_size; ++other)
      common[other] = std::max(common[other], state.syncs[lane][other]);
    common[lane] = now_;
  });
  for_each_lane(lanes, [&](int lane) { state.syncs[lane] = common; });
}

void HappensBefore::share_flags(int warp, LaneMask lanes) {
  std::vector<View>& views = block_->warps[warp].views;
  if (views.empty()) return;
  View common;
  for_each_lane(lanes, [&](int lane) { merge(common, views[lane]); });
  for_each_lane(lanes, [&](int lane) {
    common.fenced = views[lane].fenced;
    views[lane] = common;
  });
}

HappensBefore::Clock HappensBefore::past_of(int warp, LaneMask lanes) {
  Clock past = clocks_.with(block_->view.acquired, {block_->number, block_->last_barrier});
  std::map<Time, LaneMask> synced{{++now_, lanes}};
  for_each_lane(~lanes, [&](int other) {
    Time latest = 0;
    for_each_lane(lanes,
                  [&](int lane) { latest = std::max(latest, last_sync(warp * warp_size + lane, other)); });
    if (latest > block_->last_barrier) synced[latest] |= lane_bit(other);
  });
  for (const auto& [time, group] : synced)
    past = clocks_.with(past, Epoch::of(block_->number, time, warp, group));
  for_each_lane(lanes, [&](int lane) { add(past, view_of(warp, lane).acquired); });
  return past;
}

void HappensBefore::fence(const Place& place, LaneMask lanes, const Ordering& ordering) {
  if (ordering.acquires) {
    View of_block;
    acquire(of_block, block_->view.observed, ordering.scope);
    for_each_lane(lanes, [&](int lane) {
      View& view = view_of(place.warp, lane);
      add(view.acquired, of_block.acquired);
      acquire(view, view.observed, ordering.scope);
    });
  }
  if (!ordering.releases) return;
  const Scoped past = in_scope(past_of(place.warp, lanes), ordering.scope);
  for_each_lane(lanes, [&](int lane) {
    Scoped& fenced = view_of(place.warp, lane).fenced;
    fenced = {past.block, ordering.scope >= Scope::cluster ? past.cluster : fenced.cluster,
              ordering.scope == Scope::device ? past.device : fenced.device};
  });
  block_->block_fence = ordering.scope != Scope::device ? BlockFence{now_, place.line} : BlockFence{};
}

void HappensBefore::arrive(int warp, LaneMask lanes, SyncObject object) {
  Phases& phases = phases_of(object);
  const Clock past = past_of(warp, lanes);
  if (!is_remote_mbarrier(object)) return add(phases.arriving, past);
  if (object.scope != Scope::block) return add(phases.remote_arriving, past);
  add(phases.remote_arriving, clocks_.out_of_scope(past));
  arrive_fenced(warp, lanes, object);
}

void HappensBefore::arrive_relaxed(int warp, LaneMask lanes, SyncObject object) {
  add(phases_of(object).relaxed_arriving, past_of(warp, lanes));
  add_to_phase(object, {block_->number, block_->began});
  arrive_fenced(warp, lanes, object);
}

/// Releases what came before the lanes' last fence whose scope holds the object's block.
void HappensBefore::arrive_fenced(int warp, LaneMask lanes, SyncObject object) {
  Phases& phases = phases_of(object);
  Clock& arriving = is_remote_mbarrier(object) ? phases.remote_arriving : phases.arriving;
  const bool stays_in_block =
      !has_clusters_ || (object.id != SyncObject::cluster_barrier && object.block == block_->number);
  const auto add_fenced = [&](const Scoped& fenced) {
    add(arriving, stays_in_block ? fenced.block : fenced.cluster);
  };
  add_fenced(block_->view.fenced);
  for_each_lane(lanes, [&](int lane) { add_fenced(view_of(warp, lane).fenced); });
}

void HappensBefore::add_to_phase(SyncObject object, const Epoch& epoch) {
  Clock& arriving = phases_of(object).arriving;
  arriving = clocks_.with(arriving, epoch);
}

void HappensBefore::end_phase(SyncObject object) {
  Phases& phases = phases_of(object);
  const Clock own = std::exchange(phases.arriving, VectorClocks::empty);
  const Clock remote = std::exchange(phases.remote_arriving, VectorClocks::empty);
  phases.ended = clocks_.join(own, remote);
  phases.ended_for_block = clocks_.join(own, clocks_.out_of_scope(remote));
  phases.relaxed_ended = std::exchange(phases.relaxed_arriving, VectorClocks::empty);
}

void HappensBefore::wait(int warp, LaneMask lanes, SyncObject object) {
  const Phases& phases = phases_of(object);
  add(block_->waited_for, phases.relaxed_ended);
  const Clock acquired = object.scope == Scope::block ? phases.ended_for_block : phases.ended;
  acquire_clock(warp, lanes, acquired);
  // A fence for the cluster makes up for a wait whose scope is too narrow.
  if (acquired != phases.ended)
    for_each_lane(lanes, [&](int lane) { add(view_of(warp, lane).observed.cluster, phases.ended); });
}

void HappensBefore::wait_relaxed(int warp, LaneMask lanes, SyncObject object) {
  const Phases& phases = phases_of(object);
  add(block_->waited_for, clocks_.join(phases.ended, phases.relaxed_ended));
  for_each_lane(lanes, [&](int lane) {
    add(view_of(warp, lane).observed, {phases.ended_for_block, phases.ended});
  });
}

void HappensBefore::acquire_epoch(int warp, LaneMask lanes, const Epoch& epoch) {
  acquire_clock(warp, lanes, clocks_.with(VectorClocks::empty, epoch));
}

void HappensBefore::acquire_clock(int warp, LaneMask lanes, Clock clock) {
  // Lanes that had the same clock get the same new one, so that one search will serve them all.
  std::pair<Clock, Clock> last_change{VectorClocks::empty, clock};
  for_each_lane(lanes, [&](int lane) {
    Clock& acquired = view_of(warp, lane).acquired;
    if (acquired != last_change.first) last_change = {acquired, clocks_.join(acquired, clock)};
    acquired = last_change.second;
  });
}

void HappensBefore::use_flags(const Access& access) {
  if (access.action != Action::load && block_->block_fence.line != no_line)
    block_fences_[block_->number] = block_->block_fence;

  Scoped released;
  if (access.ordering.releases)
    released = in_scope(past_of(access.place.warp, access.lanes), access.ordering.scope);
  add(released, block_->view.fenced);
  const bool may_release =
      released.block != VectorClocks::empty || !block_->warps[access.place.warp].views.empty();
  if (!may_release && flags_.empty()) return;
  for_each_lane_in_order(access.lanes, access.ordering.is_descending,
                         [&](int lane) { use_flag(access, lane, released); });
}

uint64_t HappensBefore::key_of(const Access& access, int lane) const {
  // Every block has its shared variables at the same addresses, so there the block is part of the key.
  constexpr int address_bits = 48;
  const bool is_shared = access.region.label.space == Space::shared;
  const uint64_t owner = has_clusters_ ? access.region.owner : block_->number;
  return access.region.address + access.offsets[lane] + (is_shared ? owner << address_bits : 0);
}

void HappensBefore::use_flag(const Access& access, int lane, const Scoped& released) {
  const uint64_t key = key_of(access, lane);
  const auto known = flags_.find(key);
  Flag flag = known == flags_.end() || access.action == Action::store ? Flag{} : known->second;
  const bool is_shared = access.region.label.space == Space::shared;
  if (flag.work_began != work_began_) {
    flag = {{.device = is_shared ? VectorClocks::empty : flag.released.device}, block_->number, work_began_};
  } else if (flag.block != block_->number) {
    flag.released.block = VectorClocks::empty;
    if (has_clusters_ && !are_in_one_cluster(flag.block, block_->number))
      flag.released.cluster = VectorClocks::empty;
    flag.block = block_->number;
  }

  View& view = view_of(access.place.warp, lane);
  if (access.ordering.acquires) acquire(view, flag.released, access.ordering.scope);
  if (!access.ordering.acquires || access.ordering.scope != Scope::device) add(view.observed, flag.released);
  if (access.ordering.draws_ticket && !access.ordering.acquires)
    add(view.by_ticket, clocks_.join(flag.released.block, flag.released.device));
  if (access.action != Action::load) {
    // An atomic adds to what the flag held before; a store has replaced it.
    add(flag.released, released);
    add(flag.released, view.fenced);
    if (flag.released.block != VectorClocks::empty || known != flags_.end()) flags_[key] = flag;
  }
  if (!is_shared && flag.released.device != VectorClocks::empty &&
      (flag_users_.empty() || flag_users_.back().began != work_began_))
    flag_users_.push_back({&work(), work_began_});
}

}  // namespace warpschool::sim
