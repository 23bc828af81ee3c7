/// @file
/// The interpreter's loop, and the turns that paths and warps take in it.
#include "sim/exec/scheduler.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "sim/exec/barriers.hpp"
#include "sim/exec/block_log.hpp"
#include "sim/exec/collective.hpp"
#include "sim/exec/provenance.hpp"
#include "sim/exec/register_pool.hpp"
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
  for (Observer* observer : step.executor.listening_to(Detail::instructions))
    observer->on_instruction(step.place(), *step.instruction, lanes);
}

void stop_if_endless(const Step& step) {
  Executor& executor = step.executor;
  if (executor.log != nullptr) {
    if (executor.instructions > executor.log->instruction_limit) throw MustRunInOrder();
    return;
  }
  if (executor.endless_loops.proves_endless(step.path)) step.stop(Stop::Reason::endless_loop);
  if (executor.device().is_over_budget()) step.stop(Stop::Reason::budget_spent);
}

/// Runs a path up to its next instruction that has a guard, or after which another path may be due. Most
/// have neither, and this loop does much less for each than the one in run_path().
[[gnu::noinline]] void run_straight_code(Step& step) {
  uint64_t& instructions = step.executor.instructions;
  step.lanes = step.path.lanes;
  for (const Instruction* instruction = step.code + step.path.next;; ++instruction) {
    if (const uint32_t idle = instruction->idle_run; idle != 0) {
      instruction += idle;
      step.path.next += idle;
      instructions += idle;
    }
    if (instruction->is_guarded || instruction->may_switch) return;
    step.instruction = instruction;
    ++step.path.next;
    if (instruction->provenance_rule != ProvenanceRule::skip) follow_provenance(step);
    instruction->run(step);
    ++instructions;
  }
}

/// Runs a path until it waits, exits, or reaches a place where another path of its warp may be due.
/// @tparam IsInStep Whether to return at each branch too, and before and after each store.
template <bool IsInStep>
void run_path(Step& step, uint64_t turn_ends) {
  uint64_t& instructions = step.executor.instructions;
  const bool is_watched = !step.executor.listening_to(Detail::instructions).empty();
  for (;;) {
    if (!is_watched && !IsInStep) run_straight_code(step);
    const Instruction& instruction = step.code[step.path.next++];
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
    if (instruction.run != nullptr && step.lanes != 0) {
      if (instruction.provenance_rule != ProvenanceRule::skip) follow_provenance(step);
      instruction.run(step);
    }
    ++instructions;
    if (!instruction.may_switch) {
      if (IsInStep && (instruction.has_effect || step.code[step.path.next].has_effect)) return;
      continue;
    }

    if (step.path.state == State::preempted) stop_if_endless(step);
    if (step.path.lanes == 0 || step.path.state != State::running) return;
    if (instructions > turn_ends && instruction.flow == Flow::branch) [[unlikely]] {
      stop_if_endless(step);
      step.executor.announce(&Observer::on_turn_end, step.place());
      step.path.state = State::paused;
      return;
    }
    if (IsInStep || !step.warp.paths.empty()) return;
  }
}

/// This is least for the path that is furthest behind: in the deepest call, and there at the lowest rank.
std::pair<int, uint32_t> progress(const Path& path) {
  return {-path.frame->depth, path.frame->function->code[path.next].rank};
}

/// The running path that is furthest behind.
auto path_due(Warp& warp) {
  auto due = warp.paths.end();
  for (auto path = warp.paths.begin(); path != warp.paths.end(); ++path) {
    if (path->state == State::running && (due == warp.paths.end() || progress(*path) < progress(*due)))
      due = path;
  }
  return due;
}

/// A set of states: bit i stands for the one with the value i.
using States = uint32_t;

constexpr States just(State state) { return States{1} << static_cast<int>(state); }

States states_in(const Warp& warp) {
  States states = 0;
  for (const Path& path : warp.paths) states |= just(path.state);
  return states;
}

void end_pauses(Warp& warp) {
  for (const State state : {State::paused, State::preempted, State::polling, State::at_mbarrier})
    warp.wake(state);
}

/// Runs a warp until each of its lanes has exited, waits or polls.
void run_warp(Executor& executor, Block& block, Warp& warp) {
  uint64_t turn_ends = executor.instructions + longest_turn;
  const auto run = [&](Step&& step) {
    const Running running(step);
    run_path<false>(step, turn_ends);
    block.instructions += executor.instructions - step.first_instruction;
    if (step.path.lanes != 0) warp.park(step.path);
    if (step.path.state == State::paused) turn_ends = executor.instructions + longest_turn;
  };
  if (warp.live != 0 && warp.paths.empty()) {
    run({executor, block, warp, executor.start_warp(warp)});
  } else if (states_in(warp) != just(State::running)) {
    end_pauses(warp);
  }
  while (!warp.paths.empty()) {
    const auto due = path_due(warp);
    if (due == warp.paths.end()) {
      if ((states_in(warp) & just(State::at_collective)) != 0 && finish_collectives(executor, block, warp))
        continue;
      return;
    }
    const Path path = *due;
    warp.paths.erase(due);
    run({executor, block, warp, path});
  }
}

/// The same for all of a block's warps together, in a lenient run. Those that are furthest behind go on, as
/// the paths of one warp do, and so all pass each store together.
void run_warps_in_step(Executor& executor, Block& block) {
  for (Warp& warp : block.warps) {
    if (warp.live != 0 && warp.paths.empty()) warp.park(executor.start_warp(warp));
    end_pauses(warp);
  }
  for (uint64_t turn_ends = executor.instructions + longest_turn;;) {
    std::optional<std::pair<int, uint32_t>> least;
    for (Warp& warp : block.warps) {
      while (const States states = states_in(warp)) {
        if ((states & just(State::running)) != 0 || (states & just(State::at_collective)) == 0 ||
            !finish_collectives(executor, block, warp))
          break;
      }
      const auto due = path_due(warp);
      if (due != warp.paths.end() && (!least || progress(*due) < *least)) least = progress(*due);
    }
    if (!least) return;

    bool has_paused = false;
    for (Warp& warp : block.warps) {
      const auto due = path_due(warp);
      if (due == warp.paths.end() || progress(*due) != *least) continue;
      Step step{executor, block, warp, *due};
      warp.paths.erase(due);
      const Running running(step);
      run_path<true>(step, turn_ends);
      block.instructions += executor.instructions - step.first_instruction;
      if (step.path.lanes != 0) warp.park(step.path);
      has_paused |= step.path.state == State::paused;
    }
    if (has_paused) turn_ends = executor.instructions + longest_turn;
  }
}

/// Takes up the block's first path in this state. There must be one.
Step first_in(State state, Executor& executor, Block& block) {
  Warp& warp = *std::ranges::find_if(block.warps,
                                     [&](const Warp& one) { return (states_in(one) & just(state)) != 0; });
  return Step::resume(executor, block, warp, *std::ranges::find(warp.paths, state, &Path::state));
}

}  // namespace

TurnEnd run_block(Executor& executor, Block& block, bool others_wait) {
  const bool is_descending = executor.schedule.descends_within(block.number);
  for (;;) {
    if (executor.log == nullptr) executor.endless_loops.sample(block);
    States states = 0;
    const bool is_in_step = executor.device_state().is_lenient;
    if (is_in_step) run_warps_in_step(executor, block);
    for (size_t turn = 0, warps = block.warps.size(); turn < warps; ++turn) {
      Warp& warp = block.warps[is_descending ? warps - 1 - turn : turn];
      if (!is_in_step) run_warp(executor, block, warp);
      states |= states_in(warp);
    }
    const auto any = [&](State state) { return (states & just(state)) != 0; };
    // Warps that hand work to each other may never run for a whole turn, nor come to a barrier of the block.
    for (const State state : {State::at_mbarrier, State::at_named_barrier, State::at_collective}) {
      if (any(state) && executor.log == nullptr && executor.device().is_over_budget())
        first_in(state, executor, block).stop(Stop::Reason::budget_spent);
    }
    if (any(State::at_named_barrier) && pass_named_barriers(executor, block)) continue;
    if (any(State::at_collective) && finish_warpgroups(executor, block)) continue;
    if (any(State::at_register_pool) && grant_registers(executor, block)) continue;
    if (any(State::preempted)) return TurnEnd::giving_way;
    if (any(State::paused) || (any(State::at_mbarrier) && std::exchange(block.has_ended_phase, false)))
      continue;
    if (any(State::polling)) {
      executor.announce(&Observer::on_turn_end, first_in(State::polling, executor, block).place());
      return TurnEnd::polling;
    }
    if (any(State::at_mbarrier)) stop_if_endless(first_in(State::at_mbarrier, executor, block));
    if (any(State::at_mbarrier) || any(State::at_cluster_barrier) || any(State::at_register_pool))
      return TurnEnd::stalled;
    if (any(State::at_collective)) stop_at_collective(first_in(State::at_collective, executor, block));
    if (any(State::at_named_barrier))
      stop_at_named_barrier(first_in(State::at_named_barrier, executor, block));
    if (!any(State::at_barrier)) return TurnEnd::finished;
    const Step first = first_in(State::at_barrier, executor, block);
    const Running running(first);
    stop_if_endless(first);
    pass_barrier(first);
    // This may be the end of a grid-wide barrier. If the block ran on to the next one, the others would learn
    // of its work while leaving this one, and races between the two would go unseen.
    if (std::exchange(block.has_read_flag, false) && others_wait) return TurnEnd::giving_way;
  }
}

void stop_deadlocked(Executor& executor, Block& block, size_t resident) {
  const auto polls = [](const Warp& warp) { return (states_in(warp) & just(State::polling)) != 0; };
  Block& polling = **std::ranges::find_if(
      block.cluster->blocks(), [&](const Block* one) { return std::ranges::any_of(one->warps, polls); });
  first_in(State::polling, executor, polling)
      .stop(Stop::Reason::deadlock, resident == 0 ? "" : std::to_string(resident));
}

}  // namespace warpschool::sim
