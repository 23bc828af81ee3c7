/// @file
/// Correctly rounded arithmetic on float and double. approximate.cpp has the `.approx` forms.
#include <cfloat>

#include "sim/instructions/floating.hpp"
#include "sim/instructions/real_arithmetic.hpp"

namespace warpschool::sim {
namespace {

using F = Arithmetic<float>;
using D = Arithmetic<double>;

template <auto for_float, auto for_double>
Handler decode(Decoder& decoder) {
  take_float_mode(decoder);
  if (decoder.type() == "f32") return decoder.plain(floating<for_float>);
  return decoder.type() == "f64" ? decoder.plain(floating<for_double>) : nullptr;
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
    {"div", decode_product<F::divide, D::divide>},
    {"neg", decode<F::negate, D::negate>},
    {"abs", decode<F::absolute, D::absolute>},
    {"min", decode<F::minimum, D::minimum>},
    {"max", decode<F::maximum, D::maximum>},
    {"rcp", decode<F::reciprocal, D::reciprocal>},
    {"sqrt", decode<F::square_root, D::square_root>},
    {"copysign", decode_copy_sign},
};

}  // namespace
}  // namespace warpschool::sim
