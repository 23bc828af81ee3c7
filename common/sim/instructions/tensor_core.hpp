/// @file
/// The arithmetic of a tensor core, on whole matrices: D = A B^T + C.
///
/// Its floating-point sums are not IEEE's. It takes several exact products and the accumulator at once,
/// aligns them to the largest exponent among them, cuts off the bits that fall too far below, and adds.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "sim/device/fragments.hpp"

namespace warpschool::sim {

/// The type of a matrix's elements, under PTX's names.
enum class Element : uint8_t { f16, bf16, tf32, e4m3, e5m2, f32, f64, s8, u8, s4, u4, b1, s32 };

/// The element that a PTX modifier such as "bf16" names.
std::optional<Element> element_named(std::string_view name);

/// How many bits an element takes in memory and in registers.
constexpr int width_of(Element element) {
  constexpr int widths[] = {16, 16, 32, 8, 8, 32, 64, 8, 8, 4, 4, 1, 32};
  return widths[static_cast<int>(element)];
}

/// How a tensor core adds floating-point products, in one step.
struct Summation {
  int products = 0;            ///< How many it adds at once.
  int fraction_bits = 0;       ///< How many bits of each term it keeps, below the largest exponent.
  int sum_fraction_bits = 23;  ///< How many an FP32 sum keeps. It is truncated; an FP16 sum is rounded.
};

/// How the tensor cores of a card add products of this type. For FP8, that is how `wgmma` does.
/// @param compute_capability Times ten.
/// @param element            The type of A.
Summation summation_of(int compute_capability, Element element);

/// All about a product but its numbers.
struct MatrixProduct {
  MatrixShape shape;         ///< Any sizes.
  Element a = Element::f16;  ///< The type of A.
  Element b = Element::f16;  ///< The type of B.
  Element d = Element::f32;  ///< The type of C and D: f16, f32, f64 or s32.
  bool saturates = false;    ///< `.satfinite`: an integer sum is clamped, and does not wrap round.
  bool uses_xor = false;     ///< Single bits are combined by `xor`, and not by `and`.
};

/// Adds A B^T to the accumulators, bit for bit as a tensor core does.
///
/// Each matrix is row-major, with one element in the low bits of each word. The bits above are ignored.
/// @param product      The sizes and types.
/// @param summation    For floating-point elements other than f64.
/// @param a            A, m by k.
/// @param b            B, n by k.
/// @param accumulators C, m by n, which becomes D.
void multiply_accumulate(const MatrixProduct& product, const Summation& summation,
                         std::span<const uint64_t> a, std::span<const uint64_t> b,
                         std::span<uint64_t> accumulators);

}  // namespace warpschool::sim
