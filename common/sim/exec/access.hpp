/// @file
/// Finds the memory that a load, store or atomic touches, and refuses an access that must not happen.
#pragma once

#include "sim/exec/step.hpp"

namespace warpschool::sim {

/// The lanes of one memory instruction, taken one region at a time. Nearly always there is just one.
class Accesses {
 public:
  /// Works out each lane's address from the instruction's first input, its offset and its state space.
  Accesses(Step& step, Action action, size_t width);

  /// Moves on to the next region, checks its lanes and announces them. Returns false when none is left.
  /// @throws KernelFault
  bool next();

  Region* region = nullptr;   ///< What these lanes touch.
  LaneMask lanes = 0;         ///< Which lanes.
  PerLane<uint64_t> offsets;  ///< Where each of them starts among the region's stored bytes.

 private:
  Step& step_;
  Action action_;
  size_t width_;
  LaneMask remaining_;
  PerLane<uint64_t> addresses_;
};

/// The region in which one lane may touch `width` bytes at a generic address. For built-ins such as printf.
/// @return The region, and the offset among its stored bytes.
/// @throws KernelFault
std::pair<Region*, size_t> locate(Step& step, int lane, uint64_t address, size_t width, Action action);

/// Notes what an atomic or volatile read has just put in its output. Lanes that see the same as the last time
/// are waiting for another thread, and give way to it.
void watch_for_polling(Step& step, const PerLane<uint64_t>& offsets);

}  // namespace warpschool::sim
