/// @file
/// Checks accesses against the records of their cells, and decides which records to keep.
#include "sim/checkers/race_detector.hpp"

#include <algorithm>
#include <utility>

namespace warpschool::sim {
namespace {

constexpr size_t widest_cell = 16;

Strength strength_of(const Access& access, const HappensBefore& order) {
  const Ordering& ordering = access.ordering;
  if (ordering.scope == Scope::none) return ordering.starts_cas_loop ? Strength::device : Strength::plain;
  if (ordering.is_volatile &&
      (access.region.label.space == Space::shared || (ordering.is_update && !order.is_flag(access)))) {
    return Strength::only_volatile;
  }
  // No thread from outside a cluster can reach its shared memory.
  const bool holds_all = ordering.scope == Scope::device ||
                         (ordering.scope == Scope::cluster && access.region.label.space == Space::shared);
  return holds_all ? Strength::device : Strength::block;
}

/// Whether every access that would race with `old` would also race with `fresh`, which comes after it.
bool stands_in_for(AccessRecord fresh, AccessRecord old) {
  return (fresh.writes() || !old.writes()) && fresh.strength() <= old.strength();
}

}  // namespace

/// One access while its cells are checked.
struct RaceDetector::Visit {
  const Region& region;
  size_t width;       ///< Of each lane's part; 0 for a copy.
  Ordering ordering;  ///< How it takes part in the memory model.
  uint64_t horizon;   ///< Records below this come before the access.
  ShadowMemory::Cells cells{};
  size_t page = SIZE_MAX;  ///< That those cells belong to.
};

std::unique_ptr<Observer> RaceDetector::make_block_observer() const {
  auto twin = std::make_unique<RaceDetector>(diagnostics);
  twin->runs_ahead_ = true;
  return twin;
}

void RaceDetector::on_work_begin(const Work& work) {
  clock_.work_began = order_.now() + 1;
  order_.begin_work(runs_ahead_ ? Work{.is_kernel = true, .block = work.block} : work);
  async_.begin_work();
  has_found_ = has_warned_ = false;
}

void RaceDetector::on_idle() {
  order_.forget_work();
  clock_.forgotten_before = order_.now() + 1;
}

void RaceDetector::on_access(const Access& access) {
  const Region& region = access.region;
  const bool is_shared = region.label.space == Space::shared;
  if (has_found_ || (!is_shared && (runs_ahead_ || region.belongs_to_block()))) return;
  if (region.role == Role::input && diagnostics.in_call()) return;
  if (access.agent != Agent::thread) return on_async_access(access);
  if (access.ordering.scope != Scope::none) order_.use_flags(access);

  RegionShadow& shadow = shadow_of(region);
  shadow.note(access.action, order_.now());
  if (shadow.async || (is_shared && order_.has_clusters())) [[unlikely]] {
    has_found_ = async_.finds_race(access);
    if (has_found_) return;
  }

  const auto of_lane_0 =
      AccessRecord::of(order_.now(), access.place.thread(0), access.place.line, strength_of(access, order_),
                       access.action != Action::load, access.trusts_warp);
  if (is_shared ? defers(access, of_lane_0) : records_first_use(access, of_lane_0)) return;
  Visit visit{region, access.width, access.ordering, AccessRecord::first_at(order_.horizon(region))};
  record_lanes(visit, access.offsets, access.lanes, access.is_contiguous, of_lane_0);
}

void RaceDetector::on_async_access(const Access& access) {
  if (access.action != Action::load && access.region.label.space == Space::shared) {
    shadow_of(access.region)
        .deferred.meet_async_write(
            access, order_.horizon(access.region),
            [&](const DeferredReads::Read& read) { record_deferred(access.region, read); });
  }
  has_found_ = async_.finds_race(access);
}

void RaceDetector::on_block_end(uint64_t block) {
  async_.end_block(block, !has_found_);
  order_.end_block(block);
}

void RaceDetector::on_transfer(const Transfer& transfer) {
  if (diagnostics.work()->is_alone || has_found_) return;
  const Region& region = transfer.region;
  shadow_of(region).note(transfer.action, order_.now());
  has_found_ = async_.finds_race(transfer);
  Visit visit{region, 0, {}, AccessRecord::first_at(order_.horizon(region))};
  const auto fresh =
      AccessRecord::of(order_.now(), 0, no_line, Strength::plain, transfer.action != Action::load, false);
  for (uint64_t begin = transfer.offset, end = begin + transfer.bytes; begin < end;) {
    visit.page = begin / ShadowMemory::page_bytes;
    const uint64_t start = visit.page * ShadowMemory::page_bytes;
    const uint64_t stop = std::min(end, start + ShadowMemory::page_bytes);
    visit.cells =
        shadow_of(region).memory.cells(visit.page, std::countr_zero(begin | stop | widest_cell), clock_);
    for (; begin < stop; begin += uint64_t{1} << visit.cells.shift)
      record(visit, (begin - start) >> visit.cells.shift, fresh);
  }
}

/// A free counts as a write of every byte.
void RaceDetector::on_free_in_stream(const Region& region) {
  const Work& work = *diagnostics.work();
  if (region.shadow && work.horizon < work.number) on_transfer({Action::store, region, 0, region.size});
}

/// The commonest access to device memory: a plain one, to a row of cells that nothing has touched lately.
bool RaceDetector::records_first_use(const Access& access, AccessRecord of_lane_0) {
  const uint64_t offset = access.offsets[0];
  if (!access.is_contiguous || of_lane_0.strength() != Strength::plain || access.width > widest_cell ||
      (offset & (access.width * warp_size - 1)) != 0) {
    return false;
  }
  const int shift = std::countr_zero(access.width);
  const auto cells =
      shadow_of(access.region).memory.cells_by_warp(offset / ShadowMemory::page_bytes, shift, clock_);
  if (!cells) return false;
  const size_t row = (offset % ShadowMemory::page_bytes >> shift) / warp_size;
  const uint64_t latest =
      std::max({cells->writes[row].bits, cells->first[row].bits, cells->second[row].bits});
  if (latest >= AccessRecord::first_at(order_.horizon(access.region))) return false;
  (of_lane_0.writes() ? cells->writes : cells->first)[row] = of_lane_0;
  return true;
}

bool RaceDetector::defers(const Access& access, AccessRecord of_lane_0) {
  return shadow_of(access.region)
      .deferred.add(access, of_lane_0, order_.horizon(access.region),
                    [&](const DeferredReads::Read& read) { record_deferred(access.region, read); });
}

void RaceDetector::record_deferred(const Region& region, const DeferredReads::Read& read) {
  Visit visit{region, read.width, {}, AccessRecord::first_at(order_.horizon(region))};
  record_lanes(visit, read.offsets, read.lanes, read.is_contiguous, read.of_lane_0);
}

template <class Offset>
void RaceDetector::record_lanes(Visit& visit, const PerLane<Offset>& offsets, LaneMask lanes,
                                bool is_contiguous, AccessRecord of_lane_0) {
  ShadowMemory& memory = shadow_of(visit.region).memory;
  const int width_shift = std::countr_zero(visit.width | widest_cell);
  const auto first_cell_of = [&](int lane) {
    const uint64_t offset = offsets[lane];
    if (offset / ShadowMemory::page_bytes != visit.page) {
      visit.page = offset / ShadowMemory::page_bytes;
      visit.cells = memory.cells(visit.page, width_shift, clock_);
    }
    return offset % ShadowMemory::page_bytes >> visit.cells.shift;
  };

  const size_t page = offsets[0] / ShadowMemory::page_bytes;
  if (is_contiguous && page == offsets.back() / ShadowMemory::page_bytes &&
      of_lane_0.strength() == Strength::plain && visit.width <= widest_cell) {
    const size_t cell = offsets[0] % ShadowMemory::page_bytes >> width_shift;
    if (cell % warp_size == 0) {
      const auto by_warp = memory.cells_by_warp(page, width_shift, clock_);
      if (by_warp && record_as_one<1>(visit, *by_warp, cell / warp_size, of_lane_0)) return;
    }
    const ShadowMemory::Cells cells = memory.cells(page, width_shift, clock_);
    if (cells.shift == width_shift && record_as_one<warp_size>(visit, cells, cell, of_lane_0)) return;
  }

  const bool is_plain = of_lane_0.strength() == Strength::plain && !visit.ordering.is_read_only;
  for_each_lane_in_order(lanes, visit.ordering.is_descending, [&](int lane) {
    const AccessRecord fresh{of_lane_0.bits + lane};
    const size_t first_cell = first_cell_of(lane);
    const ShadowMemory::Cells& cells = visit.cells;
    for (size_t cell = first_cell; cell < first_cell + (visit.width >> cells.shift); ++cell) {
      // Nearly always, neither the write nor the later of the others is recent.
      if (is_plain && std::max(cells.writes[cell].bits, cells.first[cell].bits) < visit.horizon) {
        (fresh.writes() ? cells.writes : cells.first)[cell] = fresh;
      } else {
        record(visit, cell, fresh);
      }
    }
  });
}

/// Records a plain access with one cell for each lane, if all that is recent there is each lane's own.
/// @tparam count How many records stand for the warp's cells.
template <uint64_t count>
bool RaceDetector::record_as_one(const Visit& visit, const ShadowMemory::Cells& cells, size_t first_cell,
                                 AccessRecord of_lane_0) {
  AccessRecord* writes = cells.writes + first_cell;
  AccessRecord* first = cells.first + first_cell;
  const AccessRecord* second = cells.second + first_cell;
  const uint64_t horizon = visit.horizon;
  const uint64_t turn_began = AccessRecord::first_at(order_.turn_began());
  const auto all_are_settled = [&](const AccessRecord* records, uint64_t compared_bits, uint64_t from) {
    uint64_t unsettled = 0;
    for (uint64_t lane = 0; lane < count; ++lane) {
      const uint64_t old = records[lane].bits;
      const uint64_t is_foreign =
          uint64_t{old < turn_began} | ((old ^ (of_lane_0.bits + lane)) & compared_bits);
      unsettled |= old >= from ? is_foreign : 0;
    }
    return unsettled == 0;
  };

  if (of_lane_0.writes()) {
    for (const AccessRecord* records :
         {static_cast<const AccessRecord*>(writes), static_cast<const AccessRecord*>(first), second}) {
      if (!all_are_settled(records, AccessRecord::thread_mask, horizon)) return false;
    }
  } else {
    // A read stands in only for another read. And one through the read-only cache may follow no write at all.
    const uint64_t own_write =
        AccessRecord::thread_mask | (visit.ordering.is_read_only ? AccessRecord::write_bit : 0);
    if (!all_are_settled(writes, own_write, horizon) ||
        !all_are_settled(first, AccessRecord::thread_mask | AccessRecord::write_bit, horizon)) {
      return false;
    }
  }
  AccessRecord* records = of_lane_0.writes() ? writes : first;
  for (uint64_t lane = 0; lane < count; ++lane) records[lane].bits = of_lane_0.bits + lane;
  return true;
}

void RaceDetector::record(const Visit& visit, size_t cell, AccessRecord fresh) {
  const ShadowMemory::Cells& cells = visit.cells;
  const AccessRecord last_write = cells.writes[cell];
  for (const AccessRecord old : {last_write, cells.first[cell], cells.second[cell]}) {
    if (old.bits >= visit.horizon && (old.writes() || fresh.writes()) &&
        !order_.plainly_precedes(old.time(), old.thread(), fresh.thread())) {
      check(visit, cell, old, fresh);
    }
  }
  if (!fresh.writes()) {
    if (visit.ordering.is_read_only && last_write.time() >= clock_.work_began)
      report(visit, cell, last_write, fresh, RaceCause::read_only_cache);
    return keep(visit, cell, fresh, fresh);
  }
  cells.writes[cell] = fresh;
  if (fresh.strength() != Strength::plain) {
    if (!is_needless(visit, last_write, fresh)) keep(visit, cell, last_write, fresh);
  } else if (cells.first[cell].bits >= visit.horizon) {
    // A plain write has just been shown to come after all of them, and stands in for each.
    cells.first[cell] = cells.second[cell] = {};
  }
}

bool RaceDetector::are_in_one_block(const Visit& visit, AccessRecord old, AccessRecord fresh) const {
  return (visit.region.label.space == Space::shared && !order_.has_clusters()) ||
         order_.runner_at(old.time()) == order_.runner_at(fresh.time());
}

/// Whether the two need no order: both are strong enough, or both trust their warp to move in step.
bool RaceDetector::may_overlap(const Visit& visit, AccessRecord old, AccessRecord fresh) const {
  if (old.trusts_warp() && fresh.trusts_warp() && old.thread() / warp_size == fresh.thread() / warp_size &&
      are_in_one_block(visit, old, fresh))
    return true;
  const auto [weaker, stronger] = std::minmax({old.strength(), fresh.strength()});
  if (weaker == Strength::plain || stronger == Strength::only_volatile) return false;
  if (weaker != Strength::block || are_in_one_block(visit, old, fresh)) return true;
  // Outside shared memory, a record does not tell a cluster's scope from a block's.
  const auto [work, block] = order_.runner_at(old.time());
  return visit.region.label.space != Space::shared && work == &order_.work() &&
         order_.are_in_one_cluster(block, order_.block());
}

void RaceDetector::check(const Visit& visit, size_t cell, AccessRecord old, AccessRecord fresh) {
  if (has_found_ || may_overlap(visit, old, fresh)) return;
  if (order_.precedes(old.time(), old.thread(), fresh.thread())) {
    if (!fresh.writes() && !visit.ordering.is_on_mbarrier &&
        order_.is_out_of_scope(old.time(), old.thread(), fresh.thread())) {
      const bool is_shared = visit.region.label.space == Space::shared;
      report(visit, cell, old, fresh, is_shared ? RaceCause::harmless_narrow_scope : RaceCause::narrow_scope);
    }
    return;
  }

  // A primary that does not launch its dependent has ended before that starts. Only its stores may be late.
  if (const Work* work = order_.runner_at(old.time()).first;
      !old.writes() && !work->may_launch_dependents && order_.may_overlap_with(*work, fresh.thread()))
    return;

  // The atomics on one address have one order. A thread whose atomic came last may thus reset a counter.
  const AccessRecord last = visit.cells.writes[cell];
  const auto is_atomic = [](AccessRecord one) { return one.writes() && one.strength() >= Strength::block; };
  if (fresh.writes() && is_atomic(old) && is_atomic(last) && old.bits != last.bits &&
      order_.precedes(last.time(), last.thread(), fresh.thread())) {
    return;
  }

  const Observed observed = order_.observed(old.time(), old.thread(), fresh.thread());
  if (observed == Observed::never) return report(visit, cell, old, fresh, RaceCause::unordered);
  // A stale line in the SM's L1 cache is what makes this fail, and only a plain load of what
  // another block wrote can hit one.
  const bool may_be_stale = !fresh.writes() && fresh.strength() == Strength::plain &&
                            !visit.ordering.bypasses_l1 && !are_in_one_block(visit, old, fresh);
  report(visit, cell, old, fresh,
         observed == Observed::by_polling && may_be_stale ? RaceCause::no_acquire
                                                          : RaceCause::harmless_no_acquire);
}

void RaceDetector::report(const Visit& visit, size_t cell, AccessRecord old, AccessRecord fresh,
                          RaceCause cause) {
  if (runs_ahead_) throw MustRunInOrder();
  if (has_found_ || std::exchange(is_harmless(cause) ? has_warned_ : has_found_, true)) return;
  const auto side = [&](AccessRecord access) {
    const auto [work, block] = order_.runner_at(access.time());
    return RacingAccess{access, work, block};
  };
  const uint64_t offset = visit.page * ShadowMemory::page_bytes + (cell << visit.cells.shift);
  const RacingAccess earlier = side(old);
  report_race({visit.region.label, offset - offset % std::max<size_t>(visit.width, 1), visit.width, earlier,
               side(fresh), cause, order_.block_fence_after(old.time(), earlier.block),
               visit.ordering.is_on_mbarrier});
}

bool RaceDetector::is_needless(const Visit& visit, AccessRecord old, AccessRecord fresh) const {
  return old.bits < visit.horizon ||
         (stands_in_for(fresh, old) && order_.plainly_precedes(old.time(), old.thread(), fresh.thread()));
}

/// Puts a record among a cell's two others. If both are still needed, it replaces the one that is least
/// likely to race with something that the running access does not: a read before a write, a strong access
/// before a plain one, and a near thread's before a far one's.
void RaceDetector::keep(const Visit& visit, size_t cell, AccessRecord kept, AccessRecord running) {
  AccessRecord& first = visit.cells.first[cell];
  AccessRecord& second = visit.cells.second[cell];
  const auto worth = [&](AccessRecord old) {
    const int distance =
        old.time() < order_.turn_began() ? 2 : old.thread() / warp_size != running.thread() / warp_size;
    return int{old.writes()} << 3 | int{old.strength() == Strength::plain} << 2 | distance;
  };
  if (is_needless(visit, first, running)) {
    first = kept;
  } else if (is_needless(visit, second, running)) {
    second = kept;
  } else {
    (worth(first) < worth(second) ? first : second) = kept;
  }
  if (first.bits < second.bits) std::swap(first, second);
}

namespace {
const RegisterChecker<RaceDetector> race_detector;
}  // namespace

}  // namespace warpschool::sim
