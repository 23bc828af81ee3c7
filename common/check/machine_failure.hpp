/// @file
/// Tells a failure of the machine from a fault in the checked code. The first must never become a verdict.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "report/journal.hpp"
#include "support/error.hpp"
#include "support/process.hpp"

namespace warpschool {

/// A full disk, too little memory, a killed process or a cut journal.
class MachineFailure : public Error {
 public:
  /// @param what_happened Such as "the compiler was killed by signal 9 (Killed)".
  explicit MachineFailure(const std::string& what_happened);

  /// What happened, without the words round it.
  [[nodiscard]] std::string cause() const { return cause_.what(); }

 private:
  std::runtime_error cause_;  // Unlike a string, this can be copied without throwing.
};

/// The variable that gives the compiler and an answer another allowance of memory.
inline constexpr const char* memory_limit_variable = "WARPSCHOOL_MEMORY_LIMIT";

/// How many megabytes the compiler, or an answer on the simulator, may take. To need more is the code's
/// fault, and to be given less is the machine's.
uint64_t allowed_megabytes();

/// Throws a MachineFailure if the disk that holds this folder is all but full.
void require_disk_space(const std::filesystem::path& folder);

/// Whether the compiler failed because it had taken all of allowed_megabytes().
bool has_used_up_allowance(const Outcome& compiler);

/// Throws a MachineFailure if the compiler was killed, could not write, or was given too little memory.
void require_intact_compilation(const Outcome& compiler);

/// Throws a MachineFailure if a checked process was killed from outside, could not write, or was given too
/// little memory, or if its journal is cut.
/// @param outcome       How it ended. If we ended it ourselves, there is no need to ask.
/// @param journal       What it wrote.
/// @param allowed_bytes The memory that it should have been able to get.
void require_intact_run(const Outcome& outcome, const report::Journal& journal, uint64_t allowed_bytes);

}  // namespace warpschool
