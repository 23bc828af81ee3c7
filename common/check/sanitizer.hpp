/// @file
/// A second opinion on a GPU, from NVIDIA's compute-sanitizer.
#pragma once

#include <filesystem>
#include <optional>

#include "check/trial.hpp"

namespace warpschool {

/// compute-sanitizer, from PATH or the toolkit, if it is installed.
std::optional<std::filesystem::path> find_sanitizer();

/// Runs the request under memcheck, racecheck, synccheck and initcheck, and returns the first finding.
/// @throws Error if the sanitizer is missing or cannot do its work, which is never taken for a pass.
std::optional<report::Finding> sanitize(const Lesson& lesson, const Build& build, RunRequest request);

}  // namespace warpschool
