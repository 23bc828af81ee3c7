/// @file
/// The matrices that a picture shows for an instruction.
#pragma once

#include <string_view>
#include <vector>

#include "sim/exec/instruction_kind.hpp"

namespace warpschool::sim::trace {

/// One matrix that a warp's registers hold.
struct Fragment {
  std::string_view name;  ///< Such as "A".
  FragmentLayout layout;  ///< Which lane holds what.
};

/// The matrices in an instruction's registers; none, for most instructions.
std::vector<Fragment> fragments_of(const InstructionKind& kind);

}  // namespace warpschool::sim::trace
