/// @file
/// Finds the registers that always hold a copy of something that no instruction can change.
#include "sim/exec/copy_propagation.hpp"

#include <algorithm>

namespace warpschool::sim {
namespace {

/// For each register, whether it is written once, and on every way to each of its reads. A read of any other
/// may find it unassigned, which must still be noticed.
std::vector<bool> find_settled_registers(const Function& function) {
  std::set<uint32_t> targets;
  for (const Instruction& instruction : function.code) {
    if (instruction.flow == Flow::branch) targets.insert(instruction.target);
  }
  std::vector<bool> is_settled(function.register_count, true);
  std::vector<std::optional<uint32_t>> written_at(function.register_count);
  uint32_t first_choice = UINT32_MAX;  // Every lane runs all that lies before the first branch.
  for (uint32_t at = 0, last_target = 0; at < function.code.size(); ++at) {
    const Instruction& instruction = function.code[at];
    if (targets.contains(at)) last_target = at;
    for (const Slot input : instruction.inputs) {
      if (input.bank != Bank::frame) continue;
      const std::optional<uint32_t> write = written_at[input.index];
      if (!write || (*write<last_target&& * write> first_choice)) is_settled[input.index] = false;
    }
    if (instruction.is_guarded && instruction.guard.bank == Bank::frame)
      is_settled[instruction.guard.index] = false;
    for (const Slot output : instruction.outputs) {
      if (written_at[output.index] || instruction.is_guarded) is_settled[output.index] = false;
      written_at[output.index] = at;
    }
    if (instruction.flow == Flow::branch) first_choice = std::min(first_choice, at);
  }
  return is_settled;
}

}  // namespace

void propagate_copies(Function& function, const std::vector<bool>& holds_address) {
  const std::vector<bool> is_settled = find_settled_registers(function);
  std::vector<std::optional<Slot>> sources(function.register_count);
  for (Instruction& instruction : function.code) {
    for (Slot& input : instruction.inputs) {
      if (input.bank != Bank::frame || !sources[input.index]) continue;
      input = {sources[input.index]->index, sources[input.index]->bank, input.negated};
    }
    if (!instruction.is_copy) continue;
    const Slot from = instruction.inputs[0];
    const uint32_t to = instruction.outputs[0].index;
    if (from.bank == Bank::frame || from.bank == Bank::shared || from.negated || !is_settled[to] ||
        holds_address[to])
      continue;
    sources[to] = from;
    instruction.run = nullptr;
    instruction.inputs.clear();
    instruction.outputs.clear();
  }
  uint32_t idle_run = 0;
  for (size_t at = function.code.size(); at-- > 0;) {
    Instruction& instruction = function.code[at];
    instruction.idle_run = idle_run =
        instruction.run == nullptr && !instruction.may_switch ? idle_run + 1 : 0;
  }
}

}  // namespace warpschool::sim
