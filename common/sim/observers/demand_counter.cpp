/// @file
/// Turns instructions, accesses and waits into a report::Demand.
#include "sim/observers/demand_counter.hpp"

#include "report/h100.hpp"
#include "sim/observers/traffic.hpp"

namespace warpschool::sim {
namespace {

namespace latency = report::h100::latency;

/// What each further pass of one access adds to its latency.
constexpr Cycles cycles_per_pass = 2;
/// The lines that the L1 cache looks up at once.
constexpr uint64_t lines_per_pass = 4;
/// Shared memory cannot add floats, so ptxas makes a loop around a compare-and-swap.
constexpr uint64_t passes_of_float_atomic = 3;
/// Atomics within so many aligned bytes take turns, as if one slice of the L2 cache held them all.
constexpr uint64_t slice_bytes = 512;

/// Unlike loads and stores, atomics take a pass each even where they share an address.
uint64_t lanes_in_busiest_bank(const Access& access) {
  std::array<uint64_t, bank_count> lanes{};
  for_each_lane(access.lanes, [&](int lane) { ++lanes[access.offsets[lane] / bank_bytes % bank_count]; });
  return std::ranges::max(lanes);
}

/// The most times that one value stands in a sorted list.
uint64_t most_repeats(std::span<const uint64_t> sorted) {
  uint64_t most = 1;
  for (size_t i = 1; i < sorted.size(); ++i) most += sorted[i] == sorted[i - most] ? 1 : 0;
  return most;
}

}  // namespace

void DemandCounter::on_work_begin(const Work& work) {
  *this = {};
  caches_.emplace(work);
  warps_per_block_ = (work.block.count() + warp_size - 1) / warp_size;
}

void DemandCounter::on_block_run(uint64_t block) {
  warps_ = &blocks_[block];
  warps_->resize(warps_per_block_);
  caches_->run_block(block);
}

void DemandCounter::on_block_end(uint64_t block) {
  Cycles end = 0;
  Cycles polled = 0;
  for (const CriticalPath& warp : blocks_[block]) {
    end = std::max(end, warp.now());
    polled = std::max(polled, warp.polled());
  }
  // All blocks count their time from 0, so a wait for another would be as long as the whole chain before it.
  demand_.block_cycles += end - polled;
  demand_.longest_path = std::max(demand_.longest_path, end);
  blocks_.erase(block);
  if (blocks_.empty()) phases_.clear();
  caches_->end_block(block);
}

void DemandCounter::on_instruction(const Place& place, const Instruction& instruction, LaneMask /*lanes*/) {
  kind_ = &instruction.kind;
  demand_.issue_slots += kind_->cost.slots;
  demand_.alu_instructions += kind_->cost.alu;
  demand_.sfu_instructions += kind_->cost.sfu;
  demand_.fp64_instructions += kind_->cost.fp64;
  demand_.warpgroup_products += kind_->factors_in_registers < 2 ? 1 : 0;
  path_at(place).follow(instruction);
}

void DemandCounter::on_access(const Access& access) {
  if (!is_counted(access)) return;
  const Space space = access.region.label.space;
  CriticalPath& path = path_at(access.place);
  if (space == Space::local) {
    demand_.l1_wavefronts += (access.width + bank_bytes - 1) / bank_bytes;
    path.access(access, latency::l1, 0);
  } else if (space == Space::shared) {
    if (access.agent == Agent::thread) path.access(access, count_shared_access(access), 0);
  } else {
    if (access.ordering.releases) on_fence(access.place, access.lanes, access.ordering);
    const Cycles cycles = count_global_access(access);
    path.access(access, cycles, exchange_flags(access, path.now() + latency::l2));
  }
}

/// Returns its latency.
Cycles DemandCounter::count_shared_access(const Access& access) {
  if (access.action != Action::atomic) return latency::shared;
  uint64_t passes = kind_->cost.is_increment ? passes_of(access).wavefronts : lanes_in_busiest_bank(access);
  if (kind_->category == Category::float_atomic) passes *= passes_of_float_atomic;
  demand_.shared_atomic_wavefronts += passes;
  return latency::shared + cycles_per_pass * passes;
}

/// Returns its latency.
Cycles DemandCounter::count_global_access(const Access& access) {
  if (access.action == Action::atomic && access.agent == Agent::thread) count_global_atomic(access);
  const auto [level, lines] = caches_->serve(access, demand_);
  constexpr std::array<Cycles, 3> latencies{latency::l1, latency::l2, latency::dram};
  const Cycles first = latencies[static_cast<size_t>(level)];
  if (is_in_async_proxy(access.agent)) return first;
  // The L1 cache is the same memory as shared memory, with the same banks.
  const uint64_t by_banks =
      access.is_contiguous ? (access.width + bank_bytes - 1) / bank_bytes : passes_of(access).wavefronts;
  const uint64_t passes = std::max(by_banks, (lines + lines_per_pass - 1) / lines_per_pass);
  demand_.l1_wavefronts += passes;
  return first + cycles_per_pass * std::max(passes, level == MemoryLevel::l1 ? 0 : lines);
}

void DemandCounter::count_global_atomic(const Access& access) {
  PerLane<uint64_t> room{};
  std::span<const uint64_t> offsets = sorted_units(access, access.lanes, 1, room);
  // ptxas combines a warp's integer atomics into one, but only if it can see that they share an address.
  if (offsets.front() == offsets.back() && path_at(access.place).has_uniform_address() &&
      kind_->category != Category::float_atomic)
    offsets = offsets.first(1);
  while (!offsets.empty()) {
    const uint64_t next_sector = (offsets.front() / sector_bytes + 1) * sector_bytes;
    const auto count = static_cast<size_t>(std::ranges::lower_bound(offsets, next_sector) - offsets.begin());
    const uint64_t passes = most_repeats(offsets.first(count));
    const uint64_t address = access.region.address + offsets.front();
    demand_.l2_atomic_passes += passes;
    demand_.busiest_slice = std::max(demand_.busiest_slice, slice_passes_[address / slice_bytes] += passes);
    offsets = offsets.subspan(count);
  }
}

/// Blocks signal each other through strong accesses: atomic or volatile ones. Notes when a store arrives, and
/// returns when all that a load reads had first been written. A warp-wide atomic is taken as no signal.
Cycles DemandCounter::exchange_flags(const Access& access, Cycles arrival) {
  if (access.ordering.scope <= Scope::block) return 0;
  if (access.action == Action::atomic && std::popcount(access.lanes) > 1) return 0;
  Cycles written = 0;
  for_each_lane(access.lanes, [&](int lane) {
    const uint64_t address = access.region.address + access.offsets[lane];
    if (const auto flag = flags_.find(address); flag == flags_.end()) {
      if (access.action != Action::load) flags_[address] = arrival;
    } else if (access.action == Action::load) {
      written = std::max(written, flag->second);
    }
  });
  return written;
}

void DemandCounter::on_barrier(const Place& /*place*/) {
  const Cycles last = std::ranges::max_element(*warps_, {}, &CriticalPath::now)->now();
  for (CriticalPath& warp : *warps_) warp.wait_until(last + latency::barrier);
  caches_->pass_barrier();
}

void DemandCounter::on_fence(const Place& place, LaneMask /*lanes*/, const Ordering& ordering) {
  CriticalPath& path = path_at(place);
  path.wait_until(path.now() + (ordering.scope > Scope::block ? latency::fence : 0));
}

void DemandCounter::on_commit_group(const Place& place, LaneMask /*lanes*/, GroupKind kind) {
  if (kind == GroupKind::cp_async) path_at(place).commit_copies();
}

void DemandCounter::on_wait_for_groups(const Place& place, LaneMask /*lanes*/, GroupKind kind,
                                       uint32_t pending) {
  if (kind == GroupKind::cp_async) path_at(place).wait_for_copies(pending);
}

void DemandCounter::on_arrive(const Place& place, LaneMask /*lanes*/, SyncObject object) {
  Cycles& last = phase_of(object).last_arrival;
  last = std::max(last, path_at(place).now());
}

void DemandCounter::on_copies_arrive(const Place& place, LaneMask /*lanes*/, SyncObject mbarrier) {
  Cycles& last = phase_of(mbarrier).last_arrival;
  last = std::max({last, path_at(place).now(), path_at(place).copies_done()});
}

void DemandCounter::on_phase_end(SyncObject object) {
  Phase& phase = phase_of(object);
  const bool is_of_cluster = object.id == SyncObject::cluster_barrier;
  phase.last_end = phase.last_arrival + (is_of_cluster ? latency::l2 : latency::barrier);
}

void DemandCounter::on_wait(const Place& place, LaneMask /*lanes*/, SyncObject object) {
  path_at(place).wait_until(phase_of(object).last_end);
}

}  // namespace warpschool::sim
