/// @file
/// Checks addresses against regions.
#include "sim/exec/access.hpp"

#include <utility>

#include "sim/exec/undefined.hpp"

namespace warpschool::sim {
namespace {

std::optional<BadAccess::Reason> objection(const Region* region, uint64_t address, size_t width,
                                           Action action) {
  using Reason = BadAccess::Reason;
  if (region == nullptr) return Reason::unmapped;
  if (region->is_freed) return Reason::freed;
  const uint64_t offset = address - region->address;
  // A misplaced vector access often overruns too; its alignment is the cause.
  const bool starts_inside = offset >= region->label.begin && offset < region->label.end;
  if (starts_inside && address % width != 0) return Reason::misaligned;
  if (!starts_inside || width > region->label.end - offset) return Reason::outside;
  if (region->label.space == Space::constant && action != Action::load) return Reason::read_only;
  return std::nullopt;
}

size_t lane_offset(const Region& region, int lane) {
  return region.label.space == Space::local ? lane * region.size : 0;
}

}  // namespace

std::pair<Region*, size_t> locate(Step& step, int lane, uint64_t address, size_t width, Action action) {
  Region* region = step.grid.region_near(address, step.block, step.warp);
  if (const auto reason = objection(region, address, width, action)) {
    step.grid.device.announce(&Observer::on_bad_access, BadAccess{*reason, Actor::in(step.place(), lane),
                                                                  action, address, width, region});
    throw KernelFault{*reason == BadAccess::Reason::misaligned ? KernelFault::Kind::misaligned_address
                                                               : KernelFault::Kind::illegal_address};
  }
  return {region, address - region->address + lane_offset(*region, lane)};
}

Accesses::Accesses(Step& step, Action action, size_t width)
    : step_(step), action_(action), width_(width), remaining_(step.lanes) {
  const Register& base = step.in(0);
  require_defined(step, base, UndefinedUse::Use::address);

  const Space space = step.instruction->space;
  const uint64_t window = space == Space::shared ? shared_window : space == Space::local ? local_window : 0;
  const uint64_t significant = window != 0 ? UINT32_MAX : UINT64_MAX;
  const uint64_t offset = step.instruction->offset;
  for (int lane = 0; lane < warp_size; ++lane)
    addresses_[lane] = window + ((base.bits[lane] + offset) & significant);
}

bool Accesses::next() {
  if (remaining_ == 0) return false;
  const int first = first_lane(remaining_);
  region = locate(step_, first, addresses_[first], width_, action_).first;

  // The first lane is good. Take along all that are as good in the same region; the rest wait for their turn.
  const uint64_t start = region->address;
  const uint64_t lowest = start + region->label.begin;
  const uint64_t span = region->label.end - region->label.begin - width_;
  const uint64_t low_bits = width_ - 1;
  for (int lane = 0; lane < warp_size; ++lane) offsets[lane] = addresses_[lane] - start;
  lanes = remaining_ & lanes_where([&](int lane) {
            return (uint64_t{addresses_[lane] - lowest > span} | (addresses_[lane] & low_bits)) == 0;
          });

  step_.grid.device.announce(
      &Observer::on_access, Access{step_.place(), action_, step_.instruction->ordering, *region, offsets,
                                   lanes, width_, step_.instruction->trusts_warp, remaining_ != step_.lanes});
  if (region->label.space == Space::local) {
    for (int lane = 0; lane < warp_size; ++lane) offsets[lane] += lane * region->size;
  }
  remaining_ &= ~lanes;
  return true;
}

void watch_for_polling(Step& step, const PerLane<uint64_t>& offsets) {
  step.block.has_read_flag = true;
  constexpr uint64_t mixer = 0x9e37'79b9'7f4a'7c15;
  uint64_t seen = step.path.next + step.path.frame->call_chain;
  uint64_t& seen_before = step.warp.polls[(seen * mixer >> 32) % step.warp.polls.size()];
  for_each_lane(step.lanes,
                [&](int lane) { seen = ((seen * mixer) ^ offsets[lane]) * mixer + step.out().bits[lane]; });
  if (std::exchange(seen_before, seen) == seen) step.wait(Path::State::polling);
}

}  // namespace warpschool::sim
