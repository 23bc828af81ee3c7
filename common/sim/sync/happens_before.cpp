/// @file
/// Follows barriers, fences, flags and streams.
#include "sim/sync/happens_before.hpp"

#include <algorithm>

namespace warpschool::sim {
namespace {

uint64_t finished_in(const StreamClock& clock, size_t stream) {
  return stream < clock.size() ? clock[stream] : 0;
}

}  // namespace

void HappensBefore::begin_work(const Work& work) {
  horizon_ = ++now_;
  for (size_t stream = 0; stream < starts_by_stream_.size(); ++stream) {
    const auto unordered = starts_by_stream_[stream].upper_bound(finished_in(work.clock, stream));
    if (unordered != starts_by_stream_[stream].end()) horizon_ = std::min(horizon_, unordered->second);
  }
  starts_by_stream_.resize(std::max(starts_by_stream_.size(), work.stream + 1));
  starts_by_stream_[work.stream][work.clock[work.stream]] = now_;
  works_.emplace_back(now_, work);

  blocks_.clear();
  clocks_.clear();
  flags_ = {};
  if (!work.is_kernel) run_block(0);  // A copy counts as one thread.
}

void HappensBefore::forget_work() {
  works_.clear();
  starts_by_stream_.clear();
  turns_.clear();
}

void HappensBefore::run_block(uint64_t block) {
  const Work& work = works_.back().second;
  if (turns_.empty() || turns_.back().work != &work || turns_.back().block != block) {
    turn_began_ = ++now_;
    turns_.push_back({now_, block, &work});
  }
  block_ = &blocks_[block];
  if (!block_->warps.empty()) return;
  *block_ = {.number = block, .last_barrier = now_};
  block_->warps.resize((work.block.count() + warp_size - 1) / warp_size);
}

void HappensBefore::end_block(uint64_t block) { blocks_.erase(block); }

std::pair<const Work*, uint64_t> HappensBefore::runner_at(Time time) const {
  const auto after = std::partition_point(turns_.begin(), turns_.end(),
                                          [&](const Turn& turn) { return turn.began <= time; });
  return {std::prev(after)->work, std::prev(after)->block};
}

Time HappensBefore::last_sync(int thread, int with_lane) const {
  const WarpState& warp = block_->warps[thread / warp_size];
  return std::max(warp.last_full_sync, warp.syncs.empty() ? 0 : warp.syncs[thread % warp_size][with_lane]);
}

bool HappensBefore::precedes(Time time, int thread, int running_thread) {
  const Work& running = works_.back().second;
  const auto [work, block] = is_in_this_turn(time) ? std::pair(&running, block_->number) : runner_at(time);
  if (work != &running) return finished_in(running.clock, work->stream) >= work->clock[work->stream];

  if (block == block_->number) {
    if (thread == running_thread || time < block_->last_barrier) return true;
    const bool same_warp = thread / warp_size == running_thread / warp_size;
    if (same_warp && time < last_sync(running_thread, thread % warp_size)) return true;
  }
  const std::vector<View>& views = block_->warps[running_thread / warp_size].views;
  return clocks_.covers(block_->view.learnt, block, thread, time) ||
         (!views.empty() && clocks_.covers(views[running_thread % warp_size].learnt, block, thread, time));
}

void HappensBefore::merge(View& into, const View& from) {
  into = {clocks_.join(into.learnt, from.learnt), clocks_.join(into.for_block, from.for_block),
          clocks_.join(into.for_device, from.for_device)};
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
}

void HappensBefore::sync_warp(int warp, LaneMask lanes, bool whole_warp) {
  WarpState& state = block_->warps[warp];
  ++now_;
  if (!state.views.empty()) {
    View common;
    for_each_lane(lanes, [&](int lane) { merge(common, state.views[lane]); });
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

void HappensBefore::fence(int warp, LaneMask lanes, Scope scope) {
  // The fence covers all that comes before these lanes: their own past, their block's up to its last
  // barrier, that of lanes that they have synchronised with, and whatever they have learnt.
  VectorClocks::Set past = clocks_.with(block_->view.learnt, {block_->number, block_->last_barrier});
  std::map<Time, LaneMask> synced{{++now_, lanes}};
  for_each_lane(~lanes, [&](int other) {
    Time latest = 0;
    for_each_lane(lanes,
                  [&](int lane) { latest = std::max(latest, last_sync(warp * warp_size + lane, other)); });
    if (latest > block_->last_barrier) synced[latest] |= lane_bit(other);
  });
  for (const auto& [time, group] : synced) past = clocks_.with(past, {block_->number, time, warp, group});
  for_each_lane(lanes, [&](int lane) { past = clocks_.join(past, view_of(warp, lane).learnt); });

  for_each_lane(lanes, [&](int lane) {
    View& view = view_of(warp, lane);
    view.for_block = past;
    if (scope == Scope::device) view.for_device = past;
  });
}

void HappensBefore::use_flags(const Access& access) {
  if (access.ordering.releases) fence(access.place.warp, access.lanes, access.ordering.scope);
  const bool may_tell =
      block_->view.for_block != VectorClocks::nothing || !block_->warps[access.place.warp].views.empty();
  if (may_tell || !flags_.empty()) for_each_lane(access.lanes, [&](int lane) { use_flag(access, lane); });
}

void HappensBefore::use_flag(const Access& access, int lane) {
  // Every block has its shared variables at the same addresses, so there the block is part of the key.
  constexpr int address_bits = 48;
  const bool is_shared = access.region.label.space == Space::shared;
  const uint64_t key =
      access.region.address + access.offsets[lane] + (is_shared ? block_->number << address_bits : 0);
  const auto known = flags_.find(key);
  Flag flag = known == flags_.end() || access.action == Action::store ? Flag{} : known->second;
  if (flag.block != block_->number) flag = {.for_device = flag.for_device, .block = block_->number};

  View& view = view_of(access.place.warp, lane);
  view.learnt = clocks_.join(clocks_.join(view.learnt, flag.for_device), flag.for_block);
  if (access.action == Action::load) return;

  // An atomic adds to what the flag told before; a store has replaced it.
  flag.for_block = clocks_.join(flag.for_block, clocks_.join(block_->view.for_block, view.for_block));
  flag.for_device = clocks_.join(flag.for_device, clocks_.join(block_->view.for_device, view.for_device));
  if (flag.for_block != VectorClocks::nothing || flag.for_device != VectorClocks::nothing ||
      known != flags_.end())
    flags_[key] = flag;
}

}  // namespace warpschool::sim
