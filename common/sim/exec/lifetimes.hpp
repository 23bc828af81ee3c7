/// @file
/// Where each register of a function is written and read.
#pragma once

#include "sim/exec/function.hpp"

namespace warpschool::sim {

/// How one register is used.
struct Lifetime {
  std::optional<uint32_t> written_at;  ///< The last instruction that writes it.
  uint32_t last_used_at = 0;           ///< The last that writes or reads it.
  /// One unguarded instruction writes it, on every way to each of its reads. A read of any other register may
  /// find it unassigned, which must be noticed.
  bool is_settled = true;
  bool is_temporary = true;  ///< It is settled, and no branch target lies between its write and a read.
  bool is_guard = false;     ///< Some instruction has it as its guard.
};

/// The lifetime of each register of the function's frame.
std::vector<Lifetime> find_lifetimes(const Function& function);

}  // namespace warpschool::sim
