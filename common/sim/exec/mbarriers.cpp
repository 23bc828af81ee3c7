/// @file
/// Counts an mbarrier's arrivals and bytes, and ends its phases.
#include "sim/exec/mbarriers.hpp"

#include <algorithm>
#include <list>
#include <utility>

#include "sim/exec/asynchronous.hpp"

namespace warpschool::sim {
namespace {

constexpr int count_bits = 20;
constexpr int64_t largest_count = (1 << count_bits) - 1;

/// What an mbarrier's eight bytes hold, which is never 0. A store to them is seen by that, and so is any
/// change by the search for endless loops.
uint64_t bits_of_mbarrier(const Mbarrier& barrier) {
  const uint64_t bytes =
      static_cast<uint64_t>(barrier.expected_bytes - barrier.arrived_bytes) % (2 << count_bits);
  return barrier.phase << 63 | uint64_t{1} << 62 | uint64_t{barrier.hides_last_phase} << 61 |
         bytes << 2 * count_bits | barrier.expected_arrivals << count_bits | barrier.pending_arrivals;
}

/// Of the mbarriers that threads wait for in vain, one that has nearly completed is the likeliest cause. Next
/// comes the one with the most arrivals: a ring's `full` only waits for a producer that waits at `empty`.
std::pair<int, int64_t> likelihood_as_cause(const MbarrierFault& wait) {
  const Mbarrier& barrier = wait.state;
  return {barrier.pending_arrivals == 0                          ? 2
          : barrier.pending_arrivals < barrier.expected_arrivals ? 1
                                                                 : 0,
          barrier.expected_arrivals};
}

}  // namespace

MbarrierUse::MbarrierUse(Step& step, LaneMask lanes, uint64_t address, Reach reach, Agent agent)
    : step_(step),
      lane_(first_lane(lanes)),
      bytes_(find_bytes(step, lane_, address, sizeof(uint64_t), sizeof(uint64_t), Action::store)),
      address_(static_cast<uint32_t>(bytes_.region->address + bytes_.offset)),
      owner_(&step.block) {
  if (step.executor.log != nullptr) throw MustRunInOrder();
  const Region& region = *bytes_.region;
  if (region.label.space != Space::shared || (region.owner != step.block.number && reach != Reach::cluster))
    fail(MbarrierFault::Reason::misplaced);
  if (region.owner != step.block.number) owner_ = step.block.cluster->members[rank_bits_of(address) - 1];

  // Its operations may overlap with each other, as loads do, but not with its initialisation or a store.
  PerLane<uint64_t> offsets;
  offsets.fill(bytes_.offset);
  announce_access(step, {step.place(),
                         reach == Reach::fresh ? Action::store : Action::load,
                         {.is_on_mbarrier = true},
                         *bytes_.region,
                         offsets,
                         lanes,
                         bytes_.size,
                         false,
                         false,
                         false,
                         agent});
  if (reach == Reach::fresh) return;

  const auto found = owner_->mbarriers.find(address_);
  uint64_t bits = 0;
  std::memcpy(&bits, bytes_.data(), sizeof bits);
  if (found == owner_->mbarriers.end() || bits != bits_of_mbarrier(found->second))
    fail(MbarrierFault::Reason::uninitialized);
  barrier_ = &found->second;
}

void MbarrierUse::fail(MbarrierFault::Reason reason, int64_t count) const {
  step_.executor.device().announce(
      &Observer::on_mbarrier_fault,
      MbarrierFault{reason, step_.place(), lane_, bytes_.region->label, bytes_.offset,
                    barrier_ != nullptr ? *barrier_ : Mbarrier{}, count});
  throw KernelFault{KernelFault::Kind::failure};
}

void MbarrierUse::require_count(int64_t count, int64_t least) const {
  if (count < least || count > largest_count) fail(MbarrierFault::Reason::bad_count, count);
}

/// Ends the phase if it is complete, and brings the eight bytes up to date.
void MbarrierUse::settle() {
  Mbarrier& barrier = *barrier_;
  if (barrier.pending_arrivals == 0 && barrier.arrived_bytes > barrier.expected_bytes)
    fail(MbarrierFault::Reason::too_many_bytes);
  if (barrier.pending_arrivals == 0 && barrier.arrived_bytes == barrier.expected_bytes) {
    barrier = {.phase = barrier.phase + 1,
               .expected_arrivals = barrier.expected_arrivals,
               .pending_arrivals = barrier.expected_arrivals,
               .initialized_at = barrier.initialized_at,
               .hides_last_phase = barrier.has_copies};
    owner_->has_ended_phase = true;
    step_.executor.device().announce(&Observer::on_phase_end, object());
  }
  step_.block.cluster->stalled_rounds = 0;
  const uint64_t bits = bits_of_mbarrier(barrier);
  std::memcpy(bytes_.data(), &bits, sizeof bits);
}

void MbarrierUse::initialize(uint32_t count) {
  require_count(count, 1);
  barrier_ = &owner_->mbarriers[address_];
  *barrier_ = {.expected_arrivals = count, .pending_arrivals = count, .initialized_at = step_.place().line};
  bytes_.region->taints.set(bytes_.offset, bytes_.size, defined);
  settle();
}

void MbarrierUse::invalidate() { owner_->mbarriers.erase(address_); }

void MbarrierUse::expect_bytes(uint32_t bytes) {
  require_count(bytes, 0);
  barrier_->expected_bytes += bytes;
  barrier_->expected_at = step_.place().line;
  settle();
}

void MbarrierUse::complete_bytes(uint32_t bytes, bool by_copy) {
  barrier_->arrived_bytes += bytes;
  barrier_->copied_at = step_.place().line;
  barrier_->has_copies |= by_copy;
  settle();
}

uint64_t MbarrierUse::arrive(int lane, uint32_t count, bool drops) {
  lane_ = lane;
  require_count(count, 1);
  if (count > barrier_->pending_arrivals) fail(MbarrierFault::Reason::too_many_arrivals, count);
  const uint64_t state = bits_of_mbarrier(*barrier_);
  barrier_->pending_arrivals -= count;
  if (drops) barrier_->expected_arrivals -= count;
  settle();
  return state;
}

uint32_t MbarrierUse::pending_in(uint64_t state) { return state & largest_count; }

// A copy takes time. So its phase seems to go on until one test of it has failed, as it may on a GPU. Code
// that does not loop, or that has the wrong parity, then races with the copy.
MbarrierUse::Test MbarrierUse::test(bool parity) {
  if (parity == (barrier_->phase % 2 != 0)) return barrier_->hides_last_phase ? Test::stale : Test::pending;
  if (!std::exchange(barrier_->hides_last_phase, false)) return Test::ended;
  owner_->has_ended_phase = true;
  settle();
  return Test::pending;
}

void stop_at_mbarriers(Executor& executor, const Cluster& cluster) {
  std::list<MbarrierFault> waits;
  for (const Block* block : cluster.blocks()) {
    for (const Warp& warp : block->warps) {
      for_each_lane(warp.awaits_mbarrier & warp.live, [&](int lane) {
        const uint32_t address = warp.awaited_mbarriers[lane];
        const auto found = block->mbarriers.find(address);
        const Mbarrier barrier = found != block->mbarriers.end() ? found->second : Mbarrier{};
        const Region& region = block->shared[executor.layout.entry_for(address, no_provenance)];
        waits.push_back({MbarrierFault::Reason::never_completes,
                         {block->number, warp.number, warp.awaited_at[lane]},
                         lane,
                         region.label,
                         address - static_cast<uint32_t>(region.address),
                         barrier});
      });
    }
  }
  waits.sort([](const auto& one, const auto& other) {
    return likelihood_as_cause(one) > likelihood_as_cause(other);
  });
  if (!waits.empty()) {
    MbarrierFault& cause = waits.front();
    const auto other =
        std::ranges::find_if(waits, [&](const auto& wait) { return wait.place.line != cause.place.line; });
    if (other != waits.end()) cause.other_wait = &*other;
    executor.device().announce(&Observer::on_mbarrier_fault, cause);
  }
  throw KernelFault{KernelFault::Kind::timeout};
}

}  // namespace warpschool::sim
