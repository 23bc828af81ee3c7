/// @file
/// Gathers all that a page is drawn from: the trace, the sources and the finding.
#pragma once

#include <string>

#include "check/verdict.hpp"

namespace warpschool {

/// The JSON that goes into a page, for a traced run in which solve() was called. It holds no absolute path,
/// so a page can be published as it is.
std::string page_document(const Verdict& verdict);

}  // namespace warpschool
