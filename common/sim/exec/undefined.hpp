/// @file
/// How undefined values pass through instructions. origins.hpp says why they are followed.
#pragma once

#include "sim/exec/step.hpp"

namespace warpschool::sim {

/// The taint for undefined values that arise at this instruction; `describe` adds details to the Origin.
template <class Describe>
Taint new_taint(const Step& step, int lane, Origin::Cause cause, const std::string& name, Describe describe) {
  if (const auto known = step.executor.device_state().origins.find(cause, step.place().line, name))
    return *known;
  return step.executor.device().origins.taint_for(cause, step.place().line, name, [&](Origin& origin) {
    origin.actor = Actor::in(step.place(), lane);
    origin.grid = step.executor.launch.work.grid;
    origin.block = step.executor.launch.work.block;
    describe(origin);
  });
}

/// A lane's taint when this instruction uses it. If it has never been assigned, this is its origin.
Taint taint_in_use(const Step& step, const Register& value, int lane);

/// The taint of a value that a lane loads. If nothing has written its bytes yet, this is its origin.
/// @param step   The load.
/// @param lane   The lane.
/// @param region What it loads from.
/// @param offset Where, among all the region's stored bytes.
/// @param width  How many bytes.
Taint taint_of_load(const Step& step, int lane, const Region& region, size_t offset, size_t width);

/// Gives the outputs the taint of the first undefined input, in lanes that have one.
void taint_outputs(const Step& step, LaneMask lanes);

/// Makes the instruction's outputs undefined in the lanes where an input is, and defined in its other lanes.
/// @param step   The instruction.
/// @param ignore Lanes whose result does not depend on their undefined inputs.
inline void propagate_taints(const Step& step, LaneMask ignore = 0) {
  LaneMask undefined = 0;
  for (const Slot input : step.instruction->inputs) undefined |= step[input].undefined;
  undefined &= step.lanes & ~ignore;
  if (undefined != 0) [[unlikely]]
    taint_outputs(step, undefined);
  for (const Slot output : step.instruction->outputs) step[output].undefined &= ~step.lanes | undefined;
}

/// Gives `to` the taints that `from` has in these lanes, as a move does.
inline void copy_taints(Register& to, const Register& from, LaneMask lanes) {
  const LaneMask undefined = from.undefined & lanes;
  for_each_lane(undefined, [&](int lane) { to.set_taint(lane, from.taint(lane)); });
  to.undefined &= ~lanes | undefined;
}

/// Announces that a lane's undefined value matters.
void announce_use(const Step& step, UndefinedUse::Use use, Taint taint, int lane);

/// Announces the use if any lane that runs the instruction has an undefined value in the register.
inline void require_defined(const Step& step, const Register& value, UndefinedUse::Use use) {
  const LaneMask undefined = value.undefined & step.lanes;
  if (undefined != 0) [[unlikely]] {
    announce_use(step, use, taint_in_use(step, value, first_lane(undefined)), first_lane(undefined));
  }
}

/// Deals with the lanes of the path whose guard is undefined.
///
/// If the guard only chooses between values, as in `x > 0 ? x : 0`, nothing matters yet: those values become
/// undefined and the lanes skip the choice. If it decides whether something happens, that is announced.
void pass_undefined_guard(Step& step);

}  // namespace warpschool::sim
