/// @file
/// The `.approx` and `.full` instructions on float and double, step by step as ptxas builds them around the
/// special function unit. `cuobjdump -sass` shows those steps. Only the standard library is needed here, so
/// that tests/differential/sfu can compare these very functions with a GPU.
#pragma once

#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>

#include "sim/instructions/sfu.hpp"

namespace warpschool::sim::approximate {

/// The value as a float, or a zero of its sign if that would be subnormal.
inline float normal_or_zero(double value) {
  return static_cast<float>(std::fabs(value) < FLT_MIN ? std::copysign(0.0, value) : value);
}

/// @name With `.ftz`: the unit itself takes subnormal arguments and results as zero
/// @{

/// One of sfu.hpp's functions. Sines and cosines are the same with and without `.ftz`.
template <double (*function)(double)>
float flushing(float a) {
  return normal_or_zero(function(normal_or_zero(a)));
}

/// `div.approx.ftz`, a product with the reciprocal. For a divisor above 2^126, that reciprocal is 0.
inline float flushing_divide(float a, float b) {
  const double product = double{normal_or_zero(a)} * flushing<sfu::reciprocal>(b);
  // Twice the product decides whether it is subnormal, because that is rounded with all its digits.
  const bool vanishes = std::fabs(static_cast<float>(2 * product)) < 2 * FLT_MIN;
  return static_cast<float>(vanishes ? 0 * product : product);
}

/// `div.full.ftz`, which first scales such a divisor down.
inline float flushing_divide_full(float a, float b) {
  if (std::fabs(b) > 1 / FLT_MIN) return flushing_divide(normal_or_zero(a * 0.25), b * 0.25F);
  return flushing_divide(a, b);
}
/// @}

/// @name Without `.ftz`: what would be subnormal is scaled into the normal range, and back
/// @{

/// Whether a is zero or subnormal.
inline bool is_tiny(float a) { return std::fabs(a) < FLT_MIN; }

/// `div.approx`.
inline float divide(float a, float b) {
  const float scale = is_tiny(b) ? 0x1p24F : 1;
  return a * scale * flushing<sfu::reciprocal>(b * scale);
}

/// `div.full`.
inline float divide_full(float a, float b) {
  return std::fabs(b) > 1 / FLT_MIN ? divide(a * 0.25F, b * 0.25F) : divide(a, b);
}

/// `rcp.approx`.
inline float reciprocal(float a) { return divide_full(1, a); }

/// `rsqrt.approx`.
inline float reciprocal_root(float a) { return static_cast<float>(sfu::reciprocal_root(a)); }

/// `sqrt.approx`.
inline float square_root(float a) { return static_cast<float>(sfu::square_root(a)); }

/// `lg2.approx`.
inline float logarithm(float a) {
  return is_tiny(a) ? flushing<sfu::logarithm>(a * 0x1p24F) - 24 : flushing<sfu::logarithm>(a);
}

/// `ex2.approx`.
inline float power_of_two(float a) {
  if (a >= -126) return static_cast<float>(sfu::power_of_two(a));
  const float root = flushing<sfu::power_of_two>(a / 2);
  return root * root;
}

/// `tanh.approx`, which has no form with `.ftz`.
inline float hyperbolic_tangent(float a) { return static_cast<float>(sfu::hyperbolic_tangent(a)); }
/// @}

/// @name On doubles
/// @{

/// `rcp.approx.ftz.f64` and `rsqrt.approx.ftz.f64` start Newton's method. They work on the upper 32 bits
/// alone.
template <double (*function)(double)>
double seed(double a) {
  const auto upper_part = [](double value) {
    return std::bit_cast<double>(std::bit_cast<uint64_t>(value) >> 32 << 32);
  };
  const auto without_subnormal = [](double value) { return std::fabs(value) < DBL_MIN ? 0 * value : value; };
  const double result = without_subnormal(function(without_subnormal(upper_part(a))));
  return upper_part(std::isnan(result) ? std::bit_cast<double>(INT64_MAX) : result);
}

/// `rsqrt.approx.f64`: the seed, and one step that triples its correct digits.
inline double refined_reciprocal_root(double a) {
  if (!std::isfinite(a) || a <= 0) return 1 / std::sqrt(a);
  const bool is_subnormal = a < DBL_MIN;
  const double scaled = is_subnormal ? a * 0x1p54 : a;
  const double guess = seed<sfu::reciprocal_root>(scaled);
  const double error = std::fma(scaled, -(guess * guess), 1);
  const double root = std::fma(std::fma(error, 0.375, 0.5), guess * error, guess);
  return is_subnormal ? root * 0x1p27 : root;
}
/// @}

}  // namespace warpschool::sim::approximate
