/// @file
/// Compares the limits with the container, fills in the scripts, and zips the folder.
#include "grade/autograder.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "grade/handout.hpp"
#include "grade/rubric.hpp"
#include "grade/script.hpp"
#include "support/files.hpp"
#include "support/strings.hpp"

namespace warpschool {
namespace {

/// What is left of the container's memory once `grade` and Gradescope's own scripts have theirs.
uint64_t megabytes_for_answer(const Container& container) { return container.megabytes - 68; }

/// When run_autograder stops by itself, so that Gradescope takes the results so far.
uint64_t seconds_for_grading(const Container& container) { return container.minutes * 60 - 30; }

std::string fitted_configuration(const fs::path& config, const Container& container) {
  std::string text = read_file(config);
  nlohmann::json document =
      nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  if (document["limits"].contains("megabytes")) return text;
  document["limits"]["megabytes"] = std::min(Limits().megabytes, megabytes_for_answer(container));
  return document.dump(2) + '\n';
}

/// How often one submission can be examined, each time within the limits.
uint64_t most_examinations(const Rubric& rubric) {
  uint64_t count = 0;
  for (const Weights& weights : rubric.lessons) {
    const uint64_t parts = weights.lesson.has_hidden_cases() ? 2 : 1;
    count += weights.may_need_lenient_run() ? 2 * parts : parts;
  }
  return count;
}

std::vector<std::string> warnings_on_limits(const Rubric& rubric, const Container& container) {
  constexpr uint64_t least_seconds = 30;  // An ordinary answer takes up to half of that on half a CPU.
  const Limits& limits = rubric.limits;
  std::vector<std::string> warnings;
  if (limits.megabytes > megabytes_for_answer(container)) {
    warnings.push_back(
        fmt::format("\"megabytes\" is {}, but a container of {} MB has room for {}, so one answer could get "
                    "the autograder killed. Lower it, or choose a larger container and give its size with "
                    "--megabytes.",
                    limits.megabytes, container.megabytes, megabytes_for_answer(container)));
  }
  if (const uint64_t slowest = most_examinations(rubric) * limits.seconds;
      slowest > seconds_for_grading(container)) {
    warnings.push_back(fmt::format(
        "\"seconds\" is {}, so the slowest submission could take {} s, but the autograder stops after {} s. "
        "The lessons that it has not reached then get 0. To rule that out, lower it, or set a longer "
        "timeout and give that with --minutes.",
        limits.seconds, slowest, seconds_for_grading(container)));
  }
  if (limits.seconds < least_seconds) {
    warnings.push_back(
        fmt::format("\"seconds\" is {}, which on half a CPU may stop a right answer. Allow {} or more.",
                    limits.seconds, least_seconds));
  }
  return warnings;
}

/// Returns the bytes of a zip that has the folder's files at its root.
std::string zipped(const fs::path& folder) {
  const ScratchFolder scratch;
  const fs::path zip = scratch.path() / "autograder.zip";
  Job job{.words = {python_program(), "-I", "-m", "zipfile", "--create", zip}};
  for (const fs::path& part : fs::directory_iterator(folder)) job.words.push_back(part);
  if (const Outcome outcome = run(job); !outcome.succeeded())
    throw Error("The zip could not be written: " + outcome.output);
  return read_file(zip);
}

}  // namespace

Autograder make_autograder(const fs::path& config, const Container& container) {
  std::vector<Lesson> lessons;
  for (const Weights& weights : read_rubric(config).lessons) {
    const Lesson& lesson = lessons.emplace_back(weights.lesson);
    // Tests that do not compile are better found now than in the log of Gradescope's build.
    if (lesson.is_external()) runner_of(lesson, Backend::sim);
    if (lesson.has_hidden_cases()) runner_of(lesson.hidden_part(), Backend::sim);
  }

  const ScratchFolder root;
  copy_template("gradescope", root.path());
  copy_sources(root.path(), lessons);
  replace_file(root.path() / "grading.json", fitted_configuration(config, container));
  const fs::path script = root.path() / "run_autograder";
  replace_file(script,
               replaced(read_file(script), "@SECONDS@", std::to_string(seconds_for_grading(container))));
  fs::permissions(script, fs::perms{0755});
  return {zipped(root.path()), warnings_on_limits(read_rubric(root.path() / "grading.json"), container)};
}

}  // namespace warpschool
