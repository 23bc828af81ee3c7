/// @file
/// As much Markdown as it takes to show a lesson's text in a terminal.
#pragma once

#include <string>
#include <vector>

namespace warpschool::cli {

/// A `##` heading and the text under it.
struct Section {
  std::string heading;  ///< Without its hashes.
  std::string body;     ///< Markdown.
};

/// The sections of a page. What stands before the first is left out.
std::vector<Section> sections_of(const std::string& markdown);

/// The text for a terminal: paragraphs wrapped, code indented, and links reduced to their words.
std::string for_terminal(const std::string& markdown);

}  // namespace warpschool::cli
