/// @file
/// Runs compute-sanitizer's four tools and reads their logs.
#include "check/sanitizer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/machine.hpp"
#include "support/places.hpp"
#include "support/strings.hpp"

namespace warpschool {
namespace {

using report::Finding;
using report::Kind;

struct Sign {
  std::string_view words;
  Kind kind;
};

/// The first of these that a report holds gives its kind.
constexpr auto signs = std::to_array<Sign>({
    {"is misaligned", Kind::misaligned},
    {"Invalid __", Kind::out_of_bounds},
    {"Race reported", Kind::data_race},
    {"Invalid arguments", Kind::warp_mask},
    {"Divergent thread(s) in warp", Kind::warp_mask},
    {"Barrier error", Kind::barrier_divergence},
    {"Uninitialized", Kind::uninitialized_read},
    {"Program hit", Kind::api_error},
});

/// The lines of the log's first report, as far as its backtrace, without their "=========".
std::vector<std::string> first_report(const std::string& log) {
  std::vector<std::string> lines;
  for (const std::string& raw : lines_of(log)) {
    const std::string line = trimmed(raw.substr(std::min(raw.find_first_not_of('='), raw.size())));
    if (line == "COMPUTE-SANITIZER") continue;
    if (line.empty() || line.starts_with("Saved host backtrace") || contains(line, "SUMMARY:")) break;
    lines.push_back(line);
  }
  return lines;
}

/// A line such as "at add(float *)+0x70 in /home/ada/add.cu:7" names a place. Any other is only a remark.
report::Note note_from(const std::string& line) {
  const size_t in = line.rfind(" in /");
  const size_t colon = line.rfind(':');
  if (in == std::string::npos || colon == std::string::npos || colon < in) return {{}, line};
  const size_t file = in + std::string_view(" in ").size();
  return {{line.substr(file, colon - file), std::atoi(line.c_str() + colon + 1)}, line.substr(0, in)};
}

std::optional<Finding> finding_in(const std::string& log, const std::string& tool) {
  const std::vector<std::string> lines = first_report(log);
  for (const Sign& sign : signs) {
    if (std::none_of(lines.begin(), lines.end(),
                     [&](const auto& line) { return contains(line, sign.words); }))
      continue;
    Finding finding{.kind = sign.kind,
                    .title = fmt::format("compute-sanitizer's {} reports {}", tool, name_of(sign.kind)),
                    .advice = "The results were right on this GPU, but only by luck."};
    for (const std::string& line : lines) finding.notes.push_back(note_from(line));
    return finding;
  }
  return std::nullopt;
}

}  // namespace

std::optional<fs::path> find_sanitizer() {
  const std::optional<fs::path> on_path = find_program("compute-sanitizer");
  return on_path ? on_path : find_program(fs::path(nvcc_program()).replace_filename("compute-sanitizer"));
}

std::optional<Finding> sanitize(const Lesson& lesson, const Build& build, RunRequest request) {
  const fs::path program = find_sanitizer().value_or("compute-sanitizer");
  for (const std::string tool : {"memcheck", "racecheck", "synccheck", "initcheck"}) {
    const fs::path log_file = build.product.parent_path() / (tool + ".log");
    // memcheck's leak check stays off, as it is by default: it would accuse a scratch buffer kept for later.
    request.wrapper = {program, "--tool", tool, "--strip-paths", "no", "--log-file", log_file};
    const Trial trial = run_trial(lesson, build, request);

    const std::string log = fs::exists(log_file) ? read_file(log_file) : trial.output;
    if (std::optional<Finding> finding = finding_in(log, tool)) return finding;
    if (!contains(log, "SUMMARY: 0 "))
      throw Error(fmt::format("compute-sanitizer's {} could not check the code:\n{}", tool, cut_short(log)));
    if (trial.finding) return trial.finding;
  }
  return std::nullopt;
}

}  // namespace warpschool
