/// @file
/// A warp's 32-bit values, side by side, so that the host can work on eight at a time.
///
/// A register has 64 bits for each lane. To pack eight of them into a vector of words, in order, takes AVX2
/// three shuffles. But the order does not matter while lanes work alone, and 0 1 4 5 2 3 6 7 takes one.
#pragma once

#include "sim/device/lanes.hpp"

namespace warpschool::sim {

/// The values of a register, in that order.
template <class T>
struct PackedWords;

#if defined(__AVX2__) && __has_builtin(__builtin_shufflevector)
/// Whether there is a PackedWords<T>.
template <class T>
inline constexpr bool can_pack = sizeof(T) == sizeof(uint32_t);

template <class T>
struct PackedWords {
  /// Leaves the values for fill() to set.
  PackedWords() = default;

  /// Packs a register's.
  [[gnu::always_inline]] explicit PackedWords(const uint64_t* bits) {
    const auto* from = reinterpret_cast<const Floats*>(bits);
    auto* to = reinterpret_cast<Floats*>(values);
#pragma GCC unroll 4
    for (size_t i = 0; i < vectors; ++i)
      to[i] = __builtin_shufflevector(from[2 * i], from[2 * i + 1], 0, 2, 8, 10, 4, 6, 12, 14);
  }

  /// Sets each value to what `compute` makes of the inputs' values in the same place.
  template <class Compute, class... Inputs>
  [[gnu::always_inline]] void fill(Compute compute, const Inputs&... inputs) {
    for_independent_lanes(all_lanes, [&](int i) { values[i] = compute(inputs.values[i]...); });
  }

  /// Puts the values into a register, as to_bits() would.
  [[gnu::always_inline]] void unpack(uint64_t* bits) const {
    const auto* from = reinterpret_cast<const Words*>(values);
    auto* to = reinterpret_cast<Words*>(bits);
#pragma GCC unroll 4
    for (size_t i = 0; i < vectors; ++i) {
      const Words high = std::is_integral_v<T> && std::is_signed_v<T> ? from[i] >> 31 : Words{};
      to[2 * i] = __builtin_shufflevector(from[i], high, 0, 8, 1, 9, 4, 12, 5, 13);
      to[2 * i + 1] = __builtin_shufflevector(from[i], high, 2, 10, 3, 11, 6, 14, 7, 15);
    }
  }

  alignas(32) T values[warp_size];  ///< One for each lane.

 private:
  static constexpr size_t vectors = warp_size / 8;
  using Words [[gnu::vector_size(32), gnu::may_alias]] = int32_t;
  using Floats [[gnu::vector_size(32), gnu::may_alias]] =
      float;  ///< Only floats have the shuffle that packs.
};
#else
/// Without those shuffles there is none.
template <class T>
inline constexpr bool can_pack = false;
#endif

}  // namespace warpschool::sim
