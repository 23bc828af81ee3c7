/// @file
/// How a special function unit (SFU) interpolates, as Oberman and Siu describe it in "A High-Performance
/// Area-Efficient Multifunction Interpolator" (2005).
///
/// The argument is reduced to a fraction of 23 bits. Its upper bits choose a segment from a table, and the
/// rest are the offset at which that segment's quadratic is evaluated, in fixed point.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace warpschool::sim::sfu {

inline constexpr int fraction_bits = 23;  ///< Of a reduced argument.
inline constexpr int offset_bits = 17;    ///< Of an offset within a segment.
inline constexpr double unit = 0x1p-40;   ///< What the last bit of a quadratic's value is worth.

/// tanh has no identity that reduces its argument, so each binade from 2 to this power has its own segments.
inline constexpr int first_tanh_exponent = -8;

/// For each of those binades, how many bits choose its segment. The last one ends at 8.
inline constexpr std::array tanh_index_bits{0, 0, 0, 1, 1, 2, 2, 2, 3, 4, 3};

/// Where a fraction lies in a table.
struct Position {
  uint32_t index;   ///< Of its segment.
  uint32_t offset;  ///< Within the segment.
};

/// Splits a fraction for a table of 2^index_bits segments. Bits that do not fit into the offset are lost.
constexpr Position locate(uint32_t fraction, int index_bits) {
  const uint32_t shifted = fraction << index_bits;
  return {shifted >> fraction_bits, shifted % (1U << fraction_bits) >> (fraction_bits - offset_bits)};
}

/// For truncated_square(): entry [a][b] is the sum of `a >> (6 - i)` for each set bit i of b.
inline constexpr auto mixed_products = [] {
  std::array<std::array<uint8_t, 128>, 128> sums{};
  for (uint32_t a = 0; a < 128; ++a) {
    // Each sum is an earlier one, plus the term for b's lowest set bit.
    for (uint32_t b = 1; b < 128; ++b) sums[a][b] = sums[a][b & (b - 1)] + (a >> (6 - std::countr_zero(b)));
  }
  return sums;
}();

/// Nearly offset^2 / 2^19. To save area, the hardware never forms the product of bits i and j if i + j < 18.
constexpr uint32_t truncated_square(uint32_t offset) {
  // So all products among the upper eight bits are kept, and none among the lower nine.
  const uint32_t upper = offset >> 9;
  // Those of bits 10 to 16 with bits 2 to 8 occur twice each, and are looked up because that is quicker.
  return upper * upper / 2 + mixed_products[upper >> 1][offset >> 2 & 127];
}

/// One entry of a table.
struct Segment {
  int64_t constant;   ///< The value at the segment's start.
  int32_t linear;     ///< The offset's coefficient.
  int32_t quadratic;  ///< The coefficient of the offset's truncated square.

  /// The value at an offset, as a count of `unit`.
  [[nodiscard]] constexpr int64_t at(uint32_t offset) const {
    return constant + int64_t{linear} * offset + int64_t{quadratic} * truncated_square(offset);
  }
};

}  // namespace warpschool::sim::sfu
