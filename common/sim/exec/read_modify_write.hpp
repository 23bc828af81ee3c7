/// @file
/// Finds values that are loaded, changed and written back to the same address by separate instructions.
///
/// The race detector needs to know two such patterns, which no single access shows:
/// - A compare-and-swap loop may start from a plain load, as NVIDIA's guide does. A stale value costs only
/// one
///   more iteration, so that load may overlap with other threads' atomics.
/// - `*p += x` through a volatile pointer is a load and a store, and loses updates, although a volatile store
///   on its own is a common way to set a flag.
#pragma once

#include "sim/exec/instruction.hpp"
#include "sim/ptx/syntax.hpp"

namespace warpschool::sim {

/// Sets Ordering::starts_cas_loop and Ordering::is_update in the code that was decoded from these statements.
void mark_read_modify_writes(const std::vector<ptx::Statement>& statements, std::vector<Instruction>& code);

}  // namespace warpschool::sim
