/// @file
/// A stopwatch for hangs that a busy machine does not set off.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <filesystem>

namespace warpschool {

/// Measures how long a process has gone without progress.
///
/// The time that it computes counts, and so does the time that it sleeps. The time that it stands ready
/// while other processes have the cores does not, so one limit serves an idle machine and a crowded one.
class Watchdog {
 public:
  /// Watches a process.
  /// @param process       Its number.
  /// @param progress_file Each time that this file grows, the count starts again.
  Watchdog(pid_t process, std::filesystem::path progress_file);

  /// Takes a reading. Call it many times a second.
  double seconds_without_progress();

 private:
  pid_t process_;
  std::filesystem::path progress_file_;
  std::chrono::steady_clock::time_point last_reading_ = std::chrono::steady_clock::now();
  double last_cpu_seconds_ = 0;
  uintmax_t last_size_ = 0;
  double seconds_ = 0;
};

}  // namespace warpschool
