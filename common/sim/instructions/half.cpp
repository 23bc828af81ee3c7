/// @file
/// The half format, and arithmetic on halves and pairs of them. bfloat16 needs no file: at compute_75 its
/// header builds it from float instructions.
#include "sim/instructions/half.hpp"

#include <cfloat>

#include "sim/instructions/real_arithmetic.hpp"
#include "sim/instructions/sfu.hpp"

namespace warpschool::sim {
namespace {

constexpr uint16_t half_sign = 0x8000;
constexpr uint16_t half_exponent = 0x7c00;  ///< Also the bits of infinity.
constexpr uint16_t half_nan = 0x7fff;
constexpr double smallest_normal_half = 0x1p-14;
constexpr double smallest_half = 0x1p-24;
constexpr double largest_half = 65504;

constexpr uint64_t double_exponent = uint64_t{0x7ff} << 52;
constexpr int extra_fraction_bits = 52 - 10;                ///< That a double has over a half.
constexpr uint64_t extra_bias = uint64_t{1023 - 15} << 52;  ///< Likewise, of its exponent.

/// Rounds to a half's precision. The value is added to a number so large that the sum's last bit is worth as
/// much as the half's; the host rounds that sum, and the number is taken away again.
double round_to_half_precision(double value) {
  const double power_of_two =
      std::max(from_bits<double>(to_bits(value) & double_exponent), smallest_normal_half);
  const double large = std::copysign(power_of_two * (uint64_t{1} << extra_fraction_bits), value);
  return value + large - large;
}

uint16_t magnitude_bits(double value) {
  if (!std::isfinite(value)) return half_exponent | (to_bits(value) >> extra_fraction_bits & ~half_sign);
  const double rounded =
      std::fabs(std::fabs(value) < 2 * largest_half ? round_to_half_precision(value) : value);
  if (rounded < smallest_normal_half) return static_cast<uint16_t>(rounded / smallest_half);
  if (rounded <= largest_half) return (to_bits(rounded) - extra_bias) >> extra_fraction_bits;
  // The host's own overflow tells whether this mode gives infinity or stops at the largest number.
  return std::isinf(value * DBL_MAX) ? half_exponent : half_exponent - 1;
}

template <auto operation, bool is_pair>
void on_halves(Step& step) {
  propagate_taints(step);
  const FloatMode& mode = step.instruction->mode;
  [&]<class... Inputs>(double (*)(Inputs...)) {
    compute_lane_by_lane<decltype(to_bits(Inputs()))...>(step, [&](auto... inputs) {
      const auto result = [&](int shift) -> uint32_t {
        return half_result(operation(half_operand(inputs >> shift, mode)...), mode);
      };
      return is_pair ? result(0) | result(half_bits) << half_bits : result(0);
    });
  }(operation);
}

template <auto operation>
Handler decode_half(Decoder& decoder) {
  take_float_mode(decoder);
  if (!is_half(decoder.type()) || decoder.instruction.mode.rounding != Rounding::nearest) return nullptr;
  return decoder.plain(decoder.type() == "f16" ? on_halves<operation, false> : on_halves<operation, true>);
}

/// The special function unit works as it does for floats, and cuts off the digits that a half has no room
/// for.
template <auto function>
double cut_to_half_precision(double a) {
  const double value = function(a);
  if (std::fabs(value) < smallest_normal_half) return std::trunc(value / smallest_half) * smallest_half;
  return from_bits<double>(to_bits(value) >> extra_fraction_bits << extra_fraction_bits);
}

template <auto function>
Handler decode_approximate_half(Decoder& decoder) {
  return decoder.take("approx") ? decode_half<cut_to_half_precision<function>>(decoder) : nullptr;
}

const Opcodes half_opcodes = {
    {"add", decode_half<Arithmetic<double>::add>},
    {"sub", decode_half<Arithmetic<double>::subtract>},
    {"mul", decode_half<Arithmetic<double>::multiply>},
    {"fma", decode_half<Arithmetic<double>::multiply_add>},
    {"neg", decode_half<Arithmetic<double>::negate>},
    {"abs", decode_half<Arithmetic<double>::absolute>},
    {"ex2", decode_approximate_half<sfu::power_of_two>},
    {"tanh", decode_approximate_half<sfu::hyperbolic_tangent>},
};

}  // namespace

double from_half(uint64_t bits) {
  const uint64_t magnitude = bits & (half_sign - 1);
  const uint64_t exponent = bits & half_exponent;
  const uint64_t widened = magnitude << extra_fraction_bits;
  const double value = exponent == 0               ? static_cast<double>(magnitude) * smallest_half
                       : exponent == half_exponent ? from_bits<double>(widened | double_exponent)
                                                   : from_bits<double>(widened + extra_bias);
  return std::copysign(value, (bits & half_sign) != 0 ? -1.0 : 1.0);
}

uint16_t to_half(double value) { return (std::signbit(value) ? half_sign : 0) | magnitude_bits(value); }

double half_operand(uint64_t bits, const FloatMode& mode) {
  return from_half(mode.flushes && (bits & half_exponent) == 0 ? bits & half_sign : bits);
}

uint16_t half_result(double value, const FloatMode& mode) {
  if (mode.saturates) value = saturated(value);
  if (std::isnan(value)) return half_nan;
  // As for floats, twice the value decides whether it is subnormal, because that keeps all its digits.
  const bool vanishes = mode.flushes && std::fabs(from_half(to_half(2 * value))) < 2 * smallest_normal_half;
  return to_half(vanishes ? 0 * value : value);
}

}  // namespace warpschool::sim
