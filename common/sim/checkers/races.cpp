/// @file
/// Data races: two accesses to one place, one of them a write, that order.hpp does not order.
#include <utility>

#include "sim/checkers/race_finding.hpp"
#include "sim/sync/happens_before.hpp"

namespace warpschool::sim {
namespace {

Strength strength_of(const Access& access) {
  if (access.ordering.scope == Scope::none) return Strength::plain;
  if (access.ordering.is_volatile && access.region.label.space == Space::shared)
    return Strength::volatile_shared;
  return access.ordering.scope == Scope::block ? Strength::block : Strength::device;
}

/// Whether every access that would race with `old` would also race with `fresh`, which comes after it.
bool stands_in_for(AccessRecord fresh, AccessRecord old) {
  return (fresh.writes() || !old.writes()) && fresh.strength() <= old.strength();
}

class RaceDetector : public RaceReporter {
 public:
  using RaceReporter::RaceReporter;

  void on_work_begin(const Work& work) override {
    order_.begin_work(work);
    found_ = false;
  }
  void on_idle() override { order_.forget_work(); }
  void on_block_run(uint64_t block) override { order_.run_block(block); }
  void on_block_end(uint64_t block) override { order_.end_block(block); }
  void on_barrier(const Place& /*place*/) override { order_.pass_barrier(); }
  void on_warp_sync(const Place& place, LaneMask lanes, bool whole_warp) override {
    order_.sync_warp(place.warp, lanes, whole_warp);
  }
  void on_fence(const Place& place, LaneMask lanes, Scope scope) override {
    order_.fence(place.warp, lanes, scope);
  }
  void on_release(const Region& region, const Actor& /*actor*/) override { histories_.erase(&region); }

  void on_access(const Access& access) override {
    const Space space = access.region.label.space;
    if (space == Space::local || (space == Space::constant && !access.region.is_variable) || found_) return;
    if (access.ordering.scope != Scope::none) order_.use_flags(access);

    const Cells cells = cells_of(access.region, access.width, access.width);
    const AccessRecord of_lane_0 =
        AccessRecord::of(order_.now(), access.place.thread(0), access.place.line, strength_of(access),
                         access.action != Action::load, access.trusts_warp);
    for (size_t part = 0; part < access.width >> cells.shift; ++part) {
      for_each_lane(access.lanes, [&](int lane) {
        touch(cells, (access.offsets[lane] >> cells.shift) + part, {of_lane_0.bits + lane});
      });
    }
  }

  void on_transfer(const Transfer& transfer) override {
    if (diagnostics.work()->is_alone || found_) return;
    const Cells cells = cells_of(transfer.region, transfer.offset | transfer.bytes, 0);
    const AccessRecord stamp =
        AccessRecord::of(order_.now(), 0, no_line, Strength::plain, transfer.action != Action::load, false);
    for (size_t cell = 0; cell < transfer.bytes >> cells.shift; ++cell)
      touch(cells, (transfer.offset >> cells.shift) + cell, stamp);
  }

 private:
  /// One region's history, unpacked for the lanes of one access.
  struct Cells {
    const Region& region;
    size_t width;
    int shift;
    uint64_t horizon;  ///< Stamps below this come before the access.
    AccessRecord* writes;
    std::array<AccessRecord*, 2> others;
  };

  Cells cells_of(const Region& region, size_t alignment, size_t width) {
    ShadowMemory& history = histories_.try_emplace(&region, region.size).first->second;
    history.fit(alignment);
    return {region,
            width,
            history.cell_shift(),
            AccessRecord::first_at(order_.horizon(region.label.space)),
            history.writes(),
            {history.others(0), history.others(1)}};
  }

  [[gnu::always_inline]] void touch(const Cells& cells, size_t cell, AccessRecord stamp) {
    // The first of the others is the later one. Nearly always, neither it nor the write is recent.
    if (std::max(cells.writes[cell].bits, cells.others[0][cell].bits) < cells.horizon) {
      (stamp.writes() ? cells.writes : cells.others[0])[cell] = stamp;
    } else {
      touch_recent(cells, cell, stamp);
    }
  }

  [[gnu::noinline]] void touch_recent(const Cells& cells, size_t cell, AccessRecord stamp) {
    for (const AccessRecord old : {cells.writes[cell], cells.others[0][cell], cells.others[1][cell]}) {
      if (old.bits >= cells.horizon && (old.writes() || stamp.writes()) && !may_overlap(old, stamp))
        check(cells, cell, old, stamp);
    }
    if (!stamp.writes()) return keep(cells, cell, stamp, stamp);
    const AccessRecord displaced = std::exchange(cells.writes[cell], stamp);
    if (stamp.strength() != Strength::plain) {
      if (!is_needless(cells, displaced, stamp)) keep(cells, cell, displaced, stamp);
    } else if (cells.others[0][cell].bits >= cells.horizon) {
      // A plain write has just been shown to come after all of them, and stands in for each.
      cells.others[0][cell] = cells.others[1][cell] = {};
    }
  }

  /// Whether the two need no order: both are strong enough, or both trust their warp to move in step.
  [[nodiscard]] bool may_overlap(AccessRecord old, AccessRecord fresh) const {
    if (old.trusts_warp() && fresh.trusts_warp() && old.thread() / warp_size == fresh.thread() / warp_size &&
        order_.runner_at(old.time()) == order_.runner_at(fresh.time())) {
      return true;
    }
    const auto [weaker, stronger] = std::minmax({old.strength(), fresh.strength()});
    if (weaker == Strength::plain || stronger == Strength::volatile_shared) return false;
    return weaker != Strength::block || order_.runner_at(old.time()) == order_.runner_at(fresh.time());
  }

  void check(const Cells& cells, size_t cell, AccessRecord old, AccessRecord fresh) {
    if (found_ || order_.plainly_precedes(old.time(), old.thread(), fresh.thread()) ||
        order_.precedes(old.time(), old.thread(), fresh.thread())) {
      return;
    }
    found_ = true;
    const auto access = [&](AccessRecord stamp) {
      const auto [work, block] = order_.runner_at(stamp.time());
      return RacingAccess{stamp, work, block};
    };
    const uint64_t offset = cell << cells.shift;
    report_race(cells.region.label, offset - offset % std::max<size_t>(cells.width, 1), cells.width,
                access(old), access(fresh));
  }

  [[nodiscard]] bool is_needless(const Cells& cells, AccessRecord old, AccessRecord fresh) const {
    return old.bits < cells.horizon ||
           (stands_in_for(fresh, old) && order_.plainly_precedes(old.time(), old.thread(), fresh.thread()));
  }

  /// Puts a stamp among a cell's two others. If both are still needed, it replaces the one that is least
  /// likely to race with something that the running access does not: a read before a write, a strong access
  /// before a plain one, and a near thread's before a far one's.
  void keep(const Cells& cells, size_t cell, AccessRecord kept, AccessRecord running) {
    AccessRecord& first = cells.others[0][cell];
    AccessRecord& second = cells.others[1][cell];
    const auto worth = [&](AccessRecord old) {
      const int distance =
          !order_.is_in_this_turn(old.time()) ? 2 : old.thread() / warp_size != running.thread() / warp_size;
      return std::tuple(old.writes(), old.strength() == Strength::plain, distance, old.bits);
    };
    if (is_needless(cells, first, running)) {
      first = kept;
    } else if (is_needless(cells, second, running)) {
      second = kept;
    } else {
      (worth(first) < worth(second) ? first : second) = kept;
    }
    if (first.bits < second.bits) std::swap(first, second);
  }

  HappensBefore order_;
  std::unordered_map<const Region*, ShadowMemory> histories_;
  bool found_ = false;  ///< In the running work, which gets one finding.
};

const RegisterChecker<RaceDetector> races;

}  // namespace
}  // namespace warpschool::sim
