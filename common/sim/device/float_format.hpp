/// @file
/// The binary formats that are shorter than a double, each described by the widths of its fields.
#pragma once

#include <bit>
#include <cstdint>

namespace warpschool::sim {

/// Two to the power of an exponent that a normal double can have.
constexpr double two_to_the(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52);
}

/// A sign, a biased exponent and a fraction, in the low bits of a word. A *magnitude* is the last two.
struct FloatFormat {
  int exponent_bits = 0;     ///< The width of the exponent.
  int fraction_bits = 0;     ///< The bits after the point.
  bool has_infinity = true;  ///< If not, the highest exponent holds numbers too, and one NaN.

  /// The bit of the sign.
  [[nodiscard]] constexpr uint32_t sign() const { return uint32_t{1} << (exponent_bits + fraction_bits); }
  /// What is added to an exponent before it is stored.
  [[nodiscard]] constexpr int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  /// The one NaN of a GPU's arithmetic. It is also the mask of a magnitude.
  [[nodiscard]] constexpr uint32_t nan() const { return sign() - 1; }
  /// The magnitude of the largest number. The next is infinity, if there is one.
  [[nodiscard]] constexpr uint32_t largest() const {
    return has_infinity ? sign() - (uint32_t{1} << fraction_bits) - 1 : nan() - 1;
  }
  /// The least number that has all its digits.
  [[nodiscard]] constexpr double smallest_normal() const { return two_to_the(1 - bias()); }
  /// How many more bits of fraction a double has.
  [[nodiscard]] constexpr int missing_bits() const { return 52 - fraction_bits; }

  /// The value of a magnitude up to largest(). Shifted to where a double has its fields, it is right but for
  /// the bias, even if it is subnormal.
  [[nodiscard]] constexpr double finite_value(uint64_t magnitude) const {
    return std::bit_cast<double>(magnitude << missing_bits()) * two_to_the(1023 - bias());
  }

  /// The reverse of finite_value(), with missing_bits() more digits. It may be past largest().
  [[nodiscard]] constexpr uint64_t long_magnitude(double value) const {
    return std::bit_cast<uint64_t>(value * two_to_the(bias() - 1023)) & INT64_MAX;
  }

  /// The value in the low bits. A NaN keeps its sign and payload.
  [[nodiscard]] constexpr double value_of(uint64_t bits) const {
    const uint64_t magnitude = bits & nan();
    const uint64_t positive = magnitude <= largest() ? std::bit_cast<uint64_t>(finite_value(magnitude))
                                                     : magnitude << missing_bits() | uint64_t{0x7ff} << 52;
    return std::bit_cast<double>(positive | (bits & sign()) << (63 - exponent_bits - fraction_bits));
  }
};

/// The formats, under PTX's names.
namespace formats {
inline constexpr FloatFormat f32{8, 23};         ///< `float`.
inline constexpr FloatFormat tf32{8, 10};        ///< The upper 19 bits of a float.
inline constexpr FloatFormat bf16{8, 7};         ///< bfloat16, the upper half of a float.
inline constexpr FloatFormat f16{5, 10};         ///< `half`.
inline constexpr FloatFormat e5m2{5, 2};         ///< FP8 with a half's range.
inline constexpr FloatFormat e4m3{4, 3, false};  ///< FP8 with one more digit, up to 448.
}  // namespace formats

}  // namespace warpschool::sim
