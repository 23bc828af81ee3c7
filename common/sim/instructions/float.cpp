/// @file
/// Arithmetic on float and double. The `.approx` forms are computed as exactly as the host can, so their last
/// bits may differ from a GPU's.
#include "sim/instructions/floating.hpp"

namespace warpschool::sim {
namespace {

template <class T>
struct Arithmetic {
  static T add(T a, T b) { return a + b; }
  static T subtract(T a, T b) { return a - b; }
  static T multiply(T a, T b) { return a * b; }
  static T multiply_add(T a, T b, T c) { return std::fma(a, b, c); }
  static T divide(T a, T b) { return a / b; }
  static T negate(T a) { return -a; }
  static T absolute(T a) { return std::fabs(a); }
  static T with_sign(T sign, T magnitude) { return std::copysign(magnitude, sign); }
  static T reciprocal(T a) { return 1 / a; }
  static T square_root(T a) { return std::sqrt(a); }
  static T reciprocal_root(T a) { return static_cast<T>(1 / std::sqrt(double{a})); }
  static T sine(T a) { return std::sin(a); }
  static T cosine(T a) { return std::cos(a); }
  static T logarithm(T a) { return std::log2(a); }
  static T power_of_two(T a) { return std::exp2(a); }
  static T hyperbolic_tangent(T a) { return std::tanh(a); }

  // A NaN loses to a number, and -0 is less than +0.
  static T minimum(T a, T b) { return std::isnan(b) || a < b || (a == b && std::signbit(a)) ? a : b; }
  static T maximum(T a, T b) { return std::isnan(b) || a > b || (a == b && std::signbit(b)) ? a : b; }
};

template <auto for_float, auto for_double>
Handler decode(Decoder& decoder) {
  take_float_mode(decoder);
  decoder.take_one_of({"approx", "full"});
  if (decoder.type() == "f32") return decoder.plain(floating<for_float>);
  return decoder.type() == "f64" ? decoder.plain(floating<for_double>) : nullptr;
}

using F = Arithmetic<float>;
using D = Arithmetic<double>;

Handler decode_copy_sign(Decoder& decoder) {
  return decoder.plain(by_type(Floats(), decoder.type(),
                               []<class T>() -> Handler { return lanewise<Arithmetic<T>::with_sign>; }));
}

const Opcodes float_opcodes = {
    {"add", decode<F::add, D::add>},
    {"sub", decode<F::subtract, D::subtract>},
    {"mul", decode<F::multiply, D::multiply>},
    {"fma", decode<F::multiply_add, D::multiply_add>},
    {"mad", decode<F::multiply_add, D::multiply_add>},
    {"div", decode<F::divide, D::divide>},
    {"neg", decode<F::negate, D::negate>},
    {"abs", decode<F::absolute, D::absolute>},
    {"min", decode<F::minimum, D::minimum>},
    {"max", decode<F::maximum, D::maximum>},
    {"rcp", decode<F::reciprocal, D::reciprocal>},
    {"sqrt", decode<F::square_root, D::square_root>},
    {"rsqrt", decode<F::reciprocal_root, D::reciprocal_root>},
    {"sin", decode<F::sine, D::sine>},
    {"cos", decode<F::cosine, D::cosine>},
    {"lg2", decode<F::logarithm, D::logarithm>},
    {"ex2", decode<F::power_of_two, D::power_of_two>},
    {"tanh", decode<F::hyperbolic_tangent, D::hyperbolic_tangent>},
    {"copysign", decode_copy_sign},
};

}  // namespace
}  // namespace warpschool::sim
