/// @file
/// `doctor`: what is installed, and what is wrong.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "cli/checking/sanitizer.hpp"
#include "cli/checking/verdict.hpp"
#include "cli/command.hpp"
#include "cli/config.hpp"
#include "cli/course/workspace.hpp"
#include "cli/strings.hpp"
#include "cli/system/files.hpp"
#include "cli/system/gpu.hpp"
#include "cli/system/machine.hpp"
#include "cli/system/terminal.hpp"
#include "report/json.hpp"

namespace warpschool::cli {
namespace {

/// "ok"; "absent" for something that the course can do without; "wrong" for something to mend.
using Health = std::string_view;
constexpr Health ok = "ok";
constexpr Health absent = "absent";
constexpr Health wrong = "wrong";

struct Item {
  std::string name;
  Health health;
  std::string detail;
};

/// Names a program and the line of its `--version` that holds these words.
Item program(const char* name, const char* path, std::string_view words) {
  if (find_program(path)) {
    for (const std::string& line : lines_of(run({.words = {path, "--version"}}).output)) {
      if (contains(line, words)) return {name, ok, fmt::format("{}: {}", path, line)};
    }
  }
  return {name, wrong,
          fmt::format("{} does not run. Remove {} to set up again.", path, shown(config::build_dir))};
}

/// Proves that a back end works, by checking the first lesson's reference solution on it.
Item backend(const char* name, Backend backend, const std::string& description) {
  const Lesson lesson = all_lessons().front();
  try {
    const Verdict verdict = check({lesson, lesson.solution(), Origin::solution}, {.backend = backend});
    if (verdict.finding())
      return {name, wrong, "A reference solution fails: " + verdict.finding()->message()};
    return {name, ok, fmt::format("{}; a reference solution passes on it", description)};
  } catch (const Error& error) {
    return {name, wrong, error.what()};
  }
}

Item graphics_card() {
  if (gpu().usable())
    return backend("GPU", Backend::gpu, fmt::format("{}, sm_{}", gpu().name, gpu().architecture));
  return {"GPU", absent, gpu().problem + "; the simulator needs none"};
}

Item sanitizer() {
  if (const std::optional<fs::path> path = find_sanitizer()) return {"compute-sanitizer", ok, *path};
  return {"compute-sanitizer", absent, "only `check --sanitize` needs it"};
}

Item workspace() {
  const fs::path folder = exercises_folder();
  if (fs::exists(folder) && access(folder.c_str(), W_OK) != 0)
    return {"your files", wrong, fmt::format("You may not write to {}.", shown(folder))};
  for (const Lesson& lesson : all_lessons()) {
    if (const std::optional<std::string> advice = advice_on_edited_stub(lesson))
      return {"your files", wrong, *advice};
  }
  return {"your files", ok, folder};
}

std::vector<Item> examine() {
  return {program("nvcc", config::nvcc, "release"),
          program("host compiler", config::host_compiler, ""),
          program("CMake", config::cmake, "version"),
          {"machine", ok,
           fmt::format("{} cores, {} MiB of memory to spare", usable_cores(), available_memory() >> 20)},
          backend("simulator", Backend::sim, fmt::format("compute_{}", simulated_architecture)),
          graphics_card(),
          sanitizer(),
          workspace()};
}

class Doctor : public Command {
 public:
  void declare(Options& options) override {
    options.flag("--json", json_, "Print one JSON document and nothing else");
  }

  int run() override {
    const std::vector<Item> items = examine();
    const bool healthy =
        std::none_of(items.begin(), items.end(), [](const Item& item) { return item.health == wrong; });
    nlohmann::json document{{"healthy", healthy}};
    std::string table;
    for (const auto& [name, health, detail] : items) {
      document["items"].push_back({{"name", name}, {"health", health}, {"detail", detail}});
      const Style style = health == ok ? Style::good : health == absent ? Style::faint : Style::attention;
      table += fmt::format("{} {:<18} {}\n", styled(fmt::format("{:<7}", health), style), name, detail);
    }
    table += healthy ? "\nAll is well.\n" : "\nSomething is wrong. docs/setup.md has the usual causes.\n";
    print(json_ ? report::dump(document, 2) + '\n' : table);
    return healthy ? exit_passed : exit_no_verdict;
  }

 private:
  bool json_ = false;
};

const Registration<Doctor> registration({90, "doctor", "Show what is installed and what is wrong"});

}  // namespace
}  // namespace warpschool::cli
