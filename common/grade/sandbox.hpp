/// @file
/// Runs untrusted code under bubblewrap, where it has no network and sees only what it needs.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "course/lesson.hpp"

namespace warpschool {

/// How submissions are kept apart from the instructor's machine.
struct Isolation {
  bool sandboxed = true;                       ///< False after `--no-sandbox`.
  std::string user;                            ///< Without a sandbox, whom to run them as; empty for oneself.
  std::vector<std::filesystem::path> secrets;  ///< What must stay hidden even if it lies among the tools.
};

/// What a submission is given to work with.
struct WorkFolder {
  std::filesystem::path folder;  ///< Its files, which it may only read, and its working directory.
  std::vector<std::filesystem::path> output_files;  ///< The files there that it may write.
};

/// The words to put before a command so that it runs in this work folder, with a clean environment.
/// @throws Error if bubblewrap, or the means to change the user, is missing.
std::vector<std::string> isolating_words(const Isolation& isolation, const Lesson& lesson,
                                         const WorkFolder& work);

}  // namespace warpschool
