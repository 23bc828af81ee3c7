/// @file
/// Follows loaded values through a warp's registers.
#include "sim/observers/load_batch.hpp"

#include <algorithm>

namespace warpschool::sim {

void LoadBatch::follow(const Instruction& instruction) {
  if (!is_open_) return;
  const bool is_steered = instruction.is_guarded && holds_loaded_value(instruction.guard);
  is_dependent_ = is_steered || std::ranges::any_of(instruction.inputs,
                                                    [&](Slot slot) { return holds_loaded_value(slot); });
  set_outputs(instruction, is_dependent_);
  // What comes after a call, or after a branch on a loaded value, is not known until then.
  if (instruction.flow == Flow::call || (instruction.flow != Flow::next && is_steered)) close();
}

bool LoadBatch::add(const Instruction& load) {
  const bool is_next_iteration = std::ranges::count(loads_, &load) > 0;
  const bool may_alias = has_stored_ && load.kind.category != Category::read_only_load;
  const bool begins_batch = !is_open_ || is_dependent_ || is_next_iteration || may_alias;
  if (begins_batch) {
    loads_.clear();
    is_loaded_.clear();
    is_open_ = true;
    has_stored_ = false;
  }
  loads_.push_back(&load);
  set_outputs(load, true);
  return begins_batch;
}

bool LoadBatch::holds_loaded_value(Slot slot) const {
  return slot.bank == Bank::frame && slot.index < is_loaded_.size() && is_loaded_[slot.index];
}

void LoadBatch::set_outputs(const Instruction& instruction, bool to_loaded_value) {
  for (const Slot slot : instruction.outputs) {
    if (slot.index >= is_loaded_.size()) is_loaded_.resize(slot.index + 1);
    is_loaded_[slot.index] = to_loaded_value;
  }
}

}  // namespace warpschool::sim
