/// @file
/// `cvt` between integers, float and double.
#include <limits>

#include "sim/instructions/floating.hpp"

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
    return mode.saturates ? lanewise<clamp_integer<To, From>> : lanewise<cast<To, From>>;
  } else if constexpr (std::is_integral_v<To>) {
    return floating<round_to_integer<To, From>>;
  } else if constexpr (std::is_same_v<To, From>) {
    return to_whole ? floating<round_to_whole<To>> : floating<cast<To, From>>;
  } else {
    return floating<cast<To, From>>;
  }
}

Handler decode_convert(Decoder& decoder) {
  take_float_mode(decoder);
  FloatMode& mode = decoder.instruction.mode;
  const auto to_whole = decoder.take_one_of({"rni", "rzi", "rmi", "rpi"});
  if (to_whole) mode.rounding = static_cast<Rounding>(*to_whole);
  return decoder.plain(by_type(Numbers(), decoder.type(0), [&]<class To>() {
    return by_type(Numbers(), decoder.type(1),
                   [&]<class From>() { return conversion<To, From>(mode, to_whole.has_value()); });
  }));
}

const Opcodes convert_opcodes = {{"cvt", decode_convert}};

}  // namespace
}  // namespace warpschool::sim
