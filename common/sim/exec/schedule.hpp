/// @file
/// The order in which a launch's blocks, warps and atomics run. CUDA promises none, so right code works in
/// each of these.
#pragma once

#include <cstdint>

#include "sim/device/device.hpp"
#include "sim/device/work.hpp"

namespace warpschool::sim {

/// Applies the device's BlockOrder to one launch.
///
/// A GPU starts blocks roughly by their index, and CUB counts on that: a block may wait for the ones before
/// it, however large the grid. So blocks change places only within a window of consecutive ones, all of which
/// the card can hold at once. For the one exception, see delays_first_block().
class Schedule {
 public:
  /// The schedule for a kernel with so many blocks, of which the device holds `resident` at once.
  Schedule(const Device& device, const Work& kernel, uint64_t blocks, uint64_t resident);

  /// Whether block 0 starts last, so that blocks which wait for it fill the card. It does in the reversed
  /// order, if the card cannot hold the whole grid, unless the kernel is CUB's or Thrust's.
  [[nodiscard]] bool delays_first_block() const { return delays_first_block_; }

  /// The block that starts after `position` others.
  [[nodiscard]] uint64_t block_at(uint64_t position) const;

  /// The position after the last of the window that holds this one.
  [[nodiscard]] uint64_t end_of_window(uint64_t position) const;

  /// Whether a block gives way to the others after an atomic or volatile access by this instruction. The
  /// answer is the same each time, so a launch's future depends on nothing but its registers and memory.
  [[nodiscard]] bool preempts(uint64_t block, uint32_t instruction) const;

  /// Whether a block's warps take their turns from the highest down, and each of its atomics serves the lanes
  /// in that order too.
  [[nodiscard]] bool descends_within(uint64_t block) const {
    return !is_ascending() && (order_ == BlockOrder::reversed || random(block, UINT64_MAX) % 2 != 0);
  }

  /// Whether blocks start in the order of their index, and run for as long as they can.
  [[nodiscard]] bool is_ascending() const { return order_ == BlockOrder::ascending; }

 private:
  [[nodiscard]] uint64_t start_of_window(uint64_t position) const;
  [[nodiscard]] uint64_t random(uint64_t a, uint64_t b) const;

  BlockOrder order_;
  uint64_t seed_;
  uint64_t blocks_;
  uint64_t window_;  ///< Its usual size. The last one also takes the blocks that are left over.
  bool delays_first_block_;
};

}  // namespace warpschool::sim
