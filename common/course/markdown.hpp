/// @file
/// As much Markdown as it takes to show a lesson's text in a terminal, and to hand it out.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warpschool {

/// A `##` heading and the text under it.
struct Section {
  std::string heading;  ///< Without its hashes.
  std::string body;     ///< Markdown.
};

/// The sections of a page. What stands before the first is left out.
std::vector<Section> sections_of(const std::string& markdown);

/// The page without the section of this heading.
std::string without_section(const std::string& markdown, const std::string& heading);

/// The page with plain words for each link to a file that is not there, seen from this folder.
std::string without_broken_links(std::string markdown, const std::filesystem::path& folder);

/// The text for a terminal: paragraphs wrapped, code indented, links reduced to their words, and
/// images and typeset formulas left out.
std::string for_terminal(const std::string& markdown);

}  // namespace warpschool
