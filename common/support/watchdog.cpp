/// @file
/// Samples a process's state and its CPU clock.
#include "support/watchdog.hpp"

#include <algorithm>
#include <ctime>
#include <fstream>
#include <string>

namespace warpschool {
namespace {

constexpr double shortest_step = 0.1;  // Seconds between samples.
constexpr double longest_step = 1.0;   // A longer gap means that we were stopped too, as by Ctrl-Z.

double cpu_seconds(pid_t process) {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &time) != 0) return 0;
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

/// Whether the process is computing, or is kept from it by the machine: it waits for a core (R) or for the
/// disk (D), as when memory is short. Its stat file begins "1234 (name) R".
bool wants_a_core(pid_t process) {
  std::string line;
  std::getline(std::ifstream("/proc/" + std::to_string(process) + "/stat"), line);
  const size_t end_of_name = line.rfind(')');
  if (end_of_name == std::string::npos) return false;
  return line.compare(end_of_name, 3, ") R") == 0 || line.compare(end_of_name, 3, ") D") == 0;
}

}  // namespace

Watchdog::Watchdog(pid_t process, std::filesystem::path progress_file)
    : process_(process), progress_file_(std::move(progress_file)) {}

double Watchdog::seconds_without_progress() {
  const auto now = std::chrono::steady_clock::now();
  const double step = std::chrono::duration<double>(now - last_reading_).count();
  if (step < shortest_step) return seconds_;

  const double cpu = std::max(cpu_seconds(process_), last_cpu_seconds_);
  seconds_ += std::min(wants_a_core(process_) ? cpu - last_cpu_seconds_ : step, longest_step);
  last_reading_ = now;
  last_cpu_seconds_ = cpu;

  std::error_code no_file;
  const uintmax_t size = std::filesystem::file_size(progress_file_, no_file);
  if (!no_file && size > last_size_) {
    last_size_ = size;
    seconds_ = 0;
  }
  return seconds_;
}

}  // namespace warpschool
