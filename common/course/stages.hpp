/// @file
/// A lesson's stages: the ideas of its ladder, as tasks that a student takes one at a time.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "course/lesson.hpp"
#include "course/progress.hpp"
#include "report/mark.hpp"

namespace warpschool {

/// One entry of a lesson's stages.json.
struct Stage {
  size_t number;                    ///< From 1, which is a right answer.
  std::string name;                 ///< Such as "shared-tiles".
  std::vector<report::Goal> goals;  ///< The marks that prove it.
  std::filesystem::path answer;     ///< The course's file that reaches it. A workspace may lack that.
};

/// What the lesson's README.md and hints.md say of a stage.
struct StageText {
  std::string title;               ///< From its heading.
  std::string task;                ///< The paragraph that begins "**Goal.**", as Markdown.
  std::vector<std::string> hints;  ///< As Markdown, gentlest first.
};

/// Reads it. Grading must do without: its sandbox shows neither file, since they give answers away.
StageText text_of(const Lesson& lesson, const Stage& stage);

/// The lesson's stages, in order. There is at least one.
/// @throws Error if its stages.json is malformed.
std::vector<Stage> stages_of(const Lesson& lesson);

/// The stage that a user means by its number or its name.
/// @throws Error, listing the stages, if there is none.
Stage find_stage(const Lesson& lesson, const std::string& word);

/// The goals of all the lesson's stages.
std::vector<report::Goal> goals_of(const Lesson& lesson);

/// How a profile stands on each of them. A mark counts only once the stages before its own are reached, since
/// a kernel that uses no shared memory, say, has no bank conflict either.
std::vector<report::Standing> standings_of(const Lesson& lesson, const report::Profile& profile);

/// Which of them are earned.
Marks marks_of(const std::vector<report::Standing>& standings);

/// How many stages a passing answer with these marks has reached. Each needs those before it.
size_t stages_reached(const std::vector<Stage>& stages, const Marks& marks);

/// How many stages the student's copy reached when it last passed, even if it fails now; 0 if it never has.
size_t stages_reached(const Lesson& lesson);

}  // namespace warpschool
