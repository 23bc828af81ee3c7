/// @file
/// Walks the cells of an access, and asks the order about each record that could conflict with it.
#include "sim/checkers/async_races.hpp"

#include <algorithm>
#include <utility>

namespace warpschool::sim {
namespace {

constexpr uint64_t widest_async_cell = 16;

Operation operation_of(const AgentAccess& access, const Region& region) {
  const AsyncRecord record = access.record;
  return {access.block, record.thread(), record.time(), record.agent(), record.action() != Action::load,
          region.owner};
}

/// Whether a running thread comes after an operation of other work. A child grid is taken to follow all of
/// its parent's.
bool follows(HappensBefore& order, const AgentAccess& earlier, int running_thread) {
  const Work& work = *earlier.work;
  if (order.may_overlap_with(work, running_thread))
    return earlier.record.action() == Action::load && !work.may_launch_dependents;
  const Precedence precedence = order.work().precedence_of(work);
  return precedence.is_whole || precedence.launch != 0;
}

/// Calls `visit(cell, offset)` for each cell that holds any of the bytes from `begin` to `end`, all in one
/// page.
template <class Visit>
void for_each_cell(const ShadowMemory::Cells& cells, uint64_t begin, uint64_t end, Visit visit) {
  const uint64_t start = begin - begin % ShadowMemory::page_bytes;
  const size_t last = (end - 1 - start) >> cells.shift;
  for (size_t cell = (begin - start) >> cells.shift; cell <= last; ++cell)
    visit(cell, std::max(begin, start + (cell << cells.shift)));
}

}  // namespace

/// One lane's access while its cells are checked.
struct AsyncRaces::Visit {
  const Region& region;
  RegionShadow& shadow;
  AsyncRecord fresh;            ///< For a thread's access too.
  size_t width;                 ///< Of a thread's access or an mbarrier; 0 for any other.
  bool is_strong;               ///< It may overlap with an asynchronous reduction.
  Time horizon;                 ///< All from before this comes before the access.
  bool is_on_mbarrier = false;  ///< See Ordering.
  uint64_t last_operation = 0;  ///< The record that was checked last. Its neighbours are mostly the same.
  uint64_t last_thread = 0;     ///< Likewise.

  [[nodiscard]] bool writes() const { return fresh.action() != Action::load; }
  [[nodiscard]] bool is_async() const { return fresh.agent() != Agent::thread; }
};

void AsyncRaces::begin_work() {
  order.begin_work();
  uses_.clear();
  has_found_ = has_warned_ = false;
}

AgentAccess AsyncRaces::side_of(AsyncRecord record) const {
  if (record.time() >= threads_.turn_began()) return {record, &threads_.work(), threads_.block()};
  const auto [work, block] = threads_.runner_at(record.time());
  return {record, work, block};
}

bool AsyncRaces::finds_race(const Access& access) {
  const Region& region = access.region;
  const bool is_async = access.agent != Agent::thread;
  const bool is_shared = region.label.space == Space::shared;
  Visit visit{region,
              shadow_of(region),
              {},
              is_async && !access.ordering.is_on_mbarrier ? 0 : access.width,
              access.action == Action::atomic || access.ordering.scope != Scope::none,
              threads_.async_horizon(region),
              access.ordering.is_on_mbarrier};
  if (is_async && !visit.shadow.async) visit.shadow.async = std::make_unique<AsyncShadow>(region.size);
  const bool may_outlive_owner =
      is_shared && ((threads_.has_clusters() && region.owner != access.place.block) ||
                    (access.action == Action::load &&
                     (access.agent == Agent::bulk_store || access.agent == Agent::bulk_load)));
  const AsyncRecord of_lane_0 =
      AsyncRecord::of(is_async ? order.issued_at() : threads_.now(), access.place.thread(0),
                      access.place.line, access.agent, access.action);
  for_each_lane(access.lanes, [&](int lane) {
    const uint64_t offset = access.offsets[lane];
    visit.fresh = {of_lane_0.bits + lane};
    visit.last_operation = visit.last_thread = 0;
    if (may_outlive_owner) check_lifetime(visit, offset);
    if (visit.shadow.async) visit_range(visit, offset, offset + access.width);
  });
  return has_found_;
}

bool AsyncRaces::finds_race(const Transfer& transfer) {
  Visit visit{transfer.region,
              shadow_of(transfer.region),
              AsyncRecord::of(threads_.now(), 0, no_line, Agent::thread, transfer.action),
              0,
              false,
              threads_.async_horizon(transfer.region)};
  if (visit.shadow.async) visit_range(visit, transfer.offset, transfer.offset + transfer.bytes);
  return has_found_;
}

void AsyncRaces::visit_range(Visit& visit, uint64_t begin, uint64_t end) {
  const Action action = visit.fresh.action();
  while (begin < end && !has_found_) {
    const size_t page = begin / ShadowMemory::page_bytes;
    const uint64_t stop = std::min(end, (page + 1) * ShadowMemory::page_bytes);
    LastUse& by_operations = visit.shadow.async->pages[page];
    if (visit.is_async()) {
      if (visit.shadow.may_conflict(action, visit.horizon)) meet_threads(visit, begin, stop);
      by_operations.note(action, threads_.now());
    }
    if (visit.is_async() || by_operations.may_conflict(action, visit.horizon))
      meet_operations(visit, begin, stop);
    begin = stop;
  }
}

void AsyncRaces::meet_operations(Visit& visit, uint64_t begin, uint64_t end) {
  // A thread leaves no record here, so its access needs no finer cells.
  const int shift = std::countr_zero((visit.is_async() ? begin | end : 0) | widest_async_cell);
  const ShadowMemory::Cells cells =
      visit.shadow.async->memory.cells(begin / ShadowMemory::page_bytes, shift, clock_);
  const uint64_t horizon = AsyncRecord::first_at(visit.horizon);
  const AsyncRecord fresh = visit.fresh;
  const bool writes = visit.writes();
  for_each_cell(cells, begin, end, [&](size_t cell, uint64_t offset) {
    uint64_t& last_write = cells.writes[cell].bits;
    uint64_t& first = cells.first[cell].bits;
    uint64_t& second = cells.second[cell].bits;
    for (const uint64_t old : {last_write, first, second}) {
      if (old >= horizon && (writes || AsyncRecord{old}.action() != Action::load) &&
          std::exchange(visit.last_operation, old) != old)
        check_operation(visit, offset, {old});
    }
    if (!visit.is_async()) return;
    if (fresh.action() ==
        Action::store) {  // It has just been shown to come after them, and stands in for each.
      last_write = fresh.bits;
      first = second = 0;
      return;
    }
    // One thread's groups end in order, so a newer record of the same kind stands in for an older one.
    const AsyncRecord kept = writes ? AsyncRecord{std::exchange(last_write, fresh.bits)} : fresh;
    if (!kept.is_like({first})) second = first;
    first = kept.bits;
  });
}

void AsyncRaces::meet_threads(Visit& visit, uint64_t begin, uint64_t end) {
  const ShadowMemory::Cells cells = visit.shadow.memory.cells(
      begin / ShadowMemory::page_bytes, std::countr_zero(begin | end | widest_async_cell), clock_);
  const uint64_t horizon = AccessRecord::first_at(visit.horizon);
  const bool writes = visit.writes();
  for_each_cell(cells, begin, end, [&](size_t cell, uint64_t offset) {
    for (const AccessRecord old : {cells.writes[cell], cells.first[cell], cells.second[cell]}) {
      if (old.bits >= horizon && (writes || old.writes()) &&
          std::exchange(visit.last_thread, old.bits) != old.bits)
        check_thread(visit, offset, old);
    }
    if (visit.fresh.action() == Action::store)
      cells.writes[cell] = cells.first[cell] = cells.second[cell] = {};
  });
}

void AsyncRaces::check_operation(const Visit& visit, uint64_t offset, AsyncRecord old) {
  if (has_found_ || (visit.is_strong && old.action() == Action::atomic)) return;
  // One tensor copy may come to the same bytes twice. A warp's `cp.async` is one operation for each lane.
  if (visit.is_async() && old.time() == visit.fresh.time() && old.thread() == visit.fresh.thread()) return;
  const AgentAccess earlier = side_of(old);
  const bool is_of_this_work = earlier.work == &threads_.work();
  const Operation operation = operation_of(earlier, visit.region);
  if (is_of_this_work ? order.precedes(operation, visit.fresh.thread())
                      : follows(threads_, earlier, visit.fresh.thread())) {
    if (operation.writes && !is_in_async_proxy(old.agent())) check_proxy(visit, offset, earlier);
    return;
  }
  has_found_ = true;
  report_unordered({&visit.region, offset, visit.width}, earlier, side_of(visit.fresh),
                   is_of_this_work ? order.progress_of(operation) : GroupProgress{});
}

void AsyncRaces::check_thread(const Visit& visit, uint64_t offset, AccessRecord old) {
  if (has_found_ || (visit.is_strong && old.strength() >= Strength::block)) return;
  const AgentAccess earlier = side_of(AsyncRecord::of(old.time(), old.thread(), old.line(), Agent::thread,
                                                      old.writes() ? Action::store : Action::load));
  const bool is_ordered = threads_.may_overlap_with(*earlier.work, visit.fresh.thread())
                              ? follows(threads_, earlier, visit.fresh.thread())
                              : threads_.precedes(old.time(), old.thread(), visit.fresh.thread());
  if (!is_ordered) {
    has_found_ = true;
    report_unordered({&visit.region, offset, 0}, earlier, side_of(visit.fresh), {});
  } else if (old.writes()) {
    check_proxy(visit, offset, earlier);
  }
}

void AsyncRaces::check_proxy(const Visit& visit, uint64_t offset, const AgentAccess& write) {
  // NVIDIA's own libraries put no proxy fence after an mbarrier's initialisation.
  if (!is_in_async_proxy(visit.fresh.agent()) || visit.is_on_mbarrier || write.work != &threads_.work())
    return;
  bool& has_reported = visit.fresh.action() == Action::store ? has_warned_ : has_found_;
  if (has_reported || order.is_fenced(operation_of(write, visit.region),
                                      visit.region.label.space == Space::shared, visit.fresh.thread()))
    return;
  has_reported = true;
  report_no_proxy_fence({&visit.region, offset, 0}, write, side_of(visit.fresh));
}

void AsyncRaces::check_lifetime(const Visit& visit, uint64_t offset) {
  const uint64_t owner = visit.region.owner;
  const AsyncRecord fresh = visit.fresh;
  const RacingBytes bytes{&visit.region, offset, visit.width, visit.is_on_mbarrier};
  const bool is_first =
      uses_[owner]
          .insert_or_assign({threads_.block(), fresh.thread(), fresh.agent()}, Use{bytes, fresh})
          .second;
  if (has_found_ || !is_first || owner == threads_.block() || threads_.knows_start_of(owner, fresh.thread()))
    return;
  has_found_ = true;
  report_before_start(bytes, side_of(fresh));
}

void AsyncRaces::end_block(uint64_t block, bool checks) {
  order.end_block(block);
  const auto uses = uses_.extract(block);
  if (uses.empty() || !checks) return;
  for (const auto& [user, use] : uses.mapped()) {
    const AgentAccess access = side_of(use.record);
    if (has_found_ || order.precedes_exit(operation_of(access, *use.bytes.region))) continue;
    has_found_ = true;
    report_after_exit(use.bytes, access);
  }
}

}  // namespace warpschool::sim
