/// @file
/// What copies and fills do to bytes, and to undefined values.
#pragma once

#include "sim/queue/operations.hpp"

namespace warpschool::sim {

/// Carries out a copy for a runtime call.
/// @throws KernelFault if either side has been freed since.
void run_copy(Device& device, const Actor& call, const Copy& copy);

/// Carries out a fill for a runtime call.
/// @throws KernelFault if the destination has been freed since.
void run_fill(Device& device, const Actor& call, const Fill& fill);

}  // namespace warpschool::sim
