/// @file
/// `cvt` between integers, f16, bf16, float and double.
#include <limits>

#include "sim/instructions/half.hpp"

namespace warpschool::sim {
namespace {

using Numbers =
    Types<uint8_t, uint16_t, uint32_t, uint64_t, int8_t, int16_t, int32_t, int64_t, float, double>;

template <class To, class From>
To cast(From value) {
  return static_cast<To>(value);
}

template <class To, class From>
To clamp_integer(From value) {
  using Limits = std::numeric_limits<To>;
  if (std::cmp_less(value, Limits::min())) return Limits::min();
  return std::cmp_greater(value, Limits::max()) ? Limits::max() : static_cast<To>(value);
}

template <class T>
T round_to_whole(T value) {
  return std::nearbyint(value);
}

template <class To, class From>
To round_to_integer(From value) {
  using Limits = std::numeric_limits<To>;
  if (std::isnan(value)) {
    const bool gives_zero = sizeof(From) == 4 && sizeof(To) < 8;
    return gives_zero ? 0 : static_cast<To>(uint64_t{1} << (8 * sizeof(To) - 1));
  }
  const double whole = std::nearbyint(double{value});
  if (whole <= static_cast<double>(Limits::min())) return Limits::min();
  return whole >= std::ldexp(1.0, Limits::digits) ? Limits::max() : static_cast<To>(whole);
}

template <class To, class From>
Handler conversion(const FloatMode& mode, bool to_whole) {
  if constexpr (std::is_integral_v<From> && std::is_integral_v<To>) {
    return mode.saturates ? lane_by_lane<clamp_integer<To, From>> : lanewise<cast<To, From>>;
  } else if constexpr (std::is_integral_v<To>) {
    return floating<round_to_integer<To, From>>;
  } else if constexpr (std::is_same_v<To, From>) {
    return to_whole ? floating<round_to_whole<To>> : floating<cast<To, From>>;
  } else {
    return floating<cast<To, From>, true>;
  }
}

/// The handler for a conversion with a half on either side. Instruction::variant is 1 if that is a bf16.
template <auto convert>
void convert_in_mode(Step& step) {
  propagate_taints(step);
  const FloatMode& mode = step.instruction->mode;
  const FloatFormat& format = step.instruction->variant != 0 ? formats::bf16 : formats::f16;
  const RoundingScope rounding(mode.rounding);
  compute_lane_by_lane<uint64_t>(step, [&](uint64_t bits) { return convert(bits, mode, format); });
}

/// An integer that is too long for a double keeps a trace of its last digits, so that it is rounded once.
template <class T>
double without_rounding(T value) {
  if constexpr (std::is_integral_v<T> && sizeof(T) == sizeof(double)) {
    constexpr T last_digits = 0x7ff;
    if (std::fabs(static_cast<double>(value)) >= 0x1p53 && (value & last_digits) != 0)
      value = (value & ~last_digits) | (last_digits + 1);
  }
  return static_cast<double>(value);
}

// On an H100, `.ftz` flushes only a float, and a NaN keeps its payload only where the other side is a double.
template <class From>
uint16_t half_from(uint64_t bits, const FloatMode& mode, const FloatFormat& format) {
  const bool flushes = mode.flushes && &format == &formats::bf16;
  const double value = without_rounding(flushes ? flushed(from_bits<From>(bits)) : from_bits<From>(bits));
  if (std::is_same_v<From, double> && !mode.saturates) return to_half(value, format);
  return half_result(value, {.saturates = mode.saturates}, format);
}

template <class To>
To half_to(uint64_t bits, const FloatMode& mode, const FloatFormat& format) {
  const auto value = static_cast<float>(from_half(bits, format));
  if constexpr (std::is_integral_v<To>) {
    return round_to_integer<To>(value);
  } else {
    return mode.saturates ? saturated<To>(value) : canonical<To>(mode.flushes ? flushed(value) : value);
  }
}

template <bool to_whole>
uint16_t half_to_half(uint64_t bits, const FloatMode& mode, const FloatFormat& format) {
  const double value = from_half(bits, format);
  return half_result(to_whole ? std::nearbyint(value) : value, mode, format);
}

uint16_t half_from_other(uint64_t bits, const FloatMode& /*mode*/, const FloatFormat& format) {
  return half_result(from_half(bits, &format == &formats::f16 ? formats::bf16 : formats::f16), {}, format);
}

uint32_t widen_bfloat16(uint32_t bits) { return bits << half_bits; }

bool is_one_half(std::string_view type) { return type == "f16" || type == "bf16"; }

Handler conversion_between(std::string_view to, std::string_view from, const FloatMode& mode, bool to_whole) {
  if (is_one_half(to) && is_one_half(from)) {
    if (to != from) return convert_in_mode<half_from_other>;
    return to_whole ? convert_in_mode<half_to_half<true>> : convert_in_mode<half_to_half<false>>;
  }
  if (to == "f32" && from == "bf16" && !mode.flushes && !mode.saturates) return lanewise<widen_bfloat16>;
  // convert_packed.cpp has a quicker form of this one.
  if (to == "bf16" && from == "f32" && mode.rounding == Rounding::nearest && !mode.flushes) return nullptr;
  if (is_one_half(to)) {
    return by_type(Numbers(), from, []<class From>() -> Handler { return convert_in_mode<half_from<From>>; });
  }
  return by_type(Numbers(), to, [&]<class To>() -> Handler {
    if (is_one_half(from)) return convert_in_mode<half_to<To>>;
    return by_type(Numbers(), from, [&]<class From>() { return conversion<To, From>(mode, to_whole); });
  });
}

Handler decode_convert(Decoder& decoder) {
  take_float_mode(decoder);
  FloatMode& mode = decoder.instruction.mode;
  const auto to_whole = decoder.take_one_of({"rni", "rzi", "rmi", "rpi"});
  if (to_whole) mode.rounding = static_cast<Rounding>(*to_whole);
  decoder.instruction.variant = decoder.type(is_one_half(decoder.type(0)) ? 0 : 1) == "bf16" ? 1 : 0;
  return decoder.plain(conversion_between(decoder.type(0), decoder.type(1), mode, to_whole.has_value()));
}

/// Clamps `a` and `b` to a narrow type and shifts them into `rest` from below, `a` first.
uint32_t pack_clamped(int32_t a, int32_t b, uint32_t rest, int width, bool is_signed) {
  const int32_t mask = (1 << width) - 1;
  const int32_t lowest = is_signed ? -(1 << (width - 1)) : 0;
  for (const int32_t value : {a, b}) rest = rest << width | (std::clamp(value, lowest, lowest + mask) & mask);
  return rest;
}

Handler decode_pack(Decoder& decoder) {
  if (!decoder.take("pack") || !decoder.take("sat")) return nullptr;
  // The decoder takes the narrowest of these types for modifiers.
  std::optional<uint32_t> type = decoder.take_one_of({"u2", "s2", "u4", "s4"});
  constexpr std::array wider{"u8", "s8", "u16", "s16"};
  for (uint32_t i = 0; i < wider.size(); ++i) {
    if (decoder.type() == wider[i]) type = 4 + i;
  }
  if (!type) return nullptr;
  const Handler handler = decoder.plain(lane_by_lane<pack_clamped>);
  if (decoder.operand_count() == 3) decoder.read(decoder.builder.constant(0));
  decoder.read(decoder.builder.constant(2 << *type / 2));
  decoder.read(decoder.builder.constant(*type % 2));
  return handler;
}

const Opcodes convert_opcodes = {{"cvt", decode_convert}, {"cvt", decode_pack}};

}  // namespace
}  // namespace warpschool::sim
