/// @file
/// Where a launch stands on an H100's roofline.
#pragma once

#include <cstdint>

#include "report/counters.hpp"

namespace warpschool::report {

/// A place on the roofline.
struct RooflinePoint {
  double intensity;   ///< Arithmetic intensity: FLOP for each byte moved.
  double ridge;       ///< The intensity at which the peak bandwidth just feeds the peak arithmetic.
  double attainable;  ///< The roof above that intensity, in FLOP/s.

  /// Whether the roof there is the memory's and not the arithmetic's.
  [[nodiscard]] bool is_memory_bound() const { return intensity < ridge; }
};

/// The place of work with these counts that moves so many bytes. Its roof is that of its commonest
/// arithmetic.
RooflinePoint roofline_point(const Counters& counters, uint64_t bytes);

}  // namespace warpschool::report
