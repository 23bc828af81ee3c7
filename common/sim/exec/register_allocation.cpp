/// @file
/// A linear scan over a function's code.
#include "sim/exec/register_allocation.hpp"

namespace warpschool::sim {
namespace {

/// Calls `visit(slot)` for each register of the frame that an instruction reads.
template <class Visit>
void for_each_read(Instruction& instruction, Visit visit) {
  for (Slot& slot : instruction.inputs) {
    if (slot.bank == Bank::frame) visit(slot);
  }
  if (instruction.is_guarded && instruction.guard.bank == Bank::frame) visit(instruction.guard);
}

struct Lifetime {
  std::optional<uint32_t> written_at;
  uint32_t last_used_at = 0;
  bool is_variable = false;  ///< It is no temporary.
};

std::vector<Lifetime> find_lifetimes(Function& function) {
  std::set<uint32_t> targets;
  for (const Instruction& instruction : function.code) {
    if (instruction.flow == Flow::branch) targets.insert(instruction.target);
  }
  std::vector<Lifetime> lifetimes(function.register_count);
  for (const LocalVariable& local : function.locals) {
    if (local.address_register) lifetimes[*local.address_register].is_variable = true;
  }
  for (uint32_t at = 0, last_target = 0; at < function.code.size(); ++at) {
    if (targets.contains(at)) last_target = at;
    Instruction& instruction = function.code[at];
    for_each_read(instruction, [&](Slot slot) {
      Lifetime& lifetime = lifetimes[slot.index];
      lifetime.is_variable |= !lifetime.written_at || *lifetime.written_at < last_target;
      lifetime.last_used_at = at;
    });
    for (const Slot slot : instruction.outputs) {
      Lifetime& lifetime = lifetimes[slot.index];
      lifetime.is_variable |= lifetime.written_at || instruction.is_guarded;
      lifetime.written_at = lifetime.last_used_at = at;
    }
  }
  return lifetimes;
}

}  // namespace

void allocate_registers(Function& function, const std::vector<bool>& holds_address) {
  const std::vector<Lifetime> lifetimes = find_lifetimes(function);
  std::vector<uint32_t> renumbered(lifetimes.size());
  uint32_t count = 0;
  for (size_t old = 0; old < lifetimes.size(); ++old) {
    if (lifetimes[old].is_variable) renumbered[old] = count++;
  }
  function.variable_count = count;

  std::array<std::vector<uint32_t>, 2> spare;  // Without and with a provenance.
  for (uint32_t at = 0; at < function.code.size(); ++at) {
    Instruction& instruction = function.code[at];
    // Outputs are placed before inputs are given up, so that no handler overwrites what it has yet to read.
    for (const Slot slot : instruction.outputs) {
      if (lifetimes[slot.index].is_variable) continue;
      std::vector<uint32_t>& pool = spare[holds_address[slot.index] ? 1 : 0];
      if (pool.empty()) pool.push_back(count++);
      renumbered[slot.index] = pool.back();
      pool.pop_back();
    }
    std::set<uint32_t> ended;
    const auto renumber = [&](Slot& slot) {
      if (!lifetimes[slot.index].is_variable && lifetimes[slot.index].last_used_at == at)
        ended.insert(slot.index);
      slot.index = renumbered[slot.index];
    };
    for_each_read(instruction, renumber);
    for (Slot& slot : instruction.outputs) renumber(slot);
    for (const uint32_t old : ended) spare[holds_address[old] ? 1 : 0].push_back(renumbered[old]);
  }
  for (LocalVariable& local : function.locals) {
    if (local.address_register) local.address_register = renumbered[*local.address_register];
  }
  function.register_count = count;
}

}  // namespace warpschool::sim
