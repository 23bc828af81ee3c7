/// @file
/// What one warp's access costs the memory system. tests/counters checks these rules against an H100.
#pragma once

#include <span>

#include "sim/device/events.hpp"

namespace warpschool::sim {

inline constexpr uint64_t sector_bytes = 32;  ///< Global memory moves in aligned pieces of this size.
inline constexpr uint64_t line_bytes = 128;   ///< The caches look up aligned lines of this size.
inline constexpr uint64_t bank_bytes = 4;     ///< Shared memory deals words of this size out to its banks.
inline constexpr uint64_t bank_count = 32;    ///< Each bank serves one word in a pass.

/// Whether an access counts as traffic. One to constant memory or to an mbarrier does not.
inline bool is_counted(const Access& access) {
  return access.region.label.space != Space::constant && !access.ordering.is_on_mbarrier;
}

/// The values of `offset / unit` of some lanes, in rising order.
/// @param access Whose offsets they are.
/// @param lanes  Which of its lanes count.
/// @param unit   In bytes.
/// @param room   Where the values are kept.
std::span<uint64_t> sorted_units(const Access& access, LaneMask lanes, uint64_t unit,
                                 PerLane<uint64_t>& room);

/// As sorted_units(), but each value once.
std::span<const uint64_t> units_touched(const Access& access, LaneMask lanes, uint64_t unit,
                                        PerLane<uint64_t>& room);

/// What an access to global memory moves.
struct Footprint {
  uint64_t sectors = 0;  ///< The sectors that it touches.
  uint64_t bytes = 0;    ///< The bytes in them that some lane wants.
};

/// The footprint of an access to global memory.
Footprint footprint_of(const Access& access);

/// How many consecutive lanes shared memory takes at a time. A pass carries 128 bytes, so that is the whole
/// warp for up to 4 bytes a lane, half of it for 8 and a quarter for 16. A load takes twice as many if all
/// lanes share their addresses in pairs.
int lanes_served_together(const Access& access);

/// What an access to shared memory takes.
struct Passes {
  uint64_t wavefronts = 0;  ///< All its passes.
  uint64_t conflicts = 0;   ///< Those that it needs only because lanes want different words of one bank.
};

/// The passes of an access to shared memory.
Passes passes_of(const Access& access);

}  // namespace warpschool::sim
