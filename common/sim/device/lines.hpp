/// @file
/// Source lines as small numbers, and which files are the user's.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace warpschool::sim {

/// Stands for one line of the user's source.
using LineId = uint32_t;

/// No line of the user's: library code, or code built without line information.
inline constexpr LineId no_line = 0;

/// How many bits a LineId needs.
inline constexpr int line_id_bits = 17;

/// Whether a file is the user's own, and not part of a compiler, the toolkit or `common/gpu`. A fault inside
/// a library is blamed on the user's line that called it.
bool is_users_file(const std::string& path);

/// Gives each source line a number.
class Lines {
 public:
  /// A file's path and a line in it.
  using Line = std::pair<std::string, int>;

  /// The number of this line: the same each time. Once the numbers have run out, no_line.
  ///
  /// All lines of one `asm` statement count as its first. nvcc gives its instructions the line of its last
  /// operand, which does not show what they are.
  LineId id_of(const std::string& file, int line);

  /// A new number for a line that is slow to find, and is only looked for if a finding needs it.
  LineId defer(std::function<Line()> find);

  /// The line with this number; an empty path and 0 for no_line.
  const Line& operator[](LineId id);

 private:
  [[nodiscard]] bool is_full() const { return lines_.size() >> line_id_bits != 0; }

  std::vector<Line> lines_{{"", 0}};
  std::map<LineId, std::function<Line()>> deferred_;
  std::map<Line, LineId> ids_;
  std::map<std::string, std::map<int, int>> asm_starts_;  ///< For each file: see find_asm_starts().
};

}  // namespace warpschool::sim
