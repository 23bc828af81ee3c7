/// @file
/// Rounding to the short formats, and arithmetic on f16 and bf16, alone and in pairs.
#include "sim/instructions/half.hpp"

#include <cfloat>

#include "sim/instructions/real_arithmetic.hpp"
#include "sim/instructions/sfu.hpp"

namespace warpschool::sim {
namespace {

/// Rounds to a format's precision. The value is added to a number so large that the sum's last bit is worth
/// as much as the format's; the host rounds that sum, and the number is taken away again.
double round_to_precision(double value, const FloatFormat& format) {
  constexpr uint64_t double_exponent = uint64_t{0x7ff} << 52;
  const double power_of_two =
      std::max(from_bits<double>(to_bits(value) & double_exponent), format.smallest_normal());
  const double large = std::copysign(power_of_two * two_to_the(format.missing_bits()), value);
  return value + large - large;
}

uint32_t magnitude_bits(double value, const FloatFormat& format) {
  const uint32_t infinity = format.largest() + 1;
  if (!std::isfinite(value)) return infinity | (to_bits(value) >> format.missing_bits() & format.nan());
  const double largest = format.finite_value(format.largest());
  const double rounded = std::fabs(value) < 2 * largest ? round_to_precision(value, format) : value;
  if (std::fabs(rounded) <= largest) return format.long_magnitude(rounded) >> format.missing_bits();
  // The host's own overflow tells whether this mode gives infinity or stops at the largest number.
  return std::isinf(value * DBL_MAX) ? infinity : format.largest();
}

/// The bits of Instruction::variant.
namespace half_flags {
constexpr uint32_t is_bfloat16 = 1;
constexpr uint32_t is_pair = 2;
constexpr uint32_t rectifies = 4;
constexpr uint32_t truncates = 8;
}  // namespace half_flags

template <auto operation>
void on_halves(Step& step) {
  propagate_taints(step);
  const FloatMode& mode = step.instruction->mode;
  const uint32_t flags = step.instruction->variant;
  const FloatFormat format = (flags & half_flags::is_bfloat16) != 0 ? formats::bf16 : formats::f16;
  const auto finish = [&](double value) {
    if ((flags & half_flags::rectifies) != 0) value = rectified(value);
    if ((flags & half_flags::truncates) != 0 && std::isfinite(value)) {
      const uint64_t magnitude = format.long_magnitude(value) >> format.missing_bits();
      value = std::copysign(format.finite_value(magnitude), value);
    }
    return half_result(value, mode, format);
  };
  [&]<class... Inputs>(double (*)(Inputs...)) {
    compute_lane_by_lane<decltype(to_bits(Inputs()))...>(step, [&](auto... inputs) {
      const auto result = [&](int shift) -> uint32_t {
        return finish(operation(half_operand(inputs >> shift, mode, format)...));
      };
      return (flags & half_flags::is_pair) != 0 ? result(0) | result(half_bits) << half_bits : result(0);
    });
  }(operation);
}

template <auto operation>
Handler decode_half(Decoder& decoder) {
  const std::string_view type = decoder.type();
  take_float_mode(decoder);
  if ((!is_half(type) && !is_bfloat16(type)) || decoder.instruction.mode.rounding != Rounding::nearest)
    return nullptr;
  uint32_t& flags = decoder.instruction.variant;
  if (is_bfloat16(type)) flags |= half_flags::is_bfloat16;
  if (type.ends_with("x2")) flags |= half_flags::is_pair;
  if (decoder.take("relu")) flags |= half_flags::rectifies;
  return decoder.plain(on_halves<operation>);
}

/// A product of two bf16 can lie halfway between two results, and `c` be too small for a double to notice. So
/// an inexact sum is given an odd last digit, which no such halfway point has.
double multiply_add_to_odd(double a, double b, double c) {
  const double product = a * b;
  const double sum = product + c;
  const double part_of_c = sum - product;
  const double error = (product - (sum - part_of_c)) + (c - part_of_c);
  if (error == 0 || !std::isfinite(sum) || to_bits(sum) % 2 == 1) return sum;
  return std::nextafter(sum, error * INFINITY);
}

/// The special function unit works as it does for floats, and cuts off the digits that a half has no room
/// for.
template <auto function>
Handler decode_approximate_half(Decoder& decoder) {
  decoder.instruction.variant = half_flags::truncates;
  return decoder.take("approx") ? decode_half<function>(decoder) : nullptr;
}

const Opcodes half_opcodes = {
    {"add", decode_half<Arithmetic<double>::add>},
    {"sub", decode_half<Arithmetic<double>::subtract>},
    {"mul", decode_half<Arithmetic<double>::multiply>},
    {"fma", decode_half<multiply_add_to_odd>},
    {"neg", decode_half<Arithmetic<double>::negate>},
    {"abs", decode_half<Arithmetic<double>::absolute>},
    {"ex2", decode_approximate_half<sfu::power_of_two>},
    {"tanh", decode_approximate_half<sfu::hyperbolic_tangent>},
};

}  // namespace

uint16_t to_half(double value, const FloatFormat& format) {
  return (std::signbit(value) ? format.sign() : 0) | magnitude_bits(value, format);
}

double half_operand(uint64_t bits, const FloatMode& mode, const FloatFormat& format) {
  const double value = format.value_of(bits);
  return mode.flushes && std::fabs(value) < format.smallest_normal() ? 0 * value : value;
}

uint16_t half_result(double value, const FloatMode& mode, const FloatFormat& format) {
  if (mode.saturates) value = saturated(value);
  if (std::isnan(value)) return format.nan();
  // As for floats, twice the value decides whether it is subnormal, because that keeps all its digits.
  const bool vanishes =
      mode.flushes && std::fabs(format.value_of(to_half(2 * value, format))) < 2 * format.smallest_normal();
  return to_half(vanishes ? 0 * value : value, format);
}

}  // namespace warpschool::sim
