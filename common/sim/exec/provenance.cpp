/// @file
/// The rules for provenance. Where arithmetic could have moved an address to another variable on purpose, the
/// result is `mixed_provenance`, and so is never accused of leaving the first.
#include "sim/exec/provenance.hpp"

#include <algorithm>

namespace warpschool::sim {
namespace {

using Rule = ProvenanceRule;

/// An address plus a number keeps its provenance.
Provenance of_sum(Provenance a, Provenance b) {
  return a != no_provenance && b != no_provenance ? mixed_provenance : a | b;
}

/// The provenance of a number that was computed from an address, such as its distance from another.
Provenance of_derived(Provenance a) { return a != no_provenance ? mixed_provenance : no_provenance; }

/// A mask that keeps this bit rounds an address. One that clears it takes a remainder.
bool keeps_address(uint64_t mask) { return (mask >> 17 & 1) != 0; }

template <class Compute>
void set_provenance(const Step& step, Compute compute) {
  PerLane<Provenance> result;
  for (int lane = 0; lane < warp_size; ++lane) result[lane] = compute(lane);
  for (const Slot slot : step.instruction->outputs) {
    PerLane<Provenance>& out = step[slot].provenance;
    for_independent_lanes(step.lanes, [&](int lane) { out[lane] = result[lane]; });
  }
}

}  // namespace

ProvenanceRule provenance_rule_of(const ptx::Statement& statement) {
  const std::string& opcode = statement.opcode;
  const auto has = [&](std::string_view start) {
    return std::ranges::any_of(statement.modifiers, [&](const auto& one) { return one.starts_with(start); });
  };
  if (opcode == "ld" || opcode == "ldu" || opcode == "atom" || opcode == "setp" || opcode == "wgmma" ||
      opcode == "mbarrier" || opcode == "getctarank" || opcode == "ldmatrix" || opcode == "wmma")
    return Rule::none;
  if (opcode == "cvta")
    return !has("shared") ? Rule::none : has("to") ? Rule::from_generic : Rule::to_generic;
  if (opcode == "mov" || opcode == "cvt" || opcode == "mapa") return Rule::copy;
  if (opcode == "add" || opcode == "or" || opcode == "xor") return Rule::sum;
  if (opcode == "sub") return Rule::difference;
  if (opcode == "mad") return Rule::multiply_add;
  if (opcode == "and") return Rule::mask;
  return opcode == "selp" ? Rule::select : Rule::derived;
}

std::vector<bool> prune_provenance_rules(Function& function) {
  std::vector<bool> holds_address(function.register_count);
  const auto may_be_address = [&](Slot slot) {
    return slot.bank == Bank::shared || (slot.bank == Bank::frame && holds_address[slot.index]);
  };
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (const Instruction& instruction : function.code) {
      const Rule rule = instruction.provenance_rule;
      const bool passes_on = rule != Rule::none && rule != Rule::to_generic;
      if (rule != Rule::from_generic &&
          !(passes_on && std::ranges::any_of(instruction.inputs, may_be_address)))
        continue;
      for (const Slot output : instruction.outputs) {
        has_changed |= !holds_address[output.index];
        holds_address[output.index] = true;
      }
    }
  }
  for (Instruction& instruction : function.code) {
    // A conversion to a generic pointer reads its input's provenance, which must not be cleared before.
    if (instruction.provenance_rule == Rule::to_generic ||
        std::ranges::none_of(instruction.outputs, may_be_address))
      instruction.provenance_rule = Rule::skip;
  }
  return holds_address;
}

void follow_provenance(const Step& step) {
  const std::vector<Slot>& inputs = step.instruction->inputs;
  const Rule rule = inputs.empty() ? Rule::none : step.instruction->provenance_rule;
  if (rule == Rule::none) return set_provenance(step, [](int) { return no_provenance; });

  const Register& a = step.in(0);
  const Register& b = step[inputs[inputs.size() > 1 ? 1 : 0]];
  const Register& last = step[inputs.back()];
  switch (rule) {
    case Rule::copy: return set_provenance(step, [&](int lane) { return a.provenance[lane]; });
    case Rule::from_generic:
      return set_provenance(step, [&](int lane) { return provenance_of_pointer(a.bits[lane]); });
    case Rule::sum:
      return set_provenance(step, [&](int lane) { return of_sum(a.provenance[lane], b.provenance[lane]); });
    case Rule::difference:
      return set_provenance(step,
                            [&](int lane) { return a.provenance[lane] | of_derived(b.provenance[lane]); });
    case Rule::multiply_add:
      return set_provenance(step, [&](int lane) {
        return last.provenance[lane] | of_derived(a.provenance[lane] | b.provenance[lane]);
      });
    case Rule::mask:
      return set_provenance(step, [&](int lane) {
        const Provenance both = of_sum(a.provenance[lane], b.provenance[lane]);
        return keeps_address((a.provenance[lane] != no_provenance ? b : a).bits[lane]) ? both
                                                                                       : of_derived(both);
      });
    case Rule::select:
      return set_provenance(step, [&, takes_a = step.true_lanes(inputs.back())](int lane) {
        return (has_lane(takes_a, lane) ? a : b).provenance[lane];
      });
    default:
      return set_provenance(step, [&](int lane) {
        return of_derived(a.provenance[lane] | b.provenance[lane] | last.provenance[lane]);
      });
  }
}

}  // namespace warpschool::sim
