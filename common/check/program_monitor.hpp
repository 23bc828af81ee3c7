/// @file
/// Tells the user what happens in a whole program while it runs on the simulator.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include "report/journal.hpp"

namespace warpschool {

/// Follows the journal of a running program, and shows its findings, warnings and progress on standard error.
class ProgramMonitor {
 public:
  /// @param journal_file Where the program will write.
  explicit ProgramMonitor(const std::filesystem::path& journal_file)
      : journal_file_(journal_file), reader_(journal_file) {}

  /// Shows what is new. Call it many times a second.
  void poll();

  /// Shows the rest once the program has ended, and returns its journal. A finding that the simulator was
  /// still holding back is among the findings.
  report::Journal finish();

  /// Shows a finding, unless one of its kind at its line has been shown.
  void show(const report::Finding& finding);

 private:
  using Clock = std::chrono::steady_clock;

  void show_new(const report::Journal& journal);
  void show_progress();

  std::filesystem::path journal_file_;
  report::JournalReader reader_;
  std::vector<report::Finding> shown_;
  std::vector<report::Finding> shown_warnings_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_without_held_ = start_;
  std::chrono::seconds next_progress_{3};
};

}  // namespace warpschool
