/// @file
/// A finding as a student reads it in a terminal.
#pragma once

#include <cstdio>
#include <span>
#include <string>
#include <string_view>

#include "report/finding.hpp"

namespace warpschool::report {

/// Whether the stream is a terminal, and NO_COLOR and TERM allow colour.
bool wants_colour(std::FILE* stream);

/// The text with each control character but newline and tab replaced, so that it cannot steer a terminal.
std::string printable(std::string_view text);

/// The text with U+FFFD for each run of bytes that is not UTF-8.
std::string valid_utf8(const std::string& text);

/// The text as an XML attribute's value or an element's content, which can hold neither control characters
/// nor bytes that are not UTF-8.
std::string xml_escaped(const std::string& text);

/// The text of a source line, made printable and cut if it is very long; empty if it cannot be read.
std::string source_line(const Location& where);

/// Breaks a paragraph into lines that fit a terminal, each beginning with `prefix` and ending in a newline.
std::string wrap(std::string_view paragraph, std::string_view prefix);

/// The words as "a, b or c".
std::string alternatives(std::span<const std::string_view> words);

/// The finding with its source lines, which are read from the files that it names.
/// @param finding    What to show.
/// @param colour     Whether to use terminal colours.
/// @param known_file A file that the reader has been told about; any other is named above its lines.
std::string to_text(const Finding& finding, bool colour, std::string_view known_file = {});

/// As to_text(), under a title that says that this is a warning.
std::string warning_text(const Finding& warning, bool colour, std::string_view known_file = {});

}  // namespace warpschool::report
