/// @file
/// Lets a block's threads through `__syncthreads`, and through named barriers for some of its warps.
#pragma once

#include "sim/exec/step.hpp"

namespace warpschool::sim {

/// Instruction::variant of a barrier.
enum BarrierVariant : uint32_t {
  unaligned_barrier,  ///< Threads may reach it by different instructions.
  aligned_barrier,    ///< All threads must reach it by the same one: `__syncthreads`.
  arrive_only,        ///< `bar.arrive`: the warp counts as having come, and goes on.
};

/// Lets the block through a barrier. Every live thread waits at one; those that have exited count as arrived.
/// @param first One of the waiting paths.
/// @throws KernelFault if they wait at different ones.
void pass_barrier(const Step& first);

/// Counts the warps whose lanes have all come to a named barrier, and lets those go whose barrier is
/// complete. The instruction's inputs are the barrier's number and how many threads it waits for.
/// @return Whether any can go on.
bool pass_named_barriers(Executor& executor, Block& block);

/// Ends the kernel because this path waits at a named barrier that no more threads can come to.
[[noreturn]] void stop_at_named_barrier(const Step& waiting);

}  // namespace warpschool::sim
