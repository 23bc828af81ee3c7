/// @file
/// Finds the line of the user's host code that is running.
#pragma once

#include "sim/device/lines.hpp"

namespace warpschool::sim {

/// The user's innermost line on this thread's stack. Only the return addresses are taken now; addr2line turns
/// them into a line if a finding ever needs it. The program must have been built with `-g`.
LineId host_line(Lines& lines);

/// Whether an address lies on the calling thread's stack.
bool is_on_own_stack(const void* address);

}  // namespace warpschool::sim
