/// @file
/// What happens when the host touches a page that HostWatch has locked.
#pragma once

#include <ucontext.h>

#include <cstddef>

#include "sim/device/events.hpp"

namespace warpschool::sim {

/// Deals with a SIGSEGV at this address if it came from a locked page, and then returns true.
///
/// The page may hold bytes that the host is free to use. On x86-64 such an access then runs as a single step,
/// after which the page is locked again. Elsewhere the page stays open until more work is queued.
bool handle_touch(uint64_t address, ucontext_t& context);

/// Deals with a SIGTRAP if it ends such a step, and then returns true.
bool handle_step(ucontext_t& context);

/// Checks a buffer that the host hands to a system call, and unlocks it. On a locked page the call would
/// fail.
void prepare_for_system_call(const void* buffer, size_t bytes, Action action);

}  // namespace warpschool::sim
