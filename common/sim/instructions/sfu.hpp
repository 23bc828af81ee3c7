/// @file
/// What an H100's special function unit computes, bit for bit: the machine instruction MUFU.
///
/// Results are truncated to a float's 24 significant bits. Arguments and results are doubles, so that floats,
/// halves and the seeds for doubles can share these functions, and each can apply its own format's range.
/// No argument may be a subnormal double.
#pragma once

namespace warpschool::sim::sfu {

/// 1 / a.
double reciprocal(double a);

/// 1 over the square root.
double reciprocal_root(double a);

/// The square root.
double square_root(double a);

/// 2 to the power of a. From 128 on that is infinite, and from -128 down it is 0.
double power_of_two(double a);

/// The logarithm to the base 2. It is summed in fixed point, so near 1 its error is absolute, not relative.
double logarithm(double a);

/// The sine of an angle in radians. The angle is cut to a multiple of 2^-25 turns, so this error is absolute
/// too. It grows with the angle, because the conversion to turns has only a float's precision.
double sine(double a);

/// The cosine, likewise.
double cosine(double a);

/// tanh(a), from at most 21 of a's fraction bits.
double hyperbolic_tangent(double a);

}  // namespace warpschool::sim::sfu
