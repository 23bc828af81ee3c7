/// @file
/// How a command ends. A fault in the checked code is a finding; only what stops the check is an Error.
#pragma once

#include <stdexcept>

namespace warpschool {

inline constexpr int exit_passed = 0;      ///< All is well.
inline constexpr int exit_faulty = 1;      ///< The checked code is at fault.
inline constexpr int exit_no_verdict = 2;  ///< Bad usage, a broken set-up, or something unsupported.

/// Bad usage or a broken set-up. The message names the cause and, where there is one, the cure.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace warpschool
