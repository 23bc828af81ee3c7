/// @file
/// Knows the signals that come from outside, and the words in which compilers complain of the machine.
#include "check/machine_failure.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <optional>

#include "report/resources.hpp"
#include "support/machine.hpp"
#include "support/strings.hpp"

namespace warpschool {
namespace {

constexpr const char* disk_advice = "Free some space, or name a folder on another disk in TMPDIR";

/// The first line of a compiler's output that holds one of these phrases, and does not quote the source.
std::optional<std::string> complaint_in(const std::string& output,
                                        std::initializer_list<std::string_view> phrases) {
  for (const std::string& line : lines_of(output)) {
    if (line.starts_with(' ') || contains(line, "#error") || contains(line, "#warning") ||
        contains(line, "static assertion"))
      continue;
    if (std::ranges::any_of(phrases, [&](std::string_view phrase) { return contains(line, phrase); }))
      return line;
  }
  return std::nullopt;
}

std::optional<std::string> complaint_of_memory(const std::string& output) {
  return complaint_in(output, {"out of memory", "memory exhausted", "Memory allocation failure",
                               "Cannot allocate memory", "std::bad_alloc'", "failed to map segment"});
}

/// Whether the system or a person sends this signal. The others come of what a process itself does.
bool comes_from_outside(int signal) {
  return signal == SIGKILL || signal == SIGTERM || signal == SIGHUP || signal == SIGINT ||
         signal == SIGQUIT || signal == SIGXCPU || signal == SIGXFSZ;
}

/// The rest of a sentence about a process that died of such a signal.
std::string fate_of(int signal, const Outcome& outcome) {
  if (signal == SIGXFSZ)
    return fmt::format("could not write a file: the disk is full, or `ulimit -f` is too low. {}",
                       disk_advice);
  // At the hard limit the system sends SIGKILL, and its clock is coarser than the one that we read.
  rlimit processor{};
  getrlimit(RLIMIT_CPU, &processor);
  if (signal == SIGXCPU || (signal == SIGKILL && outcome.cpu_seconds > 0.9 * processor.rlim_max))
    return "reached this machine's limit on processor time, which `ulimit -t` shows";
  return fmt::format("was killed by signal {} ({}){}", signal, strsignal(signal),
                     signal == SIGKILL ? ", which the system sends when it runs out of memory" : "");
}

}  // namespace

MachineFailure::MachineFailure(const std::string& what_happened)
    : Error(fmt::format("There is no verdict, because {}.", what_happened)), cause_(what_happened) {}

uint64_t allowed_megabytes() { return number_in_variable(memory_limit_variable, "megabytes").value_or(2048); }

void require_disk_space(const std::filesystem::path& folder) {
  constexpr uintmax_t least_bytes = uintmax_t{8} << 20;
  std::error_code unknown;
  const std::filesystem::space_info space = std::filesystem::space(folder, unknown);
  if (unknown || space.capacity == 0 || space.available >= least_bytes) return;
  throw MachineFailure(fmt::format("the disk that holds {} is full, with {} MB left. {}",
                                   folder.parent_path().string(), space.available >> 20, disk_advice));
}

bool has_used_up_allowance(const Outcome& compiler) {
  // A buffer that grows by doubling fails when the old and the new one no longer fit together. By then it has
  // filled at least a quarter of the allowance.
  const uint64_t allowed_bytes = allowed_megabytes() << 20;
  return !compiler.succeeded() && complaint_of_memory(compiler.output) &&
         report::memory_limit() >= allowed_bytes && compiler.peak_bytes >= allowed_bytes / 4;
}

void require_intact_compilation(const Outcome& compiler) {
  if (compiler.succeeded() || has_used_up_allowance(compiler)) return;
  if (compiler.timed_out) {
    // A compiler whose allocation has failed may hang instead of ending.
    if (!complaint_of_memory(compiler.output) && report::memory_limit() >= allowed_megabytes() << 20) return;
    throw MachineFailure("this machine gave the compiler too little memory, and it did not finish");
  }
  // nvcc runs its tools through a shell, and passes on the shell's status for one that a signal killed.
  const int signal = compiler.signal != 0 ? compiler.signal : compiler.status - 128;
  if (comes_from_outside(signal)) throw MachineFailure("the compiler " + fate_of(signal, compiler));
  if (const auto line = complaint_of_memory(compiler.output))
    throw MachineFailure(fmt::format("this machine gave the compiler too little memory: `{}`", *line));
  if (const auto line = complaint_in(
          compiler.output, {"No space left on device", "Disk quota exceeded", "File too large",
                            "File size limit exceeded", "error while writing", "when writing output"}))
    throw MachineFailure(fmt::format("the compiler could not write a file: `{}`. {}", *line, disk_advice));
  if (const auto line = complaint_in(
          compiler.output, {"signal terminated program", "terminated with signal", "died due to signal"}))
    throw MachineFailure(fmt::format("a part of the compiler was killed: `{}`", *line));
  if (const auto line = complaint_in(
          compiler.output, {"Input/output error", "Too many open files", "Resource temporarily unavailable"}))
    throw MachineFailure(fmt::format("this machine failed the compiler: `{}`", *line));
  if (signal > 0 && signal < SIGRTMIN) {
    throw MachineFailure(
        fmt::format("the compiler crashed ({}), as it can when it has too little memory", strsignal(signal)));
  }
}

void require_intact_run(const Outcome& outcome, const report::Journal& journal, uint64_t allowed_bytes) {
  if (comes_from_outside(outcome.signal) && outcome.signal != journal.own_signal)
    throw MachineFailure("the process that ran the code " + fate_of(outcome.signal, outcome));
  if (journal.memory_limit && *journal.memory_limit < allowed_bytes &&
      (!outcome.succeeded() || !journal.findings.empty())) {
    throw MachineFailure(
        "this machine gave the code too little memory. `ulimit -v` and `ulimit -d` show its limits");
  }
  if (journal.is_cut) throw MachineFailure("the journal, the file that takes the results, was cut short");
}

}  // namespace warpschool
