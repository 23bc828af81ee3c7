/// @file
/// Checks addresses against regions.
#include "sim/exec/access.hpp"

#include <algorithm>
#include <utility>

#include "sim/exec/block_log.hpp"
#include "sim/exec/undefined.hpp"

namespace warpschool::sim {
namespace {

/// The function that forms an address may hand it to another, such as atomicAdd.
bool has_widened_signed_byte(const Frame* frame) {
  while (frame != nullptr && !frame->function->widens_signed_bytes) frame = frame->caller;
  return frame != nullptr;
}

uint64_t generic_address(const Step& step, int lane) {
  const Register& base = step.in(0);
  const uint64_t address = base.bits[lane] + step.instruction->offset;
  if (step.instruction->space == Space::shared)
    return step.executor.generic_address(address, base.provenance[lane]);
  return step.instruction->space == Space::local ? local_window + static_cast<uint32_t>(address) : address;
}

}  // namespace

std::optional<BadAccess::Reason> reason_to_refuse(const Region* region, uint64_t address, size_t width,
                                                  size_t alignment, Action action, Space named_space) {
  using Reason = BadAccess::Reason;
  if (region == nullptr) return Reason::unmapped;
  if (region->is_freed) return Reason::freed;
  const Space space = region->label.space;
  if (named_space == Space::global && (space == Space::shared || space == Space::local))
    return Reason::not_global;
  if (action == Action::atomic && space == Space::local) return Reason::local_atomic;
  const uint64_t offset = address - region->address;
  // A misplaced vector access often overruns too; its alignment is the cause.
  const bool starts_inside = offset >= region->label.begin && offset < region->label.end;
  if (starts_inside && (address & (alignment - 1)) != 0) return Reason::misaligned;
  if (!starts_inside || width > region->label.end - offset) return Reason::outside;
  if (space == Space::constant && action != Action::load) return Reason::read_only;
  return std::nullopt;
}

Bytes find_bytes(Step& step, int lane, uint64_t address, size_t size, size_t alignment, Action action,
                 Space space) {
  Region* region = step.executor.region_near(address, step.block, step.warp);
  if (is_shared_pointer(address) && region != nullptr && region->owner != step.block.number)
    address = without_rank(address);
  if (const auto reason = reason_to_refuse(region, address, size, alignment, action, space)) [[unlikely]] {
    if (is_shared_pointer(address) && (address >> rank_shift & 0xff) == no_rank_bits) {
      step.lanes = lane_bit(lane);
      step.stop(Stop::Reason::bad_cluster_rank,
                "uses an address that was mapped to no rank of its cluster of " +
                    std::to_string(step.block.cluster->size));
    }
    const bool is_misaligned = *reason == BadAccess::Reason::misaligned;
    step.executor.device().announce(&Observer::on_bad_access,
                                    BadAccess{*reason, Actor::in(step.place(), lane), action, address, size,
                                              region, has_widened_signed_byte(step.path.frame), alignment});
    throw KernelFault{is_misaligned ? KernelFault::Kind::misaligned_address
                                    : KernelFault::Kind::illegal_address};
  }
  return {region, address - region->address, size};
}

std::pair<Region*, size_t> locate(Step& step, int lane, uint64_t address, size_t width, Action action) {
  if (step.executor.log != nullptr) throw MustRunInOrder();  // No log hears of this access.
  const auto [region, offset, size] =
      find_bytes(step, lane, address, width, width, action, step.instruction->space);
  if (action != Action::load && !region->belongs_to_block()) region->written_in = step.executor.launch_number;
  return {region, offset + (region->label.space == Space::local ? lane * region->size : 0)};
}

/// The first lane is good. Takes along all that are as good in the same region; the rest wait for their turn.
void Accesses::take_lanes_like(int first, uint64_t its_offset) {
  const Register& base = step_.in(0);
  const Space space = step_.instruction->space;
  const uint64_t significant = space == Space::shared || space == Space::local ? UINT32_MAX : UINT64_MAX;
  const uint64_t shift = its_offset - base.bits[first];
  const uint64_t lowest = region->label.begin;
  const uint64_t highest = region->label.end - width_;
  const uint64_t low_bits = width_ - 1;
  // Subtractions and masks become vector code where comparisons would not.
  const auto flaws_of = [=](uint64_t offset) {
    return ((offset - lowest) | (highest - offset)) >> 63 | ((offset - its_offset) & low_bits);
  };

  lanes = remaining_;
  if (space == Space::shared) {
    const Provenance provenance = base.provenance[first];
    Provenance differences = 0;
    for (const Provenance other : base.provenance) differences |= other ^ provenance;
    if (differences != 0) lanes &= lanes_where([&](int lane) { return base.provenance[lane] == provenance; });
  }
  uint64_t gaps = 0;
  uint64_t in_sequence = its_offset;
  for_independent_lanes(all_lanes, [&, width = width_](int lane) {
    offsets[lane] = (base.bits[lane] + shift) & significant;
    gaps |= offsets[lane] ^ in_sequence;
    in_sequence += width;
  });
  is_contiguous = gaps == 0 && lanes == all_lanes && flaws_of(offsets.back()) == 0;
  if (is_contiguous) return;

  if (lanes != all_lanes) {
    for (uint64_t lane = 0; lane < warp_size; ++lane)
      offsets[lane] = (lanes >> lane & 1) != 0 ? offsets[lane] : its_offset;
  }

  uint64_t flaws = 0;
  for (const uint64_t offset : offsets) flaws |= flaws_of(offset);
  if (flaws != 0) [[unlikely]] {
    for (int lane = 0; lane < warp_size; ++lane) {
      if (flaws_of(offsets[lane]) == 0) continue;
      lanes &= ~lane_bit(lane);
      offsets[lane] = its_offset;
    }
  }
}

/// The commonest access by far: the whole warp, each lane just after the one before, inside an array in
/// device memory that the kernel has used before. Returns false, and leaves the verdict open, for any other.
bool Accesses::take_row() {
  const Instruction& instruction = *step_.instruction;
  if (remaining_ != all_lanes || (instruction.space != Space::global && instruction.space != Space::generic))
    return false;
  const PerLane<uint64_t>& bases = step_.in(0).bits;
  const uint64_t address = bases[0] + instruction.offset;
  region = step_.executor.recent_region(address);
  if (region == nullptr || region->label.space != Space::global) return false;
  const uint64_t first = address - region->address;
  if (first < region->label.begin || first + warp_size * width_ > region->label.end ||
      (address & (width_ - 1)) != 0)
    return false;

  uint64_t gaps = 0;
  uint64_t in_sequence = first;
  for_independent_lanes(all_lanes, [&, shift = first - bases[0], width = width_](int lane) {
    offsets[lane] = in_sequence;
    gaps |= (bases[lane] + shift) ^ in_sequence;
    in_sequence += width;
  });
  if (gaps != 0) return false;
  lanes = all_lanes;
  is_contiguous = true;
  return true;
}

void Accesses::announce(Detail detail) {
  const Access access{step_.place(),
                      action_,
                      ordering,
                      *region,
                      offsets,
                      lanes,
                      width_,
                      step_.instruction->trusts_warp,
                      remaining_ != step_.lanes,
                      is_contiguous};
  for (Observer* observer : step_.executor.listening_to(detail)) observer->on_access(access);
  remaining_ &= ~lanes;
}

void Accesses::use_device_memory() {
  Executor& executor = step_.executor;
  ++executor.device_accesses;
  announce(Detail::device_memory);
  if (action_ == Action::load) return;
  if (executor.log != nullptr) {
    region = &executor.log->redirect_store(offsets);
  } else {
    region->written_in = executor.launch_number;
  }
}

void Accesses::take_next_region() {
  if (take_row()) return use_device_memory();
  take_any_region();
}

/// For a lenient run: passes over the next lanes that overrun their array. Returns whether that leaves none.
bool Accesses::drop_overruns() {
  for (; remaining_ != 0; remaining_ &= remaining_ - 1) {
    const int lane = first_lane(remaining_);
    const uint64_t address = generic_address(step_, lane);
    region = step_.executor.region_near(address, step_.block, step_.warp);
    const auto reason = reason_to_refuse(region, address, width_, width_, action_, step_.instruction->space);
    if (reason != BadAccess::Reason::outside || region->label.end - region->label.begin < width_ ||
        (is_shared_pointer(address) && rank_bits_of(address) != 0))
      return false;
    if (step_.executor.log != nullptr) throw MustRunInOrder();
    for (size_t n = 0; n < step_.instruction->outputs.size(); ++n) {
      step_.out(n).bits[lane] = UINT64_MAX;
      step_.out(n).set_taint(lane, defined);
    }
  }
  lanes = 0;
  is_contiguous = false;
  offsets.fill(region->label.begin);
  return true;
}

void Accesses::take_any_region() {
  if (step_.executor.device_state().is_lenient && drop_overruns()) return;
  const int first = first_lane(remaining_);
  const Bytes bytes = find_bytes(step_, first, generic_address(step_, first), width_, width_, action_,
                                 step_.instruction->space);
  region = bytes.region;
  take_lanes_like(first, bytes.offset);
  if (!region->belongs_to_block()) return use_device_memory();

  announce(Detail::all_memory);
  if (region->label.space == Space::local) {
    for (int lane = 0; lane < warp_size; ++lane) offsets[lane] += lane * region->size;
    is_contiguous = false;
  }
}

void end_strong_access(Step& step, const Accesses& accesses, bool may_poll) {
  if (may_poll) {
    step.block.has_read_flag = true;
    constexpr uint64_t mixer = 0x9e37'79b9'7f4a'7c15;
    uint64_t seen = step.path.next + step.path.frame->call_chain;
    for_each_lane(step.lanes, [&](int lane) {
      seen = ((seen * mixer) ^ accesses.offsets[lane]) * mixer + step.out().bits[lane];
    });
    auto& polls = step.warp.polls;
    if (std::ranges::find(polls, seen) != polls.end()) return step.wait(Path::State::polling);
    // The slot is as good as random. If each read had its own, those of one loop could evict each other for
    // ever.
    const uint64_t age = step.block.instructions + step.executor.instructions - step.first_instruction;
    polls[((seen ^ age) * mixer >> 32) % polls.size()] = seen;
  }
  // Plain accesses of two blocks race or commute, so only here can it matter which block runs next.
  if (!accesses.region->belongs_to_block() &&
      step.executor.schedule.preempts(step.block.number, step.path.next))
    step.wait(Path::State::preempted);
}

}  // namespace warpschool::sim
