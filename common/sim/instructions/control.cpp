/// @file
/// Branches, calls, returns and exits.
#include <algorithm>

#include "sim/instructions/builtins.hpp"
#include "sim/instructions/lanewise.hpp"

namespace warpschool::sim {
namespace {

void branch(Step& step) { step.send(step.path.frame, step.instruction->target); }

Handler decode_branch(Decoder& decoder) {
  decoder.take("uni");
  decoder.instruction.flow = Flow::branch;
  decoder.instruction.target = decoder.builder.label(decoder.operand(0).name);
  return branch;
}

/// Passes a parameter or a result from one frame to another.
void copy_local(const Region& from, Region& to, LaneMask lanes) {
  const size_t bytes = std::min(from.size, to.size);
  const auto copy = [&](size_t source, size_t target, size_t count) {
    std::copy_n(from.data + source, count, to.data + target);
    to.taints.copy(target, from.taints, source, count);
  };
  if (lanes == all_lanes && from.size == to.size) return copy(0, 0, warp_size * bytes);
  for_each_lane(lanes, [&](int lane) { copy(lane * from.size, lane * to.size, bytes); });
}

void enter(Step& step, Function& callee) {
  Frame& caller = *step.path.frame;
  const CallSite& site = caller.function->calls[step.instruction->target];
  if (site.arguments.size() != callee.syntax->parameters.size() || callee.syntax->is_kernel) {
    step.stop(Stop::Reason::bad_call,
              "calls `" + bare_name(callee.syntax->name) + "` through a pointer of another type");
  }
  Frame* frame = step.executor.enter(step.executor.decoded(callee), step.warp, step.lanes);
  if (frame == nullptr || caller.depth == step.executor.device_state().spec.call_depth)
    step.stop(Stop::Reason::stack_overflow);

  constexpr uint64_t mixer = 0x100'0000'01b3;
  frame->caller = &caller;
  frame->return_to = step.path.next;
  frame->depth = caller.depth + 1;
  frame->call_line = step.place().line;
  frame->call_chain = ((caller.call_chain * mixer) ^ caller.function->number) * mixer + step.path.next;
  for (size_t i = 0; i < site.arguments.size(); ++i)
    copy_local(caller.locals[site.arguments[i]], frame->locals[i], step.lanes);
  step.send(frame, 0);
}

void call(Step& step) { enter(step, *step.path.frame->function->calls[step.instruction->target].callee); }

void call_through_pointer(Step& step) {
  const Register& pointer = step.in(0);
  require_defined(step, pointer, UndefinedUse::Use::address);
  for (LaneMask left = step.lanes; left != 0; left &= ~step.lanes) {
    const uint64_t address = pointer.bits[first_lane(left)];
    step.lanes = left & lanes_where([&](int lane) { return pointer.bits[lane] == address; });
    Function* callee = step.executor.program.function_at(address);
    if (callee == nullptr)
      step.stop(Stop::Reason::bad_call, "calls through a pointer that points to no device function");
    enter(step, *callee);
  }
}

/// `call (result), function, (arguments);`, where both lists may be missing.
Handler decode_call(Decoder& decoder) {
  FunctionBuilder& builder = decoder.builder;
  const auto locals_in = [&](size_t n) {
    std::vector<uint32_t> locals;
    if (n >= decoder.operand_count()) return locals;
    for (const ptx::Operand& item : decoder.operand(n).items) {
      const auto local = builder.local_named(item.name);
      if (!local) throw Unsupported("a call with its arguments in registers");
      locals.push_back(*local);
    }
    return locals;
  };
  decoder.take("uni");
  const size_t target = decoder.operand(0).form == ptx::Operand::Form::group ? 1 : 0;
  const std::string& name = decoder.operand(target).name;
  const Symbol* symbol = builder.symbol(name);

  std::vector<CallSite>& calls = builder.function().calls;
  decoder.instruction.flow = Flow::call;
  decoder.instruction.target = calls.size();
  calls.push_back({symbol != nullptr ? symbol->function : nullptr, locals_in(target + 1), locals_in(0)});
  if (calls.back().callee != nullptr) return call;
  if (builder.is_register(name)) {
    decoder.read(target);
    builder.function().calls_through_pointer = true;
    return call_through_pointer;
  }
  if (const Handler builtin = builtin_named(name)) return builtin;
  if (name.find("cuda") != std::string::npos)
    throw Unsupported("this runtime call in device code: `" + name + "`");
  throw Unsupported("the device function `" + bare_name(name) + "`");
}

void exit_thread(Step& step) {
  step.warp.live &= ~step.lanes;
  step.path.lanes &= ~step.lanes;
  for (Frame* frame = step.path.frame; frame != nullptr; frame = frame->caller)
    step.executor.leave(*frame, step.warp, step.lanes);
}

void return_to_caller(Step& step) {
  Frame& frame = *step.path.frame;
  Frame& caller = *frame.caller;
  const CallSite& site = caller.function->calls[caller.function->code[frame.return_to - 1].target];
  const ptx::Function& syntax = *frame.function->syntax;
  if (!site.results.empty() && !syntax.results.empty()) {
    copy_local(frame.locals[syntax.parameters.size()], caller.locals[site.results[0]], step.lanes);
  }
  step.executor.leave(frame, step.warp, step.lanes);
  step.send(&caller, frame.return_to);
}

Handler decode_leave(Decoder& decoder) {
  decoder.take("uni");
  decoder.instruction.flow = Flow::leave;
  decoder.instruction.has_effect =
      decoder.statement.opcode == "exit" || decoder.builder.function().syntax->is_kernel;
  return decoder.instruction.has_effect ? exit_thread : return_to_caller;
}

Handler decode_trap(Decoder& decoder) {
  decoder.instruction.has_effect = true;
  return [](Step& step) { step.stop(Stop::Reason::trap); };
}

/// Instructions that only change how fast a GPU runs.
Handler decode_hint(Decoder& decoder) {
  for (const std::string& modifier : decoder.statement.modifiers) decoder.take(modifier);
  return [](Step&) {};
}

void wait_for_primary(Step& step) {
  if (step.executor.launch.work.primary != 0)
    step.executor.device().announce(&Observer::on_wait_for_primary, step.place(), step.lanes);
}

/// Kernels run one at a time here, so these change only what the race detector takes to be in order.
Handler decode_dependency(Decoder& decoder) {
  decoder.instruction.has_effect = true;
  if (decoder.take("wait")) {
    decoder.builder.function().waits_for_primary = true;
    return wait_for_primary;
  }
  decoder.builder.function().launches_dependents = true;
  return decoder.take("launch_dependents") ? Handler{[](Step&) {}} : nullptr;
}

const Opcodes control_opcodes = {
    {"bra", decode_branch},
    {"call", decode_call},
    {"ret", decode_leave},
    {"exit", decode_leave},
    {"trap", decode_trap},
    {"brkpt", decode_trap},
    {"nanosleep", decode_hint},
    {"prefetch", decode_hint},
    {"prefetchu", decode_hint},
    {"pmevent", decode_hint},
    {"griddepcontrol", decode_dependency},
};

}  // namespace
}  // namespace warpschool::sim
