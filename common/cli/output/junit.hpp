/// @file
/// Verdicts as JUnit XML, which most CI systems can show.
#pragma once

#include <string>
#include <vector>

#include "check/verdict.hpp"

namespace warpschool::cli {

/// Throws an Error unless the file can be written, and is new or holds an earlier report.
void require_room_for_junit(const std::filesystem::path& file);

/// One test suite for each verdict, and one test for each case that ran. A finding outside any case, such as
/// a compile error, is a test of its own, and `unsupported` is an error and not a failure.
std::string junit_document(const std::vector<Verdict>& verdicts);

}  // namespace warpschool::cli
