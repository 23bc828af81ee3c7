/// @file
/// Comparisons as sets. Two values stand in exactly one of four relations, and a comparison is the set of
/// those for which it is true.
#pragma once

#include "sim/exec/decoder.hpp"

namespace warpschool::sim {

/// One bit for each relation.
namespace relations {
inline constexpr uint32_t less = 1;       ///< The first is smaller.
inline constexpr uint32_t equal = 2;      ///< They are equal.
inline constexpr uint32_t greater = 4;    ///< The first is larger.
inline constexpr uint32_t unordered = 8;  ///< One is a NaN.
}  // namespace relations

/// The relation in which two values stand.
template <class T>
uint32_t relation(T a, T b) {
  using namespace relations;
  // With no branch, a warp's comparisons become vector code.
  const uint32_t ordered = (a < b ? less : 0) | (a == b ? equal : 0) | (a > b ? greater : 0);
  return std::is_integral_v<T> || ordered != 0 ? ordered : unordered;
}

/// Takes the statement's comparison, such as `.le`, and returns its set.
inline std::optional<uint32_t> take_comparison(Decoder& decoder) {
  using namespace relations;
  const auto set = decoder.take_one_of(
      {"", "lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"});
  if (set) return set;
  const auto unsigned_form = decoder.take_one_of({"lo", "ls", "hi", "hs"});
  if (!unsigned_form) return std::nullopt;
  return std::array{less, less | equal, greater, greater | equal}[*unsigned_form];
}

}  // namespace warpschool::sim
