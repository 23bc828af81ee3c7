/// @file
/// Seeded operands for the tests of tensor cores. A dot product has so many terms that one corner value would
/// hide all the others, so each mix of operands is aimed at one part of the sum.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <random>
#include <vector>

namespace differential {

/// The fields of an element. An integer has no exponent.
struct Format {
  int width;              ///< In bits.
  int exponent_bits = 0;  ///< The sign lies above them, and the fraction below.

  /// Orders the keys of a map.
  auto operator<=>(const Format&) const = default;
};

/// @name The formats. A tf32 is given as a float, whose last digits a tensor core must ignore.
/// @{
inline constexpr Format f16{16, 5}, bf16{16, 8}, tf32{32, 8}, f32{32, 8}, f64{64, 11}, e4m3{8, 4}, e5m2{8, 5};
inline constexpr Format s32{32};
/// @}

/// The mixes of operands.
enum class Mix { near_one, spread, few_digits, tiny, subnormal, huge, zeros, special, any_bits };

/// Their names, in that order.
inline constexpr std::array mix_names{"near one", "spread", "few digits", "tiny",    "subnormal",
                                      "huge",     "zeros",  "special",    "any bits"};

/// Makes the elements of A, B and C. The standard fixes the engine's output, but not that of its
/// distributions.
class MatrixOperands {
 public:
  /// For products that are added to accumulators of this format.
  MatrixOperands(Format accumulator, Mix mix) : accumulator_(accumulator), mix_(mix) {}

  /// Appends a register's worth of elements, in 32-bit words.
  /// @param words     Where to.
  /// @param format    The elements'.
  /// @param is_factor Whether they belong to A or B.
  void append_register(std::vector<uint32_t>& words, Format format, bool is_factor) {
    uint64_t bits = 0;
    for (int at = 0; at < 32; at += format.width)
      bits |= (format.exponent_bits == 0 ? integer(is_factor) : real(format, is_factor)) << at;
    words.push_back(static_cast<uint32_t>(bits));
    if (format.width == 64) words.push_back(static_cast<uint32_t>(bits >> 32));
  }

 private:
  int between(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }

  /// Small integers are taken as whole words of them. Some accumulators lie where a sum overflows.
  uint64_t integer(bool is_factor) {
    if (is_factor || mix_ != Mix::huge) return engine_() & UINT32_MAX;
    const int range = 1 << between(0, 17);
    return 0x8000'0000U + between(-range, range);
  }

  uint64_t real(Format format, bool is_factor) {
    const int fraction_bits = format.width - 1 - format.exponent_bits;
    const int bias = (1 << (format.exponent_bits - 1)) - 1;
    const int range = (1 << (accumulator_.exponent_bits - 1)) / (is_factor ? 2 : 1);
    uint64_t fraction = engine_() >> (64 - fraction_bits);
    uint64_t sign = engine_() % 2;
    const auto with = [&](int exponent, uint64_t digits) {
      const uint64_t stored = std::clamp(exponent + bias, 0, 2 * bias + 1);
      return sign << (format.width - 1) | stored << fraction_bits | digits;
    };
    const uint64_t zero = with(-bias, 0);
    switch (mix_) {
      case Mix::near_one: return with(between(-2, 2), fraction);
      case Mix::spread: return with(std::min(between(-14, 6) * (is_factor ? 1 : 2), bias), fraction);
      case Mix::few_digits: {  // Sums cancel, or lie halfway between two numbers.
        const int exponent = between(0, 3) == 0 ? between(-12, 0) : 0;
        return between(0, 1) == 0 ? zero : with(exponent, 0);
      }
      case Mix::tiny: return between(0, 3) == 0 ? zero : with(between(-14, 0) - range, fraction);
      case Mix::subnormal:
        if (between(0, 2) == 0) return with(-bias, fraction >> between(0, fraction_bits));
        return between(0, 3) != 0 ? zero : with(between(-bias, 0), fraction);
      case Mix::huge: return with(std::min(range - between(1, 2), bias), fraction);
      case Mix::zeros:
        if (is_factor) sign = factors_++ / 8 / std::max(32 / format.width, 1) % 2;  // Every product is -0.
        return with(-bias, between(0, 63) == 0 ? 1 : 0);
      case Mix::special:
        if (between(0, 31) != 0) return between(0, 7) == 0 ? zero : with(between(-2, 2), fraction);
        fraction >>= between(0, fraction_bits);
        return with(bias + 1, between(0, 2) == 0 ? fraction : 0);
      default: return with(between(-bias, bias), fraction);
    }
  }

  std::mt19937_64 engine_;
  Format accumulator_;
  Mix mix_;
  int factors_ = 0;
};

/// A hash of results.
inline uint32_t digest(const std::vector<uint32_t>& words) {
  uint64_t state = 0xcbf29ce484222325;
  for (const uint32_t word : words) state = (std::rotl(state, 29) ^ word) * 0x100000001b3;
  return static_cast<uint32_t>(state ^ state >> 32);
}

}  // namespace differential
