/// @file
/// Decides which threads of a block run next, and runs them.
#pragma once

#include "sim/core/grid.hpp"

namespace warpschool::sim {

/// Instruction::variant of a barrier that all threads must reach by the same instruction: `__syncthreads`.
inline constexpr uint32_t aligned_barrier = 1;

/// Runs a block until all its threads have exited (true) or some can only poll for another block (false).
/// Each warp runs as far as it can before the next has its turn.
/// @throws KernelFault
bool run_block(Grid& grid, Block& block);

/// Ends the kernel because a block that polls will never be answered.
/// @param grid     The launch.
/// @param block    A block that polls.
/// @param resident If some blocks have found no room to start: how many fill the card. Otherwise 0.
[[noreturn]] void stop_deadlocked(Grid& grid, Block& block, size_t resident);

}  // namespace warpschool::sim
