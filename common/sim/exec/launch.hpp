/// @file
/// A kernel launch, as data.
#pragma once

#include "sim/exec/function.hpp"

namespace warpschool::sim {

/// A launch that has been accepted.
struct Launch {
  Function* kernel = nullptr;      ///< What to run.
  Work work;                       ///< Its grid, block and stream.
  std::vector<uint8_t> arguments;  ///< Laid out by parameter_offsets().
  size_t resident_blocks = 1;      ///< How many of its blocks the card holds at once.
  uint64_t grid_barrier = 0;       ///< For a cooperative launch: the address of its barrier's memory.
  bool has_explicit_clusters =
      false;  ///< Whether the kernel or the launch gives a cluster's size, even of 1.
};

}  // namespace warpschool::sim
