/// @file
/// Compiles a copy of the lesson's sources, and links it with the libraries that the build has gathered in
/// `harness/`. So the cache's key covers every file of the lesson that can have gone into a runner, and the
/// runner that students get cannot hold hidden.cpp.
#include "check/external_runners.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "check/machine_failure.hpp"
#include "report/journal.hpp"
#include "support/config.hpp"
#include "support/files.hpp"
#include "support/places.hpp"
#include "support/strings.hpp"

namespace warpschool {
namespace {

/// The text of each source, by its name.
using TestSources = std::map<std::string, std::string>;

constexpr size_t most_cached_lessons = 32;

/// hidden.cpp uses the functions of test.cpp, but its runner has none of that file's cases.
constexpr const char* hidden_part_source = R"(#include "harness/lesson_test.hpp"
TEST_SUITE_BEGIN("open" * doctest::skip());
#include "test.cpp"
TEST_SUITE_END();
#include "hidden.cpp"
)";

fs::path harness_folder() { return programs_folder() / "harness"; }

/// The user's cache folder, or one that lasts as long as this command if that cannot be written to.
fs::path runner_cache() {
  if (const std::optional<fs::path> folder = cache_folder("runners")) return *folder;
  static const ScratchFolder unkept;
  return unkept.path();
}

/// Changes with all that goes into a runner, except the lesson. It goes by content, since the layers of a
/// container's image need not keep a file's time.
std::string version_of_harness() {
  if (!fs::exists(harness_folder())) {
    throw Error(
        "A workspace cannot compile a lesson's tests. Use --lessons-from with the course's repository or "
        "its installed copy.");
  }
  std::map<fs::path, size_t> hashes;
  for (const fs::path& folder :
       {harness_folder(), course_folder() / "common/harness", course_folder() / "common/gpu"}) {
    for (const fs::path& file : fs::directory_iterator(folder)) {
      if (fs::is_regular_file(file)) hashes[file] = std::hash<std::string>{}(read_file(file));
    }
  }
  std::string facts =
      toolkit_folder().string() + run({.words = {host_compiler(), "-dumpfullversion"}}).output;
  for (const auto& [file, hash] : hashes) facts += fmt::format("{} {}\n", file.string(), hash);
  return facts;
}

fs::path cache_entry_for(const Lesson& lesson, const TestSources& sources) {
  static const std::string harness = version_of_harness();
  std::string facts = harness;
  for (const auto& [name, text] : sources) facts += fmt::format("{} {}\n{}", name, text.size(), text);
  return runner_cache() / fmt::format("{}-{:016x}", lesson.name(), std::hash<std::string>{}(facts));
}

[[noreturn]] void fail_for_lesson(const Lesson& lesson, std::string_view what,
                                  const std::string& output = "") {
  const fs::path file = lesson.is_hidden_part() ? lesson.hidden_cases() : lesson.folder() / "test.cpp";
  throw Error(fmt::format("{} {}. The fault is the lesson's, and not an answer's.\n{}", shown(file), what,
                          trimmed(cut_short(output))));
}

Outcome run_host_compiler(const std::vector<std::string>& words) {
  Job job{.words = {host_compiler()}, .environment = {{"LC_ALL", "C"}}};
  if (config::sanitized) job.words.emplace_back("-fsanitize=address,undefined");
  job.words.insert(job.words.end(), words.begin(), words.end());
  Outcome outcome = run(job);
  require_intact_compilation(outcome);
  return outcome;
}

void compile_tests(const Lesson& lesson, const TestSources& sources, const fs::path& object) {
  const ScratchFolder copy;
  for (const auto& [name, text] : sources) replace_file(copy.path() / name, text);
  const fs::path source = copy.path() / (lesson.is_hidden_part() ? "hidden_part.cpp" : "test.cpp");
  if (lesson.is_hidden_part()) replace_file(source, hidden_part_source);

  // Stored grades go by the runner's bytes, so those must not depend on the copy's path.
  std::vector<std::string> words{"-std=c++20",
                                 "-O1",
                                 "-fPIC",
                                 "-fmax-errors=3",
                                 "-c",
                                 source,
                                 "-o",
                                 object,
                                 fmt::format("-ffile-prefix-map={}={}", copy.path().string(), lesson.name())};
  words.insert(words.end(), {"-I", course_folder() / "common", "-isystem", harness_folder(), "-isystem",
                             toolkit_folder() / "include"});
  std::error_code no_targets;  // conda-forge keeps the headers only there.
  for (const fs::path& target : fs::directory_iterator(toolkit_folder() / "targets", no_targets))
    words.insert(words.end(), {"-isystem", target / "include"});
  if (const Outcome outcome = run_host_compiler(words); !outcome.succeeded())
    fail_for_lesson(lesson, "does not compile",
                    replaced(outcome.output, copy.path().string(), shown(lesson.folder())));
}

/// The response file names the libraries of common/cmake/runner_links.cmake.
void link_tests(const Lesson& lesson, Backend backend, const fs::path& object, const fs::path& runner) {
  std::vector<std::string> words{object, "-s", "-o", runner, "-L", harness_folder()};
  words.insert(words.end(), {fmt::format("@{}/{}.rsp", harness_folder().string(), name_of(backend)),
                             "-Wl,--allow-shlib-undefined",
                             "-Wl,-rpath,$ORIGIN/../lib:$ORIGIN/../lib/bundled"});  // For a workspace.
  std::vector<fs::path> folders{programs_folder() / "lib", programs_folder() / "lib/bundled"};
  if (backend == Backend::gpu)
    folders.insert(folders.end(), {toolkit_folder() / "lib64", toolkit_folder() / "lib"});
  for (const fs::path& folder : folders)
    words.insert(words.end(), {"-L", folder, "-Xlinker", "-rpath", "-Xlinker", folder});
  if (const Outcome outcome = run_host_compiler(words); !outcome.succeeded())
    fail_for_lesson(lesson, "cannot be linked", outcome.output);
}

/// Has the runner make the problems of its cases, with no answer loaded. A reference that crashes there would
/// otherwise count as a crash of each student's code.
void try_without_answer(const Lesson& lesson, const fs::path& runner) {
  const ScratchFolder scratch;
  const fs::path file = scratch.path() / "journal";
  const Outcome outcome = run({.words = {runner, "compare", "0", "/dev/null", "/dev/null"},
                               .environment = {{report::journal_variable, file}},
                               .patience = 60,
                               .progress_file = file});
  if (outcome.timed_out) fail_for_lesson(lesson, "takes more than a minute to make a case");
  const report::Journal journal = report::read_journal(file);
  require_intact_run(outcome, journal, 0);
  if (!outcome.succeeded())
    fail_for_lesson(lesson, outcome.signal != 0 ? "crashes" : "fails", outcome.output);
  if (journal.cases.empty()) fail_for_lesson(lesson, "has no case of up to 1,100,000 elements");
}

}  // namespace

std::vector<fs::path> test_sources_of(const Lesson& lesson) {
  std::vector<fs::path> files{lesson.folder() / "test.cpp"};
  if (lesson.is_hidden_part()) files.push_back(lesson.hidden_cases());
  for (const fs::path& file : fs::directory_iterator(lesson.folder())) {
    if (file.extension() == ".hpp" && fs::is_regular_file(file)) files.push_back(file);
  }
  return files;
}

fs::path external_runner(const Lesson& lesson, Backend backend) {
  TestSources sources;
  for (const fs::path& file : test_sources_of(lesson)) sources[file.filename()] = read_file(file);
  const fs::path entry = cache_entry_for(lesson, sources);
  fs::create_directories(entry);
  fs::last_write_time(entry, fs::file_time_type::clock::now());
  fs::path runner = entry / fmt::format("{}_{}", lesson.name(), name_of(backend));
  const FileLock lock(entry);
  if (fs::exists(runner)) return runner;

  evict_least_recently_used(entry.parent_path(), most_cached_lessons,
                            [](const fs::path&) { return uintmax_t{1}; });
  // Each file gets its name only once it is whole. The machines of a cluster may share the folder, but no
  // lock.
  const ScratchFolder draft(entry);
  const fs::path object = entry / "cases.o";
  const fs::path product = draft.path() / "product";
  if (!fs::exists(object)) {
    compile_tests(lesson, sources, product);
    fs::rename(product, object);
  }
  link_tests(lesson, backend, object, product);
  if (backend == Backend::sim) try_without_answer(lesson, product);
  fs::rename(product, runner);
  return runner;
}

}  // namespace warpschool
