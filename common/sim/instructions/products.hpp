/// @file
/// The parts of the product of two integers.
#pragma once

#include "sim/exec/instruction.hpp"

namespace warpschool::sim {

/// Holds the full product of two T.
template <class T>
using Wide = std::conditional_t<std::is_signed_v<T>, std::conditional_t<sizeof(T) == 8, __int128_t, int64_t>,
                                std::conditional_t<sizeof(T) == 8, __uint128_t, uint64_t>>;

/// The product's lower half. The bits above it mean nothing.
template <class T>
uint64_t low_product(T a, T b) {
  if constexpr (sizeof(T) == 8) return to_bits(a) * to_bits(b);
  return static_cast<uint32_t>(a) * static_cast<uint32_t>(b);
}

/// The product's upper half.
template <class T>
uint64_t high_product(T a, T b) {
  return static_cast<uint64_t>(Wide<T>{a} * b >> 8 * sizeof(T));
}

/// The whole product of types of up to 32 bits.
template <class T>
uint64_t wide_product(T a, T b) {
  return static_cast<uint64_t>(Wide<T>{a} * b);
}

}  // namespace warpschool::sim
