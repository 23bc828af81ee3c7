/// @file
/// Runs one kernel launch.
#pragma once

#include "sim/exec/endless_loops.hpp"
#include "sim/exec/program.hpp"
#include "sim/exec/threads.hpp"

namespace warpschool::sim {

/// A launch that has been accepted.
struct Launch {
  Function* kernel = nullptr;      ///< What to run.
  Work work;                       ///< Its grid, block and stream.
  std::vector<uint8_t> arguments;  ///< Laid out by parameter_offsets().
  size_t resident_blocks = 1;      ///< How many of its blocks the card holds at once.
  uint64_t grid_barrier = 0;       ///< For a cooperative launch: the address of its barrier's memory.
};

/// A launch while it runs.
///
/// Blocks run one after another, each to its end, unless one polls memory for what another will write. Then
/// it gives way, and as many blocks as the card would hold take turns.
class Grid {
 public:
  /// Prepares to run the launch, which must outlive this.
  Grid(Program& code, const Launch& accepted);
  ~Grid();
  Grid(const Grid&) = delete;
  Grid& operator=(const Grid&) = delete;

  /// Runs every block.
  /// @throws KernelFault
  void run();

  /// Makes a frame for lanes that call a function; or returns null if their stack is full.
  Frame* enter(const Function& function, Warp& warp, LaneMask lanes);

  /// Takes lanes out of a frame, which is recycled once it is empty.
  void leave(Frame& frame, Warp& warp, LaneMask lanes);

  /// The region that an address was meant to point into, if there is one.
  Region* region_near(uint64_t address, Block& block, const Warp& warp);

  /// What may prove that this launch never ends.
  EndlessLoopDetector& endless_loops() { return endless_loops_; }

  Program& program;      ///< All device code.
  Device& device;        ///< The card.
  const Launch& launch;  ///< What is running.
  Region parameters;     ///< The kernel's arguments, for code that takes their address.

 private:
  Block& start_block(uint64_t number);
  Region* shared_region(size_t slot, Block& block);

  std::deque<Block> blocks_;
  std::vector<Block*> spare_blocks_;
  std::deque<Frame> frames_;
  std::vector<std::vector<Frame*>> spare_frames_;  ///< By Function::number.
  EndlessLoopDetector endless_loops_{device, blocks_, frames_};
};

}  // namespace warpschool::sim
