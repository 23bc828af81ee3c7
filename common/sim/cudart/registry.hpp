/// @file
/// Which kernel or variable of the device code each host address stands for.
#pragma once

#include "sim/cudart/runtime.hpp"

namespace warpschool::sim {

/// The kernel whose host-side name has this address. Its module is loaded if need be.
/// @throws Failure if there is none.
Function& kernel_at(const void* host_address);

/// The `__device__`, `__constant__` or `__managed__` variable whose host-side name has this address.
/// @throws Failure if there is none.
Region& variable_at(const void* host_address);

/// Gives a variable the value that it had when the program started.
void restore_variable(Region& variable);

}  // namespace warpschool::sim
