/// @file
/// Matches up the threads at a barrier.
#include "sim/exec/barriers.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpschool::sim {
namespace {

bool at_same_barrier(const Path& one, const Path& other) {
  if (one.previous().variant != aligned_barrier && other.previous().variant != aligned_barrier) return true;
  return &one.previous() == &other.previous() && one.frame->call_chain == other.frame->call_chain;
}

/// Whether a lane's last `return` lies before the barrier at which this path waits, or before a call that led
/// there.
bool has_returned_before(const Warp& warp, int lane, const Path& waiting) {
  if (!has_lane(warp.returned, lane)) return false;
  const Instruction* from = warp.returned_before[lane];
  uint32_t next = waiting.next;
  for (const Frame* frame = waiting.frame; frame != nullptr; next = frame->return_to, frame = frame->caller) {
    const Instruction* code = frame->function->code.data();
    if (std::less_equal<>()(code, from) && std::less<>()(from, code + next)) return true;
  }
  return false;
}

/// Looks for a thread that has exited by another way than an early return. Only a `-G` build tells them
/// apart.
void look_for_skipping_thread(const Step& first) {
  if (!first.path.frame->function->unit->module.is_debug || first.place().line == no_line) return;
  const auto threads = static_cast<int>(first.executor.launch.work.block.count());
  for (const Warp& warp : first.block.warps) {
    for (LaneMask gone = ~warp.live; gone != 0; gone &= gone - 1) {
      const int thread = warp.number * warp_size + first_lane(gone);
      if (thread >= threads) return;
      if (has_returned_before(warp, first_lane(gone), first.path)) continue;
      return first.executor.device().announce(&Observer::on_barrier_skipped,
                                              Actor::in(first.place(), first_lane(first.lanes)), thread);
    }
  }
}

uint32_t operand_of(const Step& step, int n) {
  return from_bits<uint32_t>(step.in(n).bits[first_lane(step.lanes)]);
}

uint32_t number_of_barrier(const Step& step) {
  return operand_of(step, 0) % step.block.named_barriers.size();
}

void complete(Executor& executor, Block& block, uint32_t number) {
  block.cluster->stalled_rounds = 0;
  const NamedBarrier barrier = std::exchange(block.named_barriers[number], {});
  executor.device().announce(&Observer::on_phase_end, SyncObject{number, block.number});
  for_each_lane(barrier.waiting_warps, [&](int warp_number) {
    Warp& warp = block.warps[warp_number];
    const Place place = Step::resume(executor, block, warp, warp.paths.front()).place();
    executor.device().announce(&Observer::on_wait, place, warp.live, SyncObject{number, block.number});
    warp.wake(Path::State::at_named_barrier);
  });
}

}  // namespace

void pass_barrier(const Step& first) {
  Block& block = first.block;
  for (Warp& warp : block.warps) {
    for (const Path& path : warp.paths) {
      const bool matches = at_same_barrier(first.path, path);
      if (matches && path.previous().finish == nullptr) continue;
      Step step = Step::resume(first.executor, block, warp, path);
      if (!matches) {
        first.executor.device().announce(&Observer::on_barrier_mismatch,
                                         Actor::in(first.place(), first_lane(first.lanes)),
                                         Actor::in(step.place(), first_lane(step.lanes)));
        throw KernelFault{KernelFault::Kind::failure};
      }
      step.instruction->finish(step);
    }
  }
  look_for_skipping_thread(first);
  first.executor.announce(&Observer::on_barrier, first.place());
  for (Warp& warp : block.warps) warp.wake(Path::State::at_barrier);
  block.arrived = block.arrived_true = 0;
  block.cluster->stalled_rounds = 0;
}

bool pass_named_barriers(Executor& executor, Block& block) {
  bool any_goes_on = false;
  for (Warp& warp : block.warps) {
    const auto is_there = [](const Path& path) { return path.state == Path::State::at_named_barrier; };
    if (warp.paths.empty() || !std::ranges::all_of(warp.paths, is_there)) continue;
    const Step step = Step::resume(executor, block, warp, warp.paths.front());
    const uint32_t number = number_of_barrier(step);
    NamedBarrier& barrier = block.named_barriers[number];
    if (has_lane(barrier.waiting_warps, warp.number)) continue;

    executor.device().announce(&Observer::on_arrive, step.place(), warp.live,
                               SyncObject{number, block.number});
    barrier.arrived += warp_size;  // Whole warps count, however many of their lanes have exited.
    const bool is_complete = barrier.arrived >= operand_of(step, 1);
    if (step.instruction->variant == arrive_only) {
      warp.wake(Path::State::at_named_barrier);
    } else {
      barrier.waiting_warps |= lane_bit(warp.number);
    }
    if (is_complete) complete(executor, block, number);
    any_goes_on |= is_complete || step.instruction->variant == arrive_only;
  }
  return any_goes_on;
}

void stop_at_named_barrier(const Step& waiting) {
  const uint32_t number = number_of_barrier(waiting);
  waiting.stop(Stop::Reason::incomplete_barrier,
               fmt::format("waits at barrier {} for {} threads, and only {} have come", number,
                           operand_of(waiting, 1), waiting.block.named_barriers[number].arrived));
}

}  // namespace warpschool::sim
