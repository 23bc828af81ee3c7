/// @file
/// Warp-wide instructions: shuffles, votes, `__syncwarp`, and those on matrices.
///
/// Each lane names, in a mask, the lanes that it expects. It waits until all of those that have not exited
/// have reached an instruction of the same kind with the same mask, even on another side of a branch. So no
/// result depends on where lanes happen to meet again.
#pragma once

#include "sim/exec/step.hpp"

namespace warpschool::sim {

/// The handler of every such instruction. Its first input is the value that it brings and its last is the
/// mask. Instruction::finish runs once the lanes have met, and finds what they brought in Warp::exchange.
void join_collective(Step& step);

/// The handler of an `.aligned` instruction such as `mma`, which has no mask: all 32 lanes must run this very
/// instruction, and none may have exited. Instruction::finish then runs once, for all of them.
void join_whole_warp(Step& step);

/// The handler of `wgmma`: as join_whole_warp(), but all four warps of a warpgroup must come.
/// Instruction::finish then runs for each of them in turn.
void join_warpgroup(Step& step);

/// Finishes the instructions whose warpgroups have come, and returns whether there were any.
bool finish_warpgroups(Executor& executor, Block& block);

/// Finishes the instructions whose lanes have all come, and returns whether there were any.
bool finish_collectives(Executor& executor, Block& block, Warp& warp);

/// Ends the kernel because this path waits for lanes that will never come.
[[noreturn]] void stop_at_collective(const Step& step);

/// For Instruction::finish: the lanes that took part together with this one.
inline LaneMask partners_of(const Step& step, int lane) {
  return step.warp.exchange.masks[lane] & step.warp.live;
}

}  // namespace warpschool::sim
