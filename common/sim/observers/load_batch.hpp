/// @file
/// Tells which of a warp's global loads can be in flight together.
#pragma once

#include <vector>

#include "sim/exec/instruction.hpp"

namespace warpschool::sim {

/// The loads that a warp has issued since it last had to wait for one.
///
/// A GPU waits at the first use of a loaded value, and not at the load. But ptxas moves loads above the uses
/// of earlier ones wherever it may, so the order of the PTX says little. What counts is whether it may.
class LoadBatch {
 public:
  /// Follows the loaded values through an instruction that is about to run.
  void follow(const Instruction& instruction);

  /// Notes a store to global memory. A later load might read what it wrote, and so cannot move above it.
  void note_store() { has_stored_ = true; }

  /// Notes a barrier, a fence or an atomic. No load moves above those.
  void close() { is_open_ = false; }

  /// Adds a global load that follow() has just seen.
  /// @return Whether it has to begin a new batch.
  bool add(const Instruction& load);

 private:
  [[nodiscard]] bool holds_loaded_value(Slot slot) const;
  void set_outputs(const Instruction& instruction, bool to_loaded_value);

  std::vector<const Instruction*> loads_;  ///< Those of the batch.
  std::vector<bool> is_loaded_;            ///< For each register: whether its value depends on one of them.
  bool is_open_ = false;
  bool has_stored_ = false;
  bool is_dependent_ = false;  ///< Whether the last instruction read such a register.
};

}  // namespace warpschool::sim
