/// @file
/// The limits of the simulator that show before a program runs. Each is refused by name, as our shortcoming.
#pragma once

#include <optional>
#include <vector>

#include "report/finding.hpp"

namespace warpschool {

/// A finding if the build failed for want of a CUDA library's function or header, or of the device's runtime.
std::optional<report::Finding> use_of_cuda_library(const std::vector<report::Note>& errors);

/// The finding for code or a flag that needs more than compute_75.
report::Finding needs_newer_architecture(const report::Note& evidence);

}  // namespace warpschool
