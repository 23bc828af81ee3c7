/// @file
/// Asks Linux about this computer.
#include "support/machine.hpp"

#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <sstream>

#include "support/error.hpp"

namespace warpschool {
namespace {

namespace fs = std::filesystem;

bool is_program(const fs::path& file) {
  std::error_code ignored;
  return fs::is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0;
}

}  // namespace

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::optional<int> number_in_variable(const char* name, const char* unit) {
  const std::string text = variable(name);
  if (text.empty()) return std::nullopt;
  int number = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, number).ptr != end || number < 1)
    throw Error(fmt::format("{} takes a whole number of {}, not `{}`.", name, unit, text));
  return number;
}

std::optional<fs::path> find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) return is_program(name) ? std::optional(name) : std::nullopt;
  std::istringstream folders(variable("PATH"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (is_program(fs::path(folder) / name)) return fs::path(folder) / name;
  }
  return std::nullopt;
}

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

uint64_t available_memory() {
  uint64_t bytes = std::numeric_limits<uint64_t>::max();
  std::ifstream words("/proc/meminfo");
  for (std::string word; words >> word;) {
    if (uint64_t kibibytes = 0; word == "MemAvailable:" && words >> kibibytes) bytes = kibibytes << 10;
  }
  for (const char* file : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (uint64_t limit = 0; std::ifstream(file) >> limit) bytes = std::min(bytes, limit);
  }
  return bytes;
}

size_t job_count() { return std::clamp<uint64_t>(available_memory() >> 30, 1, usable_cores()); }

}  // namespace warpschool
