/// @file
/// Numbers source lines and tells the user's files from libraries.
#include "sim/device/lines.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace warpschool::sim {
namespace {

/// The length of the comment, literal, word or single character with which some C++ starts.
size_t token_length(std::string_view text) {
  const auto through = [&](std::string_view end) {
    return std::min(text.find(end, 2), text.size() - end.size()) + end.size();
  };
  if (text.starts_with("//")) return through("\n");
  if (text.starts_with("/*")) return through("*/");
  size_t length = 1;
  if (text[0] == '"' || text[0] == '\'') {
    while (length < text.size() && text[length] != text[0] && text[length] != '\n')
      length += text[length] == '\\' ? 2 : 1;
    return std::min(length + 1, text.size());
  }
  const auto is_in_word = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  while (is_in_word(text[0]) && length < text.size() && is_in_word(text[length])) ++length;
  return length;
}

/// For each line of a file that continues an `asm` statement, the line on which that starts.
std::map<int, int> find_asm_starts(const std::string& path) {
  std::error_code ignored;
  std::ostringstream source;
  if (std::filesystem::is_regular_file(path, ignored)) source << std::ifstream(path).rdbuf();

  const std::string text = source.str();

  std::map<int, int> starts;
  int line = 1;
  int start = 0;
  int depth = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view token = rest.substr(0, token_length(rest));
    rest.remove_prefix(token.size());
    if (token == "asm" || token == "__asm" || token == "__asm__") {
      start = line;
      depth = 0;
    }
    if (start != 0 && line != start) starts[line] = start;
    if (token == "(") ++depth;
    if ((token == ")" && --depth == 0) || token == ";") start = 0;
    line += static_cast<int>(std::ranges::count(token, '\n'));
  }
  return starts;
}

}  // namespace

bool is_users_file(const std::string& path) {
  constexpr auto library_marks = std::to_array({"/usr/include/", "/include/c++/", "/lib/gcc/", "/sysroot/",
                                                "tmpxft_", ".cudafe1.", "/common/gpu/", "<built-in>"});
  if (path.empty() || path.starts_with("??")) return false;
  if (std::any_of(library_marks.begin(), library_marks.end(),
                  [&](const char* mark) { return path.find(mark) != std::string::npos; })) {
    return false;
  }
  // A toolkit can be installed anywhere, but its headers always lie below the runtime's own.
  std::error_code ignored;
  for (auto folder = std::filesystem::path(path).parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    if (std::filesystem::exists(folder / "cuda_runtime_api.h", ignored)) return false;
  }
  return true;
}

LineId Lines::id_of(const std::string& file, int line) {
  if (line == 0 || is_full()) return no_line;
  if (!asm_starts_.contains(file)) asm_starts_[file] = find_asm_starts(file);
  const std::map<int, int>& starts = asm_starts_[file];
  if (const auto start = starts.find(line); start != starts.end()) line = start->second;
  const auto [entry, is_new] = ids_.try_emplace({file, line}, lines_.size());
  if (is_new) lines_.emplace_back(file, line);
  return entry->second;
}

LineId Lines::defer(std::function<Line()> find) {
  if (is_full()) return no_line;
  deferred_[lines_.size()] = std::move(find);
  lines_.emplace_back();
  return lines_.size() - 1;
}

const Lines::Line& Lines::operator[](LineId id) {
  if (const auto unresolved = deferred_.extract(id)) lines_[id] = unresolved.mapped()();
  return lines_[id];
}

}  // namespace warpschool::sim
