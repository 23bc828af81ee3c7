/// @file
/// What a student reads of stages: how far an answer has come, the next task, and its hints.
#pragma once

#include <optional>
#include <string>

#include "course/stages.hpp"

namespace warpschool::cli {

/// Prints each stage and whether it is reached, with the marks up to those of the first that is not.
void show_stages(const Lesson& lesson, const report::Profile& profile);

/// The stage that the student has yet to reach next, if there is one.
std::optional<Stage> next_stage(const Lesson& lesson);

/// Prints the task of that stage, and where its text is. It is for after a pass.
void show_next_stage(const Lesson& lesson);

/// Prints the stage's gentlest hint that the student has not seen, or all of them once none is left.
void show_next_hint(const Lesson& lesson, const Stage& stage);

/// The same for the stage that the student is working on.
void show_next_hint(const Lesson& lesson);

}  // namespace warpschool::cli
