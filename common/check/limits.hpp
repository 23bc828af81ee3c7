/// @file
/// The limits of the simulator that show before a program runs. Each is refused by name, as our shortcoming.
#pragma once

#include <optional>
#include <vector>

#include "course/card.hpp"
#include "report/finding.hpp"

namespace warpschool {

/// Whether the error is that a kernel launches another, or calls the runtime, without separate compilation.
bool needs_device_runtime(const std::string& error);

/// A finding if the build failed for want of a CUDA library's function or header.
std::optional<report::Finding> use_of_cuda_library(const std::vector<report::Note>& errors);

/// A finding if a lesson's answer failed to build for want of the device's runtime.
std::optional<report::Finding> launch_from_device(const std::vector<report::Note>& errors);

/// The finding for flags that ask only for architectures newer than every card. The oldest is such as "100a".
report::Finding past_every_card(const std::string& architecture);

/// The finding for code that compiles only for a newer architecture than it was built for.
/// @param error      The compiler's first.
/// @param built_for  Such as "75".
/// @param needed     The oldest card that it compiles for.
/// @param is_program Whether the user chooses nvcc's flags, which a lesson's answer cannot.
report::Finding needs_newer_card(const report::Note& error, const std::string& built_for, const Card& needed,
                                 bool is_program);

}  // namespace warpschool
