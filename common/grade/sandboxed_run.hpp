/// @file
/// The part of grading that happens inside the sandbox: compiling an answer, and running every case.
#pragma once

#include "grade/result.hpp"
#include "grade/rubric.hpp"

namespace warpschool {

/// The files in a work folder for each build's outputs. See harness/recorded_outputs.hpp.
inline constexpr const char* debug_outputs = ".debug.outputs";
inline constexpr const char* optimised_outputs = ".optimised.outputs";  ///< Likewise.

/// The remark on an answer that has filled the sandbox's /tmp, whichever side has noticed it.
inline constexpr const char* full_sandbox_remark = "it filled the sandbox's /tmp";

/// Lowers this process's limits, and then runs both builds of `NN_name.cu` in the working directory, going on
/// after each case that fails.
/// @param lesson     Whose answer it is.
/// @param seed       For the tests' data.
/// @param limits     What the answer may use.
/// @param is_lenient Whether to make the run of report/lenient.hpp.
/// @return The faults, and the marks if there was none. The outputs, not this, decide which cases passed.
///         The status is `interrupted` if something kept the cases from being run to their end.
Result run_sandboxed(const Lesson& lesson, uint64_t seed, const Limits& limits, bool is_lenient);

}  // namespace warpschool
