/// @file
/// Numbers source lines and tells the user's files from libraries.
#include "sim/device/lines.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

namespace warpschool::sim {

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
