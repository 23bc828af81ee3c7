/// @file
/// Arithmetic on float and double. The `.approx` forms are computed as exactly as the host can, so their last
/// bits may differ from a GPU's.
#include <cfloat>

#include "sim/instructions/floating.hpp"
#include "sim/instructions/real_arithmetic.hpp"

namespace warpschool::sim {
namespace {

using F = Arithmetic<float>;
using D = Arithmetic<double>;

template <auto for_float>
Handler decode_float(Decoder& decoder) {
  take_float_mode(decoder);
  decoder.take_one_of({"approx", "full"});
  return decoder.type() == "f32" ? decoder.plain(floating<for_float>) : nullptr;
}

template <auto for_float, auto for_double>
Handler decode(Decoder& decoder) {
  const Handler handler = decode_float<for_float>(decoder);
  return decoder.type() == "f64" ? decoder.plain(floating<for_double>) : handler;
}

/// Under `.ftz`, a result just short of the smallest normal float must not round up to it merely because
/// subnormals have fewer digits. Twice that result has all its digits, and so decides.
template <auto for_float, auto for_double, class... Inputs>
float flushed_when_short(Inputs... inputs) {
  const float result = for_float(inputs...);
  if (std::fabs(result) != FLT_MIN) return result;
  return std::fabs(static_cast<float>(2 * for_double(inputs...))) < 2 * FLT_MIN ? 0 * result : result;
}

/// For products and quotients, the only results that can fall short in that way.
template <auto for_float, auto for_double>
Handler decode_product(Decoder& decoder) {
  const Handler handler = decode<for_float, for_double>(decoder);
  if (decoder.type() != "f32" || !decoder.instruction.mode.flushes) return handler;
  return []<class... Inputs>(float (*)(Inputs...)) -> Handler {
    constexpr float (*flushing)(Inputs...) = flushed_when_short<for_float, for_double>;
    return floating<flushing>;
  }(for_float);
}

/// `div.approx` multiplies by a reciprocal, which is flushed to zero for the largest divisors.
float divide_by_reciprocal(float a, float b) {
  return std::fabs(b) > 1 / FLT_MIN ? a * std::copysign(0.0F, b) : a / b;
}

Handler decode_divide(Decoder& decoder) {
  if (decoder.take("approx")) return decode_float<divide_by_reciprocal>(decoder);
  return decode_product<F::divide, D::divide>(decoder);
}

/// `rcp.approx.ftz.f64` and its like start Newton's method. They work on a double's upper 32 bits alone.
template <auto operation>
double seed(double a) {
  const auto upper_part = [](double value) {
    if (std::fpclassify(value) == FP_SUBNORMAL) return std::copysign(0.0, value);
    return from_bits<double>((std::isnan(value) ? INT64_MAX : to_bits(value)) >> 32 << 32);
  };
  return upper_part(operation(upper_part(a)));
}

template <auto for_float, auto for_double>
Handler decode_with_seed(Decoder& decoder) {
  if (decoder.type() == "f64" && decoder.take("ftz")) {
    return decoder.take("approx") ? decoder.plain(lane_by_lane<seed<for_double>>) : nullptr;
  }
  return decode<for_float, for_double>(decoder);
}

Handler decode_copy_sign(Decoder& decoder) {
  return decoder.plain(by_type(Floats(), decoder.type(),
                               []<class T>() -> Handler { return lanewise<Arithmetic<T>::with_sign>; }));
}

const Opcodes float_opcodes = {
    {"add", decode<F::add, D::add>},
    {"sub", decode<F::subtract, D::subtract>},
    {"mul", decode_product<F::multiply, D::multiply>},
    {"fma", decode_product<F::multiply_add, D::multiply_add>},
    {"mad", decode_product<F::multiply_add, D::multiply_add>},
    {"div", decode_divide},
    {"neg", decode<F::negate, D::negate>},
    {"abs", decode<F::absolute, D::absolute>},
    {"min", decode<F::minimum, D::minimum>},
    {"max", decode<F::maximum, D::maximum>},
    {"rcp", decode_with_seed<F::reciprocal, D::reciprocal>},
    {"sqrt", decode<F::square_root, D::square_root>},
    {"rsqrt", decode_with_seed<F::reciprocal_root, D::reciprocal_root>},
    {"sin", decode_float<F::sine>},
    {"cos", decode_float<F::cosine>},
    {"lg2", decode_float<F::logarithm>},
    {"ex2", decode_float<F::power_of_two>},
    {"tanh", decode_float<F::hyperbolic_tangent>},
    {"copysign", decode_copy_sign},
};

}  // namespace
}  // namespace warpschool::sim
