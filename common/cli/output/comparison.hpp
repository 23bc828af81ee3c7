/// @file
/// An answer's profile beside those of the course's own solutions.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "check/submission.hpp"
#include "report/mark.hpp"

namespace warpschool::cli {

/// One column of the comparison.
struct ProfiledFile {
  std::string name;            ///< "yours", "reference" or a ladder step's name.
  std::filesystem::path file;  ///< Its source.
  report::Profile profile;     ///< Its counts.
};

/// The answer first, and the best of the course's solutions last.
using Comparison = std::vector<ProfiledFile>;

/// Profiles the reference and the last ladder step, where they exist and are not the answer itself.
/// @param submission The answer.
/// @param profile    What a check of it has counted.
Comparison compare_with_solutions(const Submission& submission, const report::Profile& profile);

/// The totals side by side.
std::string table_of(const Comparison& comparison);

/// The first of the lesson's marks that the profile misses, which belongs to its next stage; if there is any.
std::optional<report::Standing> next_miss(const Lesson& lesson, const report::Profile& profile);

/// The change that would earn that mark, as a sentence.
std::string advice_on(const Submission& submission, const report::Profile& profile);

}  // namespace warpschool::cli
