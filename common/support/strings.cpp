/// @file
/// Small things to do with text.
#include "support/strings.hpp"

#include <algorithm>
#include <cctype>
#include <sstream>

namespace warpschool {

std::string trimmed(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  const size_t first = text.find_first_not_of(space);
  if (first == std::string_view::npos) return "";
  return std::string(text.substr(first, text.find_last_not_of(space) + 1 - first));
}

std::string in_lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

std::string on_one_line(const std::string& text) {
  std::string line;
  std::istringstream words(text);
  for (std::string word; words >> word;) line += (line.empty() ? "" : " ") + word;
  return line;
}

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    if (line.ends_with('\r')) line.pop_back();
    lines.push_back(line);
  }
  return lines;
}

std::string cut_short(const std::string& text) {
  constexpr int most_lines = 40;
  constexpr size_t most_bytes = 4000;
  size_t end = 0;
  for (int line = 0; line < most_lines && end < text.size(); ++line) {
    end = std::min(text.find('\n', end), text.size() - 1) + 1;
  }
  end = std::min(end, most_bytes);
  if (end == text.size()) return text;
  return text.substr(0, end) + (text[end - 1] == '\n' ? "" : "\n") + "[The rest is cut.]\n";
}

std::string without_comments(std::string code) {
  const auto end_of = [&](std::string_view closer, size_t from) {
    const size_t found = code.find(closer, from);
    return found == std::string::npos ? code.size() : found + closer.size();
  };
  bool in_string = false;
  for (size_t at = 0; at < code.size(); ++at) {
    if (code[at] == '\\') {
      ++at;
    } else if (code[at] == '"' || code[at] == '\n') {
      in_string = code[at] == '"' && !in_string;
    } else if (!in_string && (code.compare(at, 2, "//") == 0 || code.compare(at, 2, "/*") == 0)) {
      const size_t end = end_of(code[at + 1] == '/' ? "\n" : "*/", at + 2);
      const auto is_not_newline = [](char c) { return c != '\n'; };
      std::replace_if(code.data() + at, code.data() + end, is_not_newline, ' ');
      at = end - 1;
    }
  }
  return code;
}

std::string shell_quoted(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) || contains("_-+=.,/:@", std::string(1, c));
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return quoted + "'";
}

}  // namespace warpschool
