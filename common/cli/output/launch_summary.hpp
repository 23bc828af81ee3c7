/// @file
/// What `profile` says of each kernel as a whole, under Nsight Compute's names.
#pragma once

#include <string>
#include <vector>

#include "report/launch.hpp"

namespace warpschool::cli {

/// Each kernel's registers, occupancy, place on the roofline and contention among atomics. A kernel that is
/// launched several times is shown once, by its largest launch.
std::string summary_of(const std::vector<report::Launch>& launches);

}  // namespace warpschool::cli
