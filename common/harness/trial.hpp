/// @file
/// A trial: one call of a solve() on one problem, and the verdict on it.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "harness/guarded_buffer.hpp"
#include "harness/problem.hpp"
#include "report/finding.hpp"

namespace warpschool::harness {

/// How a call went.
struct Verdict {
  bool passed = false;                     ///< Whether all is well.
  std::optional<report::Finding> finding;  ///< Why not; empty when the simulator has already recorded why.
  std::vector<Contents> contents;          ///< Of each array afterwards; empty if a fault stopped the device.
};

/// The memory for each of a problem's arrays.
using Buffers = std::vector<GuardedBuffer>;

/// Readies the memory for a call. If it cannot, the checked code is not at fault, so the process says why and
/// exits with status 2.
/// @param problem  The call. It must outlive the trial.
/// @param reusable The buffers of an earlier call, if this one should get the same pointers.
Buffers set_up(const Problem& problem, Buffers reusable = {});

/// Calls `solve`, waits for its work, and judges the result.
///
/// Nothing here catches what `solve` throws, and no caller may: the simulator finds the line of a `throw` on
/// the stack, which a handler would unwind.
/// @param problem   What to call it with.
/// @param buffers   From set_up().
/// @param solve     The function, of the type that the problem was made for.
/// @param advice    The lesson's own advice on a wrong answer.
/// @param is_repeat Whether the call before had the same size, so that memory should not grow.
Verdict run_trial(const Problem& problem, Buffers& buffers, void* solve, std::string_view advice,
                  bool is_repeat);

/// As above, for a single call with buffers of its own.
Verdict run_trial(const Problem& problem, void* solve, std::string_view advice = {});

/// Says on standard error what is wrong with the usage or the set-up, and exits with status 2.
[[noreturn]] void give_up(std::string_view reason);

}  // namespace warpschool::harness
