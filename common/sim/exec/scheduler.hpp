/// @file
/// Decides which threads of a block run next, and runs them.
#pragma once

#include "sim/exec/grid.hpp"

namespace warpschool::sim {

/// Instruction::variant of a barrier that all threads must reach by the same instruction: `__syncthreads`.
inline constexpr uint32_t aligned_barrier = 1;

/// Why a block's turn ends.
enum class TurnEnd {
  finished,   ///< All its threads have exited.
  polling,    ///< It waits for another block.
  giving_way  ///< It could go on, but others wait and should have a turn first.
};

/// Gives a block a turn, in which each warp runs as far as it can before the next does.
/// @param grid        The launch.
/// @param block       The block.
/// @param others_wait Whether other blocks have started and not finished.
/// @throws KernelFault
TurnEnd run_block(Grid& grid, Block& block, bool others_wait);

/// Ends the kernel because a block that polls will never be answered.
/// @param grid     The launch.
/// @param block    A block that polls.
/// @param resident If some blocks have found no room to start: how many fill the card. Otherwise 0.
[[noreturn]] void stop_deadlocked(Grid& grid, Block& block, size_t resident);

}  // namespace warpschool::sim
