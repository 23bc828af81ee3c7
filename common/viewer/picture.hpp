/// @file
/// `profile --html`: runs an answer with the trace on, and writes a page that steps through that run.
#pragma once

#include <string>
#include <vector>

#include "check/verdict.hpp"

namespace warpschool {

/// What came of a traced run.
struct Picture {
  Verdict verdict;                            ///< On that run.
  std::optional<std::filesystem::path> page;  ///< Where the page is; nothing if solve() was never called.
};

/// Runs the answer and writes the page.
/// @param submission The answer.
/// @param values     NAME=VALUE words, as for `try`; none for the lesson's own problem.
/// @param output     Where the page goes; empty for build/pictures/NN_name.html.
/// @throws Error if the page cannot be written, or would replace a file that is not such a page.
Picture write_picture(const Submission& submission, const std::vector<std::string>& values,
                      const std::string& output);

}  // namespace warpschool
