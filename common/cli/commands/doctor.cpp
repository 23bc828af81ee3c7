/// @file
/// `doctor`: what is installed, and what is wrong.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <functional>

#include "check/sanitizer.hpp"
#include "check/verdict.hpp"
#include "cli/command.hpp"
#include "course/workspace.hpp"
#include "report/json.hpp"
#include "support/config.hpp"
#include "support/files.hpp"
#include "support/gpu_detection.hpp"
#include "support/machine.hpp"
#include "support/places.hpp"
#include "support/strings.hpp"
#include "support/terminal.hpp"

namespace warpschool::cli {
namespace {

/// "ok"; "absent" for something that the course can do without; "wrong" for something to mend.
using Health = std::string_view;
constexpr Health ok = "ok";
constexpr Health absent = "absent";
constexpr Health wrong = "wrong";

struct Diagnosis {
  std::string name;
  Health health;
  std::string detail;
};

/// Names a program and the line of its `--version` that holds these words.
Diagnosis program(const char* name, const std::function<std::string()>& find, std::string_view words) {
  try {
    const std::string path = find();
    const std::string banner = find_program(path) ? run({.words = {path, "--version"}}).output : "";
    for (const std::string& line : lines_of(banner)) {
      if (contains(line, words)) return {name, ok, fmt::format("{}: {}", path, line)};
    }
    return {name, wrong,
            fmt::format("{} does not run. Remove {} to set up again.", path, shown(programs_folder()))};
  } catch (const Error& error) {
    return {name, wrong, error.what()};
  }
}

/// On a GPU, a failed call may be the driver's fault. On the simulator it is the code's own.
bool has_run(const report::Finding& finding, Backend backend) {
  return !fails_to_run(finding.kind) && (backend == Backend::sim || finding.kind != report::Kind::api_error);
}

/// Proves that a back end works, by checking the first lesson's reference solution on it. Where there are no
/// solutions, the stub must compile and run, whatever is wrong with its results.
Diagnosis backend(const char* name, Backend backend, const std::string& description) {
  const Lesson lesson = all_lessons().front();
  const bool has_solution = fs::exists(lesson.solution());
  try {
    const ScratchFolder scratch;
    const fs::path file = has_solution ? lesson.solution() : scratch.path() / "stub.cu";
    if (!has_solution) replace_file(file, read_file(lesson.stub()) + "// Not the stub.\n");
    const std::optional<report::Finding> finding =
        check({lesson, file, Origin::other}, {.backend = backend}).finding();
    if (finding && (has_solution || !has_run(*finding, backend)))
      return {name, wrong, "The course's own code fails: " + finding->message()};
    return {name, ok,
            fmt::format("{}; {} on it", description,
                        has_solution ? "a reference solution passes" : "a stub runs")};
  } catch (const Error& error) {
    return {name, wrong, error.what()};
  }
}

Diagnosis graphics_card() {
  if (gpu().usable())
    return backend("GPU", Backend::gpu, fmt::format("{}, sm_{}", gpu().name, gpu().architecture));
  return {"GPU", absent, gpu().problem + "; the simulator needs none"};
}

/// Names the lessons whose card has instructions that the GPU lacks.
Diagnosis newer_cards() {
  std::string numbers;
  for (const Lesson& lesson : all_lessons()) {
    if (!can_stand_in_for(gpu().capability, lesson.card()))
      numbers += (numbers.empty() ? "" : ", ") + lesson.number();
  }
  if (numbers.empty()) return {"GPU's features", ok, "it has the instructions of every lesson"};
  return {"GPU's features", absent,
          fmt::format("it lacks some instructions of these lessons: {}; the simulator alone checks an answer "
                      "that uses them",
                      numbers)};
}

Diagnosis sanitizer() {
  if (const std::optional<fs::path> path = find_sanitizer()) return {"compute-sanitizer", ok, *path};
  return {"compute-sanitizer", absent, "only `check --sanitize` needs it"};
}

Diagnosis workspace() {
  const fs::path folder = exercises_folder();
  if (fs::exists(folder) && access(folder.c_str(), W_OK) != 0)
    return {"your files", wrong, fmt::format("You may not write to {}.", shown(folder))};
  for (const Lesson& lesson : all_lessons()) {
    if (const std::optional<std::string> advice = advice_on_edited_stub(lesson))
      return {"your files", wrong, *advice};
  }
  return {"your files", ok, folder};
}

std::vector<Diagnosis> examine() {
  std::vector<Diagnosis> items{program("nvcc", nvcc_program, "release"),
                               program("host compiler", host_compiler, "")};
  if (edition() == Edition::checkout)
    items.push_back(program(
        "CMake", [] { return config::cmake; }, "version"));
  const std::string machine =
      fmt::format("{} cores, {} MiB of memory to spare", usable_cores(), available_memory() >> 20);
  items.push_back({"machine", ok, machine});
  if (items.front().health == ok) {
    const std::string card = "as the card " + card_choices();
    items.insert(items.end(), {backend("simulator", Backend::sim, card), graphics_card()});
    if (gpu().usable()) items.push_back(newer_cards());
    items.push_back(sanitizer());
  }
  items.push_back(workspace());
  return items;
}

class Doctor : public Command {
 public:
  void declare(Options& options) override {
    options.flag("--json", json_, "Print one JSON document and nothing else");
    options.lessons_from();
  }

  int run() override {
    const std::vector<Diagnosis> items = examine();
    const bool healthy =
        std::none_of(items.begin(), items.end(), [](const Diagnosis& item) { return item.health == wrong; });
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
