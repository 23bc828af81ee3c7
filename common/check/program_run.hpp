/// @file
/// Builds a whole program and runs it once on the simulator, for `sim` and `profile`.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "check/nvcc.hpp"
#include "check/program_monitor.hpp"
#include "support/files.hpp"

namespace warpschool {

/// The variables that any program or library of a user's needs to run on the simulator.
/// @param card What it was built for.
std::map<std::string, std::string> simulator_environment(const Card& card);

/// How to run a program.
struct RunSettings {
  std::vector<std::string> arguments;              ///< For its main().
  std::map<std::string, std::string> environment;  ///< Further variables for the simulator.
  bool captures_output = false;  ///< Whether to keep what it prints, instead of letting the user see it.
};

/// One build and one run. Warnings and findings are shown on standard error as they arise.
class ProgramRun {
 public:
  /// Builds the program. If that fails, the journal has the finding.
  explicit ProgramRun(ProgramWords program);

  /// Runs it on our standard input, unless it failed to build.
  /// @throws Interrupted after Ctrl-C, once the journal holds what had happened until then.
  void run(const RunSettings& settings);

  /// Its sources, flags and card.
  [[nodiscard]] const ProgramWords& program() const { return program_; }
  /// Whether nvcc has built it.
  [[nodiscard]] bool is_built() const { return !build_.failure; }
  /// nvcc's warnings.
  [[nodiscard]] const std::vector<report::Note>& compiler_warnings() const { return build_.warnings; }
  /// What the simulator has recorded, with a finding for a sudden end.
  [[nodiscard]] report::Journal& journal() { return journal_; }
  /// @copydoc journal()
  [[nodiscard]] const report::Journal& journal() const { return journal_; }
  /// The start of what it printed, if that was captured.
  [[nodiscard]] const std::string& output() const { return output_; }
  /// The command's exit status: that of the first finding, or else the program's own.
  [[nodiscard]] int status() const;

 private:
  ProgramWords program_;
  ScratchFolder folder_;
  fs::path journal_file_ = folder_.path() / "journal";
  Build build_;
  report::Journal journal_;
  std::string output_;
  int own_status_ = 0;
};

}  // namespace warpschool
