/// @file
/// Brings together the lanes of warp-wide instructions.
#include "sim/exec/collective.hpp"

#include <algorithm>
#include <utility>

#include "sim/exec/undefined.hpp"

namespace warpschool::sim {
namespace {

LaneMask lanes_with_mask(const Exchange& exchange, LaneMask mask) {
  return lanes_where([&](int lane) { return exchange.masks[lane] == mask; });
}

/// Those of the `present` lanes for which all the lanes that they name are present with the same mask.
LaneMask complete_groups(const Warp& warp, LaneMask present) {
  LaneMask complete = 0;
  for (LaneMask unchecked = present; unchecked != 0;) {
    const LaneMask mask = warp.exchange.masks[first_lane(unchecked)];
    const LaneMask group = present & lanes_with_mask(warp.exchange, mask);
    if (group == (mask & warp.live)) complete |= group;
    unchecked &= ~group;
  }
  return complete;
}

/// The lanes that wait at the same kind of instruction as this path.
LaneMask lanes_waiting_like(const Warp& warp, const Path& path) {
  LaneMask lanes = 0;
  for (const Path& other : warp.paths) {
    if (other.state == Path::State::at_collective && other.previous().finish == path.previous().finish) {
      lanes |= other.lanes;
    }
  }
  return lanes;
}

[[noreturn]] void stop_with(const Step& step, int lane, const Actor& awaited, bool awaited_at_barrier) {
  step.executor.device().announce(&Observer::on_mask_fault,
                                  MaskFault{Actor::in(step.place(), lane), step.instruction->name,
                                            step.warp.exchange.masks[lane], awaited, awaited_at_barrier});
  throw KernelFault{KernelFault::Kind::failure};
}

}  // namespace

void join_collective(Step& step) {
  Exchange& exchange = step.warp.exchange;
  const Register& value = step.in(0);
  const Register& mask = step.in(step.instruction->inputs.size() - 1);
  require_defined(step, mask, UndefinedUse::Use::branch);
  for_independent_lanes(step.lanes, [&](int lane) {
    exchange.values.bits[lane] = value.bits[lane];
    exchange.masks[lane] = static_cast<LaneMask>(mask.bits[lane]);
  });
  copy_taints(exchange.values, value, step.lanes);

  const LaneMask left_out =
      step.lanes & lanes_where([&](int lane) { return !has_lane(exchange.masks[lane], lane); });
  if (left_out != 0) stop_with(step, first_lane(left_out), {}, false);

  if (complete_groups(step.warp, step.lanes) == step.lanes) return step.instruction->finish(step);
  step.wait(Path::State::at_collective);
}

bool finish_collectives(Executor& executor, Block& block, Warp& warp) {
  LaneMask ready = 0;
  for (const Path& path : warp.paths) {
    if (path.state == Path::State::at_collective)
      ready |= complete_groups(warp, lanes_waiting_like(warp, path));
  }
  if (ready == 0) return false;

  for (Path path : std::exchange(warp.paths, {})) {
    const Path going{path.frame, path.next, path.lanes & ready};
    path.lanes &= ~ready;
    if (path.lanes != 0) warp.park(path);
    if (going.lanes == 0) continue;
    Step step = Step::resume(executor, block, warp, going);
    step.instruction->finish(step);
    warp.park(going);
  }
  return true;
}

void stop_at_collective(const Step& step) {
  Warp& warp = step.warp;
  const Path& waiting = step.path;
  const int lane = first_lane(waiting.lanes);
  const LaneMask mask = warp.exchange.masks[lane];
  const int missing = first_lane(mask & warp.live &
                                 ~(lanes_waiting_like(warp, waiting) & lanes_with_mask(warp.exchange, mask)));
  const Path& elsewhere = *std::find_if(warp.paths.begin(), warp.paths.end(),
                                        [&](const Path& path) { return has_lane(path.lanes, missing); });
  stop_with(step, lane, Actor::in(Step::resume(step.executor, step.block, warp, elsewhere).place(), missing),
            elsewhere.state != Path::State::at_collective);
}

}  // namespace warpschool::sim
