/// @file
/// The operations that half, float and double share, each as the host computes it.
#pragma once

#include <cmath>

namespace warpschool::sim {

/// One function for each operation on T.
template <class T>
struct Arithmetic {
  /// @name Correctly rounded, in the host's current mode
  /// @{
  static T add(T a, T b) { return a + b; }
  static T subtract(T a, T b) { return a - b; }
  static T multiply(T a, T b) { return a * b; }
  static T multiply_add(T a, T b, T c) { return std::fma(a, b, c); }
  static T divide(T a, T b) { return a / b; }
  static T reciprocal(T a) { return 1 / a; }
  static T square_root(T a) { return std::sqrt(a); }
  /// @}

  /// @name Signs. A GPU negates by adding to zero, so a NaN keeps its sign.
  /// @{
  static T negate(T a) { return std::isnan(a) ? a : -a; }
  static T absolute(T a) { return std::isnan(a) ? a : std::fabs(a); }
  static T with_sign(T sign, T magnitude) { return std::copysign(magnitude, sign); }
  /// @}

  /// @name Extremes. A NaN loses to a number, and -0 is less than +0.
  /// @{
  static T minimum(T a, T b) { return std::isnan(b) || a < b || (a == b && std::signbit(a)) ? a : b; }
  static T maximum(T a, T b) { return std::isnan(b) || a > b || (a == b && std::signbit(b)) ? a : b; }
  /// @}

  /// @name Only approximate on a GPU, whose last bits may differ from these
  /// @{
  static T reciprocal_root(T a) { return static_cast<T>(1 / std::sqrt(double{a})); }
  static T sine(T a) { return std::sin(a); }
  static T cosine(T a) { return std::cos(a); }
  static T logarithm(T a) { return std::log2(a); }
  static T power_of_two(T a) { return std::exp2(a); }
  static T hyperbolic_tangent(T a) { return std::tanh(a); }
  /// @}
};

}  // namespace warpschool::sim
