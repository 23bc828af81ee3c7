/// @file
/// Follows undefined values through instructions.
#include "sim/exec/undefined.hpp"

#include "sim/exec/accumulators.hpp"
#include "sim/exec/flow.hpp"
#include "sim/exec/variable_values.hpp"

namespace warpschool::sim {

Taint taint_in_use(const Step& step, const Register& value, int lane) {
  const Taint taint = value.taint(lane);
  if (taint != never_written) return taint;
  return new_taint(step, lane, Origin::Cause::unset_variable, "", [](Origin&) {});
}

Taint taint_of_load(const Step& step, int lane, const Region& region, size_t offset, size_t width) {
  const Taint taint = region.taints.of_value(offset, width);
  if (taint == defined) return taint;
  LineId copied_at = no_line;
  if (taint != never_written) {
    const Origin& earlier = step.executor.device_state().origins[taint];
    if (earlier.cause != Origin::Cause::copy_in_flight) return taint;
    copied_at = earlier.copied_at;
  }
  const auto cause =
      taint == never_written ? Origin::Cause::unwritten_memory : Origin::Cause::read_before_wait;
  return new_taint(step, lane, cause, region.label.name, [&](Origin& origin) {
    origin.copied_at = copied_at;
    origin.memory = region.label;
    origin.offset = offset % region.size;  // A local region holds one copy for each lane.
    origin.width = width;
    if (step.executor.launch.kernel->unit->module.is_debug) origin.index = index_values(step, lane, false);
  });
}

void taint_outputs(const Step& step, LaneMask lanes) {
  for_each_lane(lanes, [&](int lane) {
    int input = 0;
    while (!has_lane(step.in(input).undefined, lane)) ++input;
    const Taint taint =
        (taint_after_use(step, taint_in_use(step, step.in(input), lane), lane) & ~masked) | computed;
    for (const Slot output : step.instruction->outputs) step[output].set_taint(lane, taint);
  });
}

void announce_use(const Step& step, UndefinedUse::Use use, Taint taint, int lane) {
  const Device& device = step.executor.device();
  device.announce(UndefinedUse{use, device.origins[taint], Actor::in(step.place(), lane)});
}

void pass_undefined_guard(Step& step) {
  const Instruction& instruction = *step.instruction;
  const Register& guard = step[instruction.guard];
  const LaneMask unsure = guard.undefined & step.path.lanes;

  std::optional<PureBranch> pure_branch;
  if (instruction.flow == Flow::branch) {
    pure_branch = find_pure_branch(step.executor, *step.path.frame->function, step.path.next - 1);
  } else if (instruction.flow == Flow::next && !instruction.has_effect) {
    pure_branch = {step.path.next, instruction.outputs};
  }
  if (!pure_branch) {
    const int lane = first_lane(unsure);
    return announce_use(step, UndefinedUse::Use::branch, taint_in_use(step, guard, lane), lane);
  }

  for_each_lane(unsure, [&](int lane) {
    const Taint taint = taint_in_use(step, guard, lane) | computed;
    for (const Slot slot : pure_branch->written) step[slot].set_taint(lane, taint);
  });
  const LaneMask sure = step.lanes & ~unsure;
  if (instruction.flow == Flow::branch) {
    step.lanes = unsure;
    step.send(step.path.frame, pure_branch->end);
  }
  step.lanes = sure;
}

}  // namespace warpschool::sim
