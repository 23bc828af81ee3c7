/// @file
/// The functions that a GPU's driver provides to kernels: printf, assert, malloc and free, and the device
/// runtime.
#pragma once

#include "sim/exec/step.hpp"

namespace warpschool::sim {

/// The handler for a call of the built-in with this PTX name, or null if there is none.
Handler builtin_named(const std::string& name);

}  // namespace warpschool::sim
