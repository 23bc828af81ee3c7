/// @file
/// Which kernel or variable of the device code each host address stands for.
#pragma once

#include "sim/host/runtime.hpp"

namespace warpschool::sim {

/// Keeps the device code of a source file, and returns a handle for it.
void** add_binary(void* wrapper);

/// Says which of a binary's kernels or variables a host address stands for.
void add_name(void** binary, const void* host_address, const char* name);

/// Says through which pointer host code uses one of a binary's `__managed__` variables.
void add_managed_variable(void** binary, void** host_pointer, const char* name);

/// Aims those pointers at their variables. The binary is loaded if need be.
void set_managed_pointers(void** binary);

/// The kernel whose host-side name has this address, or that device code knows by it. Its module is loaded if
/// need be.
/// @throws Failure if there is none.
Function& kernel_at(const void* host_address);

/// The `__device__`, `__constant__` or `__managed__` variable whose host-side name has this address.
/// @throws Failure if there is none.
Region& variable_at(const void* host_address);

/// Gives a variable the value that it had when the program started.
void restore_variable(Region& variable);

}  // namespace warpschool::sim
