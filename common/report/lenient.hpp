/// @file
/// A lenient run, which asks only whether an answer's numbers are right on a GPU that lets its faults pass.
///
/// Grading makes one after an answer has failed, to tell a slip from a wrong algorithm. It is never a
/// verdict. The warps of a block run in step, as if a barrier followed each store. A store past the end of an
/// array is dropped, and a load from there gives all ones, which is a NaN. The findings below become
/// warnings.
#pragma once

#include "report/finding.hpp"

namespace warpschool::report {

/// The environment variable that asks the simulator for such a run, if it is 1. Whatever starts code on the
/// simulator sets it, to 0 or 1, since a run that inherited it would pass a race.
inline constexpr const char* lenient_variable = "WARPSIM_LENIENT";

/// Whether code with a finding of this kind can still give the right numbers on a GPU.
inline bool is_forgivable(Kind kind) {
  return kind == Kind::data_race || kind == Kind::out_of_bounds || kind == Kind::uninitialized_read ||
         kind == Kind::warp_mask || kind == Kind::leak;
}

}  // namespace warpschool::report
