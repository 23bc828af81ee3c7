/// @file
/// Decides which threads of a block run next, and runs them.
#pragma once

#include "sim/exec/executor.hpp"

namespace warpschool::sim {

/// Why a block's turn ends.
enum class TurnEnd {
  finished,   ///< All its threads have exited.
  polling,    ///< It waits for another block.
  stalled,    ///< It waits at an mbarrier or at its cluster's barrier.
  giving_way  ///< It could go on, but others wait and should have a turn first.
};

/// Gives a block a turn, in which each warp runs as far as it can before the next does.
/// @param executor        What runs it.
/// @param block       The block.
/// @param others_wait Whether other blocks have started and not finished.
/// @throws KernelFault
TurnEnd run_block(Executor& executor, Block& block, bool others_wait);

/// Ends the kernel because a block that polls will never be answered.
/// @param executor     What runs it.
/// @param block    A block of a cluster in which one polls.
/// @param resident If some blocks have found no room to start: how many fill the card. Otherwise 0.
[[noreturn]] void stop_deadlocked(Executor& executor, Block& block, size_t resident);

}  // namespace warpschool::sim
