/// @file
/// Sorts statements by their opcodes and modifiers.
#include "sim/exec/instruction_kind.hpp"

#include <algorithm>

#include "sim/ptx/syntax.hpp"

namespace warpschool::sim {

InstructionKind kind_of(const ptx::Statement& statement) {
  using enum InstructionKind;
  const std::string& opcode = statement.opcode;
  const auto has = [&](const char* modifier) {
    return std::ranges::count(statement.modifiers, modifier) > 0;
  };

  if (opcode == "add" || opcode == "sub" || opcode == "mul")
    return has("f32") ? fp32_operation : has("f64") ? fp64_operation : other;
  if (opcode == "fma" || opcode == "mad") return has("f32") ? fp32_fma : has("f64") ? fp64_fma : other;
  if (opcode == "div" || opcode == "rem" || opcode == "rcp" || opcode == "sqrt")
    return has("approx") || has("full") ? other : division;
  if (opcode == "atom" || opcode == "red")
    return has("add") && (has("f32") || has("f64") || has("noftz")) ? float_atomic : other;
  return opcode == "ld" && has("nc") ? read_only_load : other;
}

}  // namespace warpschool::sim
