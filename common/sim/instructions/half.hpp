/// @file
/// The short formats of float_format.hpp as instructions use them. A *half* is one of 16 bits: f16, unless
/// bf16 is named.
///
/// Instructions widen halves to doubles, compute, and round back. A double is so much longer that a sum or a
/// product then comes out as if it had been rounded only once.
#pragma once

#include "sim/device/float_format.hpp"
#include "sim/instructions/floating.hpp"

namespace warpschool::sim {

/// The width of a half. In an `.f16x2` or a `.bf16x2`, the second lies this far above the first.
inline constexpr int half_bits = 16;

/// Whether a PTX type is an f16 or a pair of them.
inline bool is_half(std::string_view type) { return type == "f16" || type == "f16x2"; }

/// Whether a PTX type is a bf16 or a pair of them.
inline bool is_bfloat16(std::string_view type) { return type == "bf16" || type == "bf16x2"; }

/// The value of the half in the low 16 bits.
inline double from_half(uint64_t bits, const FloatFormat& format = formats::f16) {
  return format.value_of(bits);
}

/// The half that a value rounds to in the host's current mode. A NaN keeps its sign and some of its payload.
uint16_t to_half(double value, const FloatFormat& format = formats::f16);

/// As from_half(), but a subnormal is flushed if the mode says so.
double half_operand(uint64_t bits, const FloatMode& mode, const FloatFormat& format = formats::f16);

/// As to_half(), but flushed and saturated as the mode says, and with the one NaN of a GPU's arithmetic.
uint16_t half_result(double value, const FloatMode& mode, const FloatFormat& format = formats::f16);

/// What `.relu` makes of a result: +0 in the place of anything less. A NaN stays.
inline double rectified(double value) { return value <= 0 ? 0 : value; }

}  // namespace warpschool::sim
