/// @file
/// Findings for what goes wrong in host code, and the end of the process.
///
/// The handlers are installed when the library is loaded. They are not safe in the strict sense, since they
/// allocate inside a signal handler, but the process is ending either way and the line is worth the risk.
#pragma once

namespace warpschool::sim {

/// Starts or stops watching the host code of a test's call, where an endless loop or an exit is a finding.
void watch_host_code(bool watch);

/// Reports a failed `assert` in host code, and ends the process.
[[noreturn]] void die_of_assert(const char* condition);

/// Records the findings that are held back and ends the process: with status 2 if the first is `unsupported`,
/// and otherwise 1.
[[noreturn]] void end_process();

}  // namespace warpschool::sim
