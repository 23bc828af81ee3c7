/// @file
/// Words the findings on encodings, pasted characters and solve()'s signature.
#include "check/source_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "support/files.hpp"
#include "support/strings.hpp"

namespace warpschool {
namespace {

using report::Finding;
using report::Kind;

struct LookAlike {
  std::string_view bytes;
  const char* name;
  const char* cure;
};

constexpr auto look_alikes = std::to_array<LookAlike>({
    {"\u00A0", "a no-break space (U+00A0)", "an ordinary space"},
    {"\u202F", "a narrow no-break space (U+202F)", "an ordinary space"},
    {"\u2003", "an em space (U+2003)", "an ordinary space"},
    {"\u3000", "an ideographic space (U+3000)", "an ordinary space"},
    {"\u200B", "a zero-width space (U+200B)", "nothing"},
    {"\u201C", "a curly quote (U+201C)", "a straight one"},
    {"\u201D", "a curly quote (U+201D)", "a straight one"},
    {"\u2018", "a curly quote (U+2018)", "a straight one"},
    {"\u2019", "a curly quote (U+2019)", "a straight one"},
    {"\u2013", "a dash (U+2013)", "a hyphen"},
    {"\u2212", "a typeset minus sign (U+2212)", "a hyphen"},
    {"\uFF1B", "a full-width semicolon (U+FF1B)", "an ordinary one"},
    {"\uFF0C", "a full-width comma (U+FF0C)", "an ordinary one"},
    {"\uFF08", "a full-width bracket (U+FF08)", "an ordinary one"},
    {"\uFF09", "a full-width bracket (U+FF09)", "an ordinary one"},
});

Finding about_whole_file(const fs::path& file, std::string title, std::string advice) {
  return {.kind = Kind::compile_error,
          .title = fmt::format("{} {}", shown(file), title),
          .advice = std::move(advice)};
}

/// The first line on which `solve` is followed by a bracket, or 0. C++ declares a name before it is used.
int line_of_solve(const std::string& code) {
  constexpr std::string_view name = "solve";
  for (size_t at = code.find(name); at != std::string::npos; at = code.find(name, at + 1)) {
    const unsigned char before = at == 0 ? ' ' : code[at - 1];
    const size_t next = code.find_first_not_of(" \t\r\n", at + name.size());
    if (!std::isalnum(before) && before != '_' && next != std::string::npos && code[next] == '(')
      return 1 + static_cast<int>(std::count(code.data(), code.data() + at, '\n'));
  }
  return 0;
}

}  // namespace

std::optional<Finding> unreadable_source(const fs::path& file, const std::string& text) {
  if (trimmed(without_byte_order_mark(text)).empty())
    return about_whole_file(file, "is empty", "Has your editor saved it?");

  // UTF-16 begins with a mark, or else gives every ASCII character a zero byte for company.
  const bool has_mark = text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF");
  const auto zeros = static_cast<size_t>(std::count(text.begin(), text.end(), '\0'));
  if (has_mark || (zeros > text.size() / 3 && zeros <= text.size() / 2)) {
    return about_whole_file(
        file, "is saved as UTF-16",
        "nvcc reads UTF-8. Choose that encoding in your editor's \"Save as\". PowerShell's "
        "`>` and Notepad's \"Unicode\" both write UTF-16.");
  }
  if (zeros > 0)
    return about_whole_file(file, "is not text",
                            "It holds zero bytes. Name the source file, saved as UTF-8.");
  return std::nullopt;
}

std::optional<Finding> look_alike_character(const report::Location& where) {
  if (!fs::is_regular_file(where.file)) return std::nullopt;
  const std::vector<std::string> lines = lines_of(without_comments(read_file(where.file)));
  if (where.line < 1 || static_cast<size_t>(where.line) > lines.size()) return std::nullopt;

  for (const LookAlike& character : look_alikes) {
    const size_t at = lines[where.line - 1].find(character.bytes);
    if (at == std::string::npos) continue;
    return Finding{.kind = Kind::compile_error,
                   .title = fmt::format("{} in the code", character.name),
                   .notes = {{where, fmt::format("the first is in column {}", at + 1)}},
                   .advice = fmt::format(
                       "Such characters come with text that was pasted from a web page or a PDF, and C++ "
                       "does not know them. Have your editor replace each with {}.",
                       character.cure)};
  }
  return std::nullopt;
}

Finding wrong_solve(const Lesson& lesson, const fs::path& file, int line) {
  if (line == 0) line = line_of_solve(without_comments(read_file(file)));
  Finding finding{.kind = Kind::compile_error};
  if (line == 0) {
    finding.title = fmt::format("{} has no function `solve`", shown(file));
    finding.notes = {{{}, "The tests call: " + lesson.signature()}};
    finding.advice = "Define that function, and launch your kernel from it.";
  } else {
    finding.title = "`solve` is not the function that the lesson calls";
    finding.notes = {{{file, line}, "it must be: " + lesson.signature()}};
    finding.advice =
        "The names of the parameters are yours to choose, but not their order, their types or their `const`. "
        "It is an ordinary host function with a body: not `static`, not `__global__`, and in no namespace.";
  }
  return finding;
}

}  // namespace warpschool
