/// @file
/// Sets of a warp's lanes, and values with one element for each lane.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace warpschool::sim {

/// The threads in a warp.
inline constexpr int warp_size = 32;

/// The warps in a warpgroup.
inline constexpr int warpgroup_warps = 4;

/// A set of lanes: bit i stands for lane i.
using LaneMask = uint32_t;

/// Every lane.
inline constexpr LaneMask all_lanes = ~LaneMask{0};

/// One value for each lane.
template <class T>
using PerLane = std::array<T, warp_size>;

/// The set that holds only this lane.
constexpr LaneMask lane_bit(int lane) { return LaneMask{1} << lane; }

/// Whether the lane is in the set.
constexpr bool has_lane(LaneMask lanes, int lane) { return (lanes & lane_bit(lane)) != 0; }

/// The lowest lane of a set that is not empty.
constexpr int first_lane(LaneMask lanes) { return std::countr_zero(lanes); }

/// Calls `visit(lane)` for each lane of the set, lowest first.
template <class Visit>
inline void for_each_lane(LaneMask lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(first_lane(lanes));
}

/// As for_each_lane(), but highest first if `is_descending`.
template <class Visit>
inline void for_each_lane_in_order(LaneMask lanes, bool is_descending, Visit visit) {
  while (lanes != 0) {
    const int lane = is_descending ? warp_size - 1 - std::countl_zero(lanes) : first_lane(lanes);
    lanes ^= lane_bit(lane);
    visit(lane);
  }
}

/// As for_each_lane(), for work in which no lane reads what another writes. A full warp, the usual case,
/// then becomes a few vector instructions of the host.
template <class Visit>
inline void for_independent_lanes(LaneMask lanes, Visit visit) {
  if (lanes != all_lanes) return for_each_lane(lanes, visit);
#ifndef __clang__
#pragma GCC ivdep
#pragma GCC unroll 8
#endif
  for (int lane = 0; lane < warp_size; ++lane) visit(lane);
}

/// The lanes for which `test(lane)` holds. It is called for all 32.
template <class Test>
inline LaneMask lanes_where(Test test) {
  LaneMask lanes = 0;
  for (int lane = 0; lane < warp_size; ++lane) lanes |= static_cast<LaneMask>(test(lane)) << lane;
  return lanes;
}

}  // namespace warpschool::sim
