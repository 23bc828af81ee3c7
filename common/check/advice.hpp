/// @file
/// What to change in a kernel of which nothing is known but its counts. A lesson has its marks instead.
#pragma once

#include <string>
#include <vector>

#include "check/kernel_profile.hpp"

namespace warpschool {

/// One thing that a kernel wastes.
struct Advice {
  std::string kind;        ///< Such as "uncoalesced". docs/profiling.md lists them.
  report::Location where;  ///< The line that wastes most; unknown if it is the whole kernel or launch.
  std::string message;     ///< What was counted, why that costs time, and what to try.
};

/// The advice on a kernel, the most promising first. A library's kernel gets none.
std::vector<Advice> advice_for(const KernelProfile& kernel);

}  // namespace warpschool
