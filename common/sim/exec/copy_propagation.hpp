/// @file
/// Lets instructions read a value where it is already, and not from a register that it was only copied to.
///
/// PTX can use a kernel's parameter or a special register such as %tid.x only through such a copy, and a
/// global pointer only through another. That is half of a short kernel. ptxas removes them too.
#pragma once

#include "sim/exec/function.hpp"

namespace warpschool::sim {

/// Redirects the readers of each such copy, which then does nothing but still counts as an instruction.
/// @param function      Its registers must not have been allocated yet.
/// @param holds_address For each register, whether it may hold a shared address. Those are left alone.
void propagate_copies(Function& function, const std::vector<bool>& holds_address);

}  // namespace warpschool::sim
