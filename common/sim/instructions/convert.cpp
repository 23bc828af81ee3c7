/// @file
/// `cvt` between integers, half, float and double.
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

/// The handler for a conversion with a half on either side.
template <auto convert>
void convert_in_mode(Step& step) {
  propagate_taints(step);
  const FloatMode& mode = step.instruction->mode;
  const RoundingScope rounding(mode.rounding);
  compute_lane_by_lane<uint64_t>(step, [&](uint64_t bits) { return convert(bits, mode); });
}

// In both directions `.ftz` changes nothing on an H100, and a NaN keeps its payload only where the other side
// is a double.
template <class From>
uint16_t half_from(uint64_t bits, const FloatMode& mode) {
  const auto value = static_cast<double>(from_bits<From>(bits));
  if (std::is_same_v<From, double> && !mode.saturates) return to_half(value);
  return half_result(value, {.saturates = mode.saturates});
}

template <class To>
To half_to(uint64_t bits, const FloatMode& mode) {
  const auto value = static_cast<float>(from_half(bits));
  if constexpr (std::is_integral_v<To>) {
    return round_to_integer<To>(value);
  } else {
    return mode.saturates ? saturated<To>(value) : canonical<To>(value);
  }
}

template <bool to_whole>
uint16_t half_to_half(uint64_t bits, const FloatMode& mode) {
  return half_result(to_whole ? std::nearbyint(from_half(bits)) : from_half(bits), mode);
}

Handler conversion_between(std::string_view to, std::string_view from, const FloatMode& mode, bool to_whole) {
  if (to == "f16" && from == "f16") {
    return to_whole ? convert_in_mode<half_to_half<true>> : convert_in_mode<half_to_half<false>>;
  }
  if (to == "f16") {
    return by_type(Numbers(), from, []<class From>() -> Handler { return convert_in_mode<half_from<From>>; });
  }
  return by_type(Numbers(), to, [&]<class To>() -> Handler {
    if (from == "f16") return convert_in_mode<half_to<To>>;
    return by_type(Numbers(), from, [&]<class From>() { return conversion<To, From>(mode, to_whole); });
  });
}

Handler decode_convert(Decoder& decoder) {
  take_float_mode(decoder);
  FloatMode& mode = decoder.instruction.mode;
  const auto to_whole = decoder.take_one_of({"rni", "rzi", "rmi", "rpi"});
  if (to_whole) mode.rounding = static_cast<Rounding>(*to_whole);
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
