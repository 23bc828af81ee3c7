/// @file
/// Names an instruction's matrices, and takes their layouts from where the instruction itself does.
#include "sim/observers/drawn_fragments.hpp"

namespace warpschool::sim::trace {

std::vector<Fragment> fragments_of(const InstructionKind& kind) {
  const auto operand = [&](MatrixRole role) {
    const char* name = role == MatrixRole::a ? "A" : role == MatrixRole::b ? "B, transposed" : "C and D";
    return Fragment{name, fragment_layout(kind.shape(), role, kind.element_bits)};
  };
  switch (kind.category) {
    case Category::product: {
      std::vector fragments{operand(MatrixRole::a), operand(MatrixRole::b)};
      fragments.resize(kind.factors_in_registers);
      fragments.push_back(operand(MatrixRole::accumulator));
      return fragments;
    }
    case Category::wmma_access: return {operand(kind.role)};
    case Category::ldmatrix:
    case Category::stmatrix:
      return {{"Each tile, as in memory",
               {.rows = 8, .columns = 8, .run = 2, .band_rows = 8, .is_transposed = kind.transposes}}};
    default: return {};
  }
}

}  // namespace warpschool::sim::trace
