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

  /// a + b.
  static T add(T a, T b) { return a + b; }
  /// a - b.
  static T subtract(T a, T b) { return a - b; }
  /// a * b.
  static T multiply(T a, T b) { return a * b; }
  /// a * b + c, rounded once.
  static T multiply_add(T a, T b, T c) { return std::fma(a, b, c); }
  /// a / b.
  static T divide(T a, T b) { return a / b; }
  /// 1 / a.
  static T reciprocal(T a) { return 1 / a; }
  /// The square root.
  static T square_root(T a) { return std::sqrt(a); }
  /// @}

  /// @name Signs. A GPU negates by adding to zero, so a NaN keeps its sign.
  /// @{

  /// The other sign.
  static T negate(T a) { return std::isnan(a) ? a : -a; }
  /// No sign.
  static T absolute(T a) { return std::isnan(a) ? a : std::fabs(a); }
  /// The second value, with the first one's sign.
  static T with_sign(T sign, T magnitude) { return std::copysign(magnitude, sign); }
  /// @}

  /// @name Extremes. A NaN loses to a number, and -0 is less than +0.
  /// @{

  /// The lesser.
  static T minimum(T a, T b) { return std::isnan(b) || a < b || (a == b && std::signbit(a)) ? a : b; }
  /// The greater.
  static T maximum(T a, T b) { return std::isnan(b) || a > b || (a == b && std::signbit(b)) ? a : b; }
  /// @}
};

}  // namespace warpschool::sim
