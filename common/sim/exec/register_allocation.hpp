/// @file
/// Lets short-lived registers share their storage.
///
/// PTX has a new register for nearly every value, and each takes 384 bytes for a warp. An unrolled loop would
/// push itself out of the host's cache.
#pragma once

#include "sim/exec/function.hpp"

namespace warpschool::sim {

/// Renumbers a function's registers. A temporary is a register that one unguarded instruction writes, and
/// that is read only after it, with no branch target in between. Once read for the last time, it is used
/// again.
/// @param function      The function, whose `register_count` and `variable_count` are set too.
/// @param holds_address For each register, whether it has a provenance. Those share only with their like.
void allocate_registers(Function& function, const std::vector<bool>& holds_address);

}  // namespace warpschool::sim
