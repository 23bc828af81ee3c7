/// @file
/// A second opinion on a GPU, from NVIDIA's compute-sanitizer.
#pragma once

#include <filesystem>
#include <optional>

#include "cli/checking/trial.hpp"

namespace warpschool::cli {

/// compute-sanitizer, from PATH or the toolkit, if it is installed.
std::optional<std::filesystem::path> find_sanitizer();

/// Runs the errand under memcheck, racecheck, synccheck and initcheck, and returns the first finding.
/// @throws Error if the sanitizer is missing or cannot do its work, which is never taken for a pass.
std::optional<report::Finding> sanitize(const Lesson& lesson, const Build& build, Errand errand);

}  // namespace warpschool::cli
