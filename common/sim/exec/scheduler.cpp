/// @file
/// The interpreter's loop, and the turns that paths and warps take in it.
#include "sim/exec/scheduler.hpp"

#include <algorithm>
#include <utility>

#include "sim/exec/collective.hpp"
#include "sim/exec/undefined.hpp"

namespace warpschool::sim {
namespace {

using State = Path::State;

/// A loop that waits for a plain variable cannot be told from one that works, so after this many instructions
/// any loop gives way to the rest of its block. The budget is checked then too.
constexpr uint64_t longest_turn = 1 << 20;

void announce_instruction(const Step& step) {
  const LaneMask lanes = step.instruction->flow == Flow::next ? step.lanes : step.path.lanes;
  if (lanes == 0) return;
  for (Observer* observer : step.grid.device.instruction_observers)
    observer->on_instruction(step.place(), *step.instruction, lanes);
}

void stop_if_endless(const Step& step) {
  if (step.grid.endless_loops().proves_endless(step.path)) step.stop(Stop::Reason::endless_loop);
  if (step.grid.device.is_over_budget()) step.stop(Stop::Reason::budget_spent);
}

/// Runs a path until it waits, exits, or reaches a place where another path of its warp may be due.
void run_path(Step& step, uint64_t turn_ends) {
  Device& device = step.grid.device;
  const bool is_watched = !device.instruction_observers.empty();
  for (;;) {
    const Instruction& instruction = step.path.frame->function->code[step.path.next++];
    step.instruction = &instruction;
    step.lanes = step.path.lanes;
    if (instruction.is_guarded) {
      step.lanes &= step.true_lanes(instruction.guard);
      if ((step[instruction.guard].undefined & step.path.lanes) != 0) [[unlikely]] {
        pass_undefined_guard(step);
      }
    }
    if (is_watched) [[unlikely]] {
      announce_instruction(step);
    }
    if (step.lanes != 0) instruction.run(step);
    ++device.instructions;
    if (!instruction.may_switch) continue;

    if (step.path.lanes == 0 || step.path.state != State::running) return;
    if (device.instructions > turn_ends && instruction.flow == Flow::branch) [[unlikely]] {
      stop_if_endless(step);
      device.announce(&Observer::on_turn_end, step.place());
      step.path.state = State::paused;
      return;
    }
    if (!step.warp.paths.empty()) return;
  }
}

/// The running path that is furthest behind: in the deepest call, and there at the lowest rank.
auto path_due(Warp& warp) {
  const auto progress = [](const Path& path) {
    return std::pair(-path.frame->depth, path.frame->function->code[path.next].rank);
  };
  auto due = warp.paths.end();
  for (auto path = warp.paths.begin(); path != warp.paths.end(); ++path) {
    if (path->state == State::running && (due == warp.paths.end() || progress(*path) < progress(*due)))
      due = path;
  }
  return due;
}

/// Lets all paths in this state run again.
void wake(Warp& warp, State state) {
  for (size_t i = warp.paths.size(); i-- > 0;) {
    Path path = warp.paths[i];
    if (path.state != state) continue;
    warp.paths.erase(warp.paths.begin() + i);
    path.state = State::running;
    warp.park(path);
  }
}

/// Runs a warp until each of its lanes has exited, waits or polls.
void run_warp(Grid& grid, Block& block, Warp& warp) {
  wake(warp, State::paused);
  wake(warp, State::polling);
  for (uint64_t turn_ends = grid.device.instructions + longest_turn;;) {
    const auto due = path_due(warp);
    if (due == warp.paths.end()) {
      if (finish_collectives(grid, block, warp)) continue;
      return;
    }
    Step step(grid, block, warp, *due);
    warp.paths.erase(due);
    run_path(step, turn_ends);
    if (step.path.lanes != 0) warp.park(step.path);
    if (step.path.state == State::paused) turn_ends = grid.device.instructions + longest_turn;
  }
}

/// The first path of the block in this state, with its warp; or nulls.
std::pair<Warp*, const Path*> find_path(Block& block, State state) {
  for (Warp& warp : block.warps) {
    for (const Path& path : warp.paths) {
      if (path.state == state) return {&warp, &path};
    }
  }
  return {};
}

bool at_same_barrier(const Path& one, const Path& other) {
  if (one.previous().variant != aligned_barrier && other.previous().variant != aligned_barrier) return true;
  return &one.previous() == &other.previous() && one.frame->call_chain == other.frame->call_chain;
}

/// Lets the block through a barrier. Every live thread waits at one; those that have exited count as arrived.
void pass_barrier(Grid& grid, Block& block, const Step& first) {
  for (Warp& warp : block.warps) {
    for (const Path& path : warp.paths) {
      const bool matches = at_same_barrier(first.path, path);
      if (matches && path.previous().finish == nullptr) continue;
      Step step = Step::resume(grid, block, warp, path);
      if (!matches) {
        grid.device.announce(&Observer::on_barrier_mismatch,
                             Actor::in(first.place(), first_lane(first.lanes)),
                             Actor::in(step.place(), first_lane(step.lanes)));
        throw KernelFault{KernelFault::Kind::failure};
      }
      step.instruction->finish(step);
    }
  }
  grid.device.announce(&Observer::on_barrier, first.place());
  for (Warp& warp : block.warps) wake(warp, State::at_barrier);
  block.arrived = block.arrived_true = 0;
}

}  // namespace

TurnEnd run_block(Grid& grid, Block& block, bool others_wait) {
  for (;;) {
    grid.endless_loops().sample(block);
    for (Warp& warp : block.warps) run_warp(grid, block, warp);
    if (find_path(block, State::paused).first != nullptr) continue;
    if (const auto [warp, path] = find_path(block, State::polling); path != nullptr) {
      grid.device.announce(&Observer::on_turn_end, Step::resume(grid, block, *warp, *path).place());
      return TurnEnd::polling;
    }
    if (const auto [warp, path] = find_path(block, State::at_collective); path != nullptr) {
      stop_at_collective(grid, block, *warp, *path);
    }
    const auto [warp, path] = find_path(block, State::at_barrier);
    if (path == nullptr) return TurnEnd::finished;
    const Step first = Step::resume(grid, block, *warp, *path);
    stop_if_endless(first);
    pass_barrier(grid, block, first);
    // This may be the end of a grid-wide barrier. If the block ran on to the next one, the others would learn
    // of its work while leaving this one, and races between the two would go unseen.
    if (std::exchange(block.has_read_flag, false) && others_wait) return TurnEnd::giving_way;
  }
}

void stop_deadlocked(Grid& grid, Block& block, size_t resident) {
  const auto [warp, path] = find_path(block, State::polling);
  Step::resume(grid, block, *warp, *path)
      .stop(Stop::Reason::deadlock, resident == 0 ? "" : std::to_string(resident));
}

}  // namespace warpschool::sim
