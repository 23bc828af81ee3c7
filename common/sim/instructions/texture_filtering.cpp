/// @file
/// The texture unit's arithmetic. It blends in fixed point, and the result has only the texels' own
/// precision: 16 bits for integers, and that of a half for halves.
#include "sim/instructions/texture_filtering.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "sim/instructions/half.hpp"

namespace warpschool::sim {
namespace {

using TexelKind = TexelFormat::Kind;

/// A floating-point format of texels.
struct RealTexels {
  int precision;       ///< Its significant bits.
  int least_exponent;  ///< Of its normal numbers, as frexp counts.
  uint32_t nan;        ///< What filtering gives for any NaN, as a float's bits.
};

constexpr RealTexels half_texels{11, -13, 0x7fff'e000};
constexpr RealTexels float_texels{24, -125, 0x7fff'ffff};

int64_t integer_texel(const TexelFormat& format, uint32_t stored) {
  const uint32_t unused_bits = 32 - 8 * format.channel_bytes;
  if (format.kind == TexelKind::unsigned_integer) return stored << unused_bits >> unused_bits;
  return static_cast<int32_t>(stored << unused_bits) >> unused_bits;
}

/// The integer that stands for 1.
int64_t integer_one(TexelKind kind, uint32_t bytes) {
  return (int64_t{1} << (8 * bytes - (kind == TexelKind::signed_integer ? 1 : 0))) - 1;
}

uint32_t normalized_texel(int64_t value, int64_t one) {
  return std::bit_cast<uint32_t>(std::max(static_cast<float>(value) / static_cast<float>(one), -1.0F));
}

uint32_t blend_integers(const TexelFormat& format, const Taps& taps, const TapValues& stored) {
  int64_t sum = 0;
  for (size_t i = 0; i < taps.size(); ++i)
    sum += taps[i].is_used ? taps[i].weight * integer_texel(format, stored[i]) : 0;
  int64_t wide = (sum + full_weight / 2) >> 8;
  // Bytes are stretched to 16 bits: by 257, or by about 32767 / 127, which is made of shifts.
  if (format.channel_bytes == 1)
    wide =
        format.kind == TexelKind::unsigned_integer ? sum + wide : sum + (((sum >> 4) + (sum >> 12) + 4) >> 3);
  return normalized_texel(wide, integer_one(format.kind, 2));
}

/// The weighted sum of one square of texels.
struct SquareSum {
  double value = 0;
  int exponent = 0;  ///< Of its largest texel.
};

/// Each texel is aligned to the largest, and keeps four more bits than that one has.
SquareSum sum_square(const RealTexels& real, const Tap* taps, const double* values) {
  SquareSum sum{.value = -0.0, .exponent = real.least_exponent};
  for (size_t i = 0; i < taps_per_square; ++i) {
    if (taps[i].is_used && taps[i].weight != 0 && std::isnormal(values[i]))
      sum.exponent = std::max(sum.exponent, std::ilogb(values[i]) + 1);
  }
  const double unit = std::ldexp(1, sum.exponent - real.precision - 4);
  for (size_t i = 0; i < taps_per_square; ++i) {
    if (!taps[i].is_used) continue;
    // An infinity or a NaN counts even if its weight has been rounded to 0. Only zeros add up to -0.
    sum.value += std::isnormal(values[i])
                     ? std::trunc(values[i] / unit) * unit * taps[i].weight / full_weight + 0.0
                     : values[i];
  }
  return sum;
}

uint32_t blend_reals(const TexelFormat& format, const Taps& taps, const TapValues& stored) {
  const bool is_half_texel = format.channel_bytes == 2;
  const RealTexels& real = is_half_texel ? half_texels : float_texels;
  const auto flushed = [](double value) {
    return std::abs(value) < FLT_MIN ? std::copysign(0, value) : value;
  };
  std::array<double, std::tuple_size_v<Taps>> values{};
  for (size_t i = 0; i < taps.size(); ++i) {
    if (taps[i].is_used)
      values[i] = is_half_texel ? from_half(stored[i]) : flushed(std::bit_cast<float>(stored[i]));
  }

  const SquareSum first = sum_square(real, taps.data(), values.data());
  double sum = first.value;
  if (taps[taps_per_square].is_used) {
    // The accumulator's exponent moves in steps of four. What falls off its end is rounded down.
    const SquareSum second = sum_square(real, &taps[taps_per_square], &values[taps_per_square]);
    const int exponent = ((std::max(first.exponent, second.exponent) + 6) & ~3) - 3;
    const double unit = std::ldexp(1, exponent - real.precision - 15);
    sum = (std::floor(first.value / unit) + std::floor(second.value / unit)) * unit;
  }
  if (std::isnan(sum)) return real.nan;
  if (std::isnormal(sum)) {  // Ties are rounded away from zero.
    const int exponent = std::ilogb(sum) + 1;
    const double unit =
        std::ldexp(1, (is_half_texel ? std::max(exponent, real.least_exponent) : exponent) - real.precision);
    sum = flushed(std::round(sum / unit) * unit);
  }
  return std::bit_cast<uint32_t>(static_cast<float>(sum));
}

}  // namespace

uint32_t border_value(const TextureObject& texture, size_t channel) {
  const TexelFormat& format = texture.levels[0].format;
  const uint32_t bits = texture.sampler.border[channel];
  const double colour = std::bit_cast<float>(bits);
  if (format.kind == TexelKind::real && format.channel_bytes == 2) {
    const uint16_t nearest = to_half(colour);
    return std::abs(from_half(nearest)) > std::abs(colour) ? nearest - 1 : nearest;  // Towards zero.
  }
  if (!texture.sampler.reads_normalized) return bits;  // Even an integer gets the float's own bits.
  const double clamped =
      std::isnan(colour) ? 0 : std::clamp(colour, format.kind == TexelKind::signed_integer ? -1.0 : 0.0, 1.0);
  const auto one = static_cast<float>(integer_one(format.kind, format.channel_bytes));
  return static_cast<uint32_t>(std::lrint(static_cast<float>(clamped) * one));
}

uint32_t widen_texel(const TextureObject& texture, uint32_t stored) {
  const TexelFormat& format = texture.levels[0].format;
  if (format.kind != TexelKind::real) {
    const int64_t value = integer_texel(format, stored);
    return texture.sampler.reads_normalized
               ? normalized_texel(value, integer_one(format.kind, format.channel_bytes))
               : static_cast<uint32_t>(value);
  }
  if (format.channel_bytes == 4) return stored;
  const double value = from_half(stored);
  if (!std::isnan(value)) return std::bit_cast<uint32_t>(static_cast<float>(value));
  return (stored & 0x8000) << 16 | 0x7f80'0000 | (stored & 0x3ff) << 13;  // A NaN keeps its sign and payload.
}

uint32_t blend_texels(const TexelFormat& format, const Taps& taps, const TapValues& stored) {
  return format.kind == TexelKind::real ? blend_reals(format, taps, stored)
                                        : blend_integers(format, taps, stored);
}

}  // namespace warpschool::sim
