/// @file
/// Checks each of the lesson's own answers as a student's would be.
#include "grade/lesson_proof.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "check/verdict.hpp"
#include "course/stages.hpp"
#include "report/text.hpp"
#include "support/files.hpp"

namespace warpschool {
namespace {

Verdict check_on_simulator(const Lesson& lesson, const fs::path& file) {
  return check({lesson, file, Origin::other}, {.backend = Backend::sim});
}

ProofStep try_stub(const Lesson& lesson) {
  // The stub itself is known by its text, and never compiled. This copy lies alone, as a student's does.
  const ScratchFolder scratch;
  const fs::path copy = scratch.path() / lesson.stub().filename();
  replace_file(copy, read_file(lesson.stub()) + "\n// Edited.\n");
  const std::optional<report::Finding> finding = check_on_simulator(lesson, copy).finding();

  ProofStep step{"exercise.cu is not started, compiles, and does not pass"};
  if (!finding) {
    step.detail = "With a comment added, it passes every case.\n";
    return step;
  }
  step.holds = !fails_to_run(finding->kind);
  if (!step.holds) step.detail = to_text(*finding, false, copy.string());
  return step;
}

ProofStep step_for_pass(const Verdict& verdict, const char* cases) {
  const fs::path& file = verdict.submission.file;
  return {fmt::format("{} passes {}", file.filename().string(), cases), !verdict.finding(),
          verdict.finding() ? to_text(*verdict.finding(), false, file.string()) : ""};
}

ProofStep step_for_stage(const Verdict& verdict, const Stage& stage) {
  ProofStep step{
      fmt::format("{} reaches stage {}, {}", stage.answer.filename().string(), stage.number, stage.name)};
  if (!verdict.profile()) {
    const std::optional<report::Finding>& reason = verdict.decisive().why_no_profile;
    step.detail = reason ? to_text(*reason, false, stage.answer.string()) : "Nothing was counted.\n";
    return step;
  }
  const Lesson& lesson = verdict.submission.lesson;
  const std::vector<report::Standing> standings = standings_of(lesson, *verdict.profile());
  step.holds = stages_reached(stages_of(lesson), marks_of(standings)) >= stage.number;
  for (const report::Standing& standing : standings) {
    if (!step.holds && !standing.earned && !standing.is_early)
      step.detail += fmt::format("{}: {}; goal: {}\n", standing.mark->name, standing.measured, standing.goal);
  }
  return step;
}

}  // namespace

bool prove_lesson(const Lesson& lesson, const std::function<void(const ProofStep&)>& tell) {
  lesson.require_solution();
  const std::vector<Stage> stages = stages_of(lesson);
  const std::vector<fs::path> answers = lesson.solutions();
  for (const Stage& stage : stages) {
    if (std::ranges::count(answers, stage.answer) == 0) {
      throw Error(fmt::format("{} names {} as the answer to stage {}, but there is no such step.",
                              shown(lesson.stages()), shown(stage.answer), stage.number));
    }
  }

  bool all_hold = true;
  const auto holds = [&](const ProofStep& step) {
    tell(step);
    all_hold &= step.holds;
    return step.holds;
  };
  holds({"README.md has a section \"The task\"", !lesson.section("The task").empty()});
  holds(try_stub(lesson));
  for (const fs::path& answer : answers) {
    const Verdict verdict = check_on_simulator(lesson, answer);
    if (!holds(step_for_pass(verdict, "the cases"))) continue;
    if (lesson.has_hidden_cases())
      holds(step_for_pass(check_on_simulator(lesson.hidden_part(), answer), "the hidden cases"));
    for (const Stage& stage : stages) {
      if (stage.answer == answer) holds(step_for_stage(verdict, stage));
    }
  }
  return all_hold;
}

}  // namespace warpschool
