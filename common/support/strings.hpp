/// @file
/// Small things to do with text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpschool {

/// What some editors put at the start of a UTF-8 file.
inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// The text without that mark.
inline std::string without_byte_order_mark(const std::string& text) {
  return text.starts_with(byte_order_mark) ? text.substr(byte_order_mark.size()) : text;
}

/// Whether `part` occurs in `text`.
inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// The text without the white space at its ends.
std::string trimmed(std::string_view text);

/// The text with its ASCII letters in lower case.
std::string in_lower_case(std::string text);

/// The text with `to` wherever it had `from`.
/// @param text The text.
/// @param from What to look for. It must not be empty.
/// @param to   What takes its place.
std::string replaced(std::string text, std::string_view from, std::string_view to);

/// The text with one space for each run of white space, and none at its ends.
std::string on_one_line(const std::string& text);

/// The lines without their endings, which may be LF or CRLF.
std::vector<std::string> lines_of(const std::string& text);

/// The start of a long text, and a last line that says that the rest was cut.
std::string cut_short(const std::string& text);

/// C++ source with spaces where its comments were. All else keeps its line and column.
std::string without_comments(std::string code);

/// The word as one would type it to a shell: in quotes, if it needs them.
std::string shell_quoted(const std::string& word);

}  // namespace warpschool
