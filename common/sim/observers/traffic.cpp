/// @file
/// Counts sectors and wavefronts.
#include "sim/observers/traffic.hpp"

#include <algorithm>

namespace warpschool::sim {
namespace {

/// Whether each lane has the address of the lane whose number differs in this bit, if both are active.
bool shares_in_pairs(const Access& access, int bit) {
  const LaneMask differing = lanes_where([&](int lane) {
    return has_lane(access.lanes, lane ^ bit) && access.offsets[lane] != access.offsets[lane ^ bit];
  });
  return (differing & access.lanes) == 0;
}

}  // namespace

std::span<uint64_t> sorted_units(const Access& access, LaneMask lanes, uint64_t unit,
                                 PerLane<uint64_t>& room) {
  auto* end = room.data();
  for_each_lane(lanes, [&](int lane) { *end++ = access.offsets[lane] / unit; });
  if (!std::is_sorted(room.data(), end)) std::sort(room.data(), end);
  return {room.data(), end};
}

std::span<const uint64_t> units_touched(const Access& access, LaneMask lanes, uint64_t unit,
                                        PerLane<uint64_t>& room) {
  const std::span<uint64_t> units = sorted_units(access, lanes, unit, room);
  return {units.begin(), std::unique(units.begin(), units.end())};
}

Footprint footprint_of(const Access& access) {
  // An access is aligned to its width, so no lane's bytes lie in two sectors.
  PerLane<uint64_t> room;
  return {units_touched(access, access.lanes, sector_bytes, room).size(),
          units_touched(access, access.lanes, 1, room).size() * access.width};
}

int lanes_served_together(const Access& access) {
  const int lanes = static_cast<int>(bank_count * bank_bytes / access.width);
  if (lanes >= warp_size) return warp_size;
  const bool is_paired = shares_in_pairs(access, 1) || shares_in_pairs(access, 2);
  return access.action == Action::load && is_paired ? 2 * lanes : lanes;
}

Passes passes_of(const Access& access) {
  const int count = lanes_served_together(access);
  Passes passes;
  for (int first = 0; first < warp_size; first += count) {
    const LaneMask lanes = access.lanes & all_lanes >> (warp_size - count) << first;
    if (lanes == 0) continue;
    // Two wide accesses meet in all their banks or in none, so their first words tell.
    std::array<uint64_t, bank_count> words_in_bank{};
    PerLane<uint64_t> room;
    for (const uint64_t word : units_touched(access, lanes, bank_bytes, room))
      ++words_in_bank[word % bank_count];
    const uint64_t busiest = *std::max_element(words_in_bank.begin(), words_in_bank.end());
    passes.wavefronts += busiest;
    passes.conflicts += busiest - 1;
  }
  return passes;
}

}  // namespace warpschool::sim
