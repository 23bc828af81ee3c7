/// @file
/// Each function reduces its argument to a fraction, interpolates in its table, and scales the result.
#include "sim/instructions/sfu.hpp"

#include <bit>
#include <cmath>
#include <numbers>

#include "sim/instructions/sfu_tables.hpp"

namespace warpschool::sim::sfu {
namespace {

constexpr int double_fraction_bits = 52;
constexpr int double_bias = 1023;
constexpr int bits_beyond_float = double_fraction_bits - fraction_bits;
constexpr uint32_t fraction_mask = (1U << fraction_bits) - 1;

/// A magnitude of 2^exponent * (1 + fraction / 2^23).
struct Parts {
  int exponent;
  uint32_t fraction;
};

Parts parts_of(double a) {
  const auto bits = std::bit_cast<uint64_t>(std::fabs(a));
  return {static_cast<int>(bits >> double_fraction_bits) - double_bias,
          static_cast<uint32_t>(bits >> bits_beyond_float) & fraction_mask};
}

/// 2^exponent, much sooner than std::ldexp gives it. 2^-1023, which would be subnormal, is 0.
double two_to(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + double_bias) << double_fraction_bits);
}

/// Rounds towards zero, to a float's precision.
double truncated(double value) {
  return std::bit_cast<double>(std::bit_cast<uint64_t>(value) >> bits_beyond_float << bits_beyond_float);
}

/// The value of a table of 2^index_bits segments at a fraction, as a count of `unit`.
inline int64_t fixed_point_value(const Segment* table, int index_bits, uint32_t fraction) {
  const auto [index, offset] = locate(fraction, index_bits);
  return table[index].at(offset);
}

/// As fixed_point_value(), with a float's precision.
inline double interpolate(const Segment* table, int index_bits, uint32_t fraction) {
  return truncated(static_cast<double>(fixed_point_value(table, index_bits, fraction)) * unit);
}

/// As above, for a table whose size says how many bits choose a segment.
template <size_t size>
inline double interpolate(const std::array<Segment, size>& table, uint32_t fraction) {
  return interpolate(table.data(), std::countr_zero(size), fraction);
}

/// The sine of an angle that is not negative, after adding some quarter turns to it.
double shifted_sine(double radians, uint32_t quarter_turns) {
  if (!std::isfinite(radians)) return NAN;
  // This product is an instruction of its own, which ptxas puts before MUFU.
  constexpr auto turns_per_radian = std::numbers::inv_pi_v<float> / 2;
  const double turns = truncated(radians * turns_per_radian);

  // Whole turns do not matter. What is left is a quadrant, in two bits, and a fraction of the next.
  const auto angle = static_cast<uint32_t>((turns - std::floor(turns)) * (4U << fraction_bits));
  const uint32_t quadrant = (angle >> fraction_bits) + quarter_turns;
  const bool runs_backwards = quadrant % 2 == 1;
  const double magnitude = interpolate(sine_table, (runs_backwards ? ~angle : angle) & fraction_mask);
  return quadrant % 4 < 2 ? magnitude : -magnitude;
}

/// Where each binade's segments start in tanh's table.
constexpr auto tanh_starts = [] {
  std::array<int, tanh_index_bits.size()> starts{};
  for (size_t i = 1; i < starts.size(); ++i) starts[i] = starts[i - 1] + (1 << tanh_index_bits[i - 1]);
  return starts;
}();

}  // namespace

double reciprocal(double a) {
  if (!std::isnormal(a)) return 1 / a;
  const auto [exponent, fraction] = parts_of(a);
  return std::copysign(interpolate(reciprocal_table, fraction) * two_to(-exponent), a);
}

// A root halves the exponent. An odd exponent leaves a factor of 2 over, so it has a table of its own.

double reciprocal_root(double a) {
  if (!std::isnormal(a) || a < 0) return 1 / std::sqrt(a);
  const auto [exponent, fraction] = parts_of(a);
  const bool is_odd = exponent % 2 != 0;
  const double scale = two_to(-(exponent >> 1));
  if (!is_odd && fraction == 0) return scale;  // The table would fall just short of 1.
  return interpolate(is_odd ? odd_reciprocal_root_table : even_reciprocal_root_table, fraction) * scale;
}

double square_root(double a) {
  if (!std::isnormal(a) || a < 0) return std::sqrt(a);
  const auto [exponent, fraction] = parts_of(a);
  return interpolate(exponent % 2 != 0 ? odd_root_table : even_root_table, fraction) * two_to(exponent >> 1);
}

double power_of_two(double a) {
  if (std::isnan(a)) return a;
  if (std::fabs(a) >= 128) return a > 0 ? INFINITY : 0;
  auto fixed = static_cast<int32_t>(a * (1 << fraction_bits));
  // The hardware negates a fraction by inverting its bits, which gives one less than the true negative.
  if (fixed < 0 && (fixed & fraction_mask) != 0) --fixed;
  return interpolate(power_of_two_table, fixed & fraction_mask) * two_to(fixed >> fraction_bits);
}

double logarithm(double a) {
  if (a < 0) return NAN;
  if (!std::isnormal(a) || a == 1) return std::log2(a);
  const auto [exponent, fraction] = parts_of(a);
  // The exponent is added to the upper 36 bits of the table's 40, and the sum is negated by inverting it.
  const int64_t sum =
      (int64_t{exponent} << 36) + (fixed_point_value(logarithm_table.data(), 6, fraction) >> 4);
  return truncated(static_cast<double>(sum < 0 ? sum + 1 : sum) * 0x1p-36);
}

double sine(double a) { return std::signbit(a) ? -shifted_sine(-a, 0) : shifted_sine(a, 0); }

double cosine(double a) { return shifted_sine(std::fabs(a), 1); }

double hyperbolic_tangent(double a) {
  const auto [exponent, fraction] = parts_of(a);
  if (std::isnan(a) || exponent < first_tanh_exponent) return a;
  const size_t binade = exponent - first_tanh_exponent;
  if (binade >= tanh_index_bits.size()) return std::copysign(1.0, a);
  return std::copysign(interpolate(&tanh_table[tanh_starts[binade]], tanh_index_bits[binade], fraction), a);
}

}  // namespace warpschool::sim::sfu
