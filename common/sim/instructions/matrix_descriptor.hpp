/// @file
/// The matrix descriptor: 64 bits that tell `wgmma` where an operand lies in shared memory.
///
/// An operand is made of *core matrices*, each 8 rows of 16 bytes. In a *K-major* operand those bytes run
/// along k. In an *MN-major* one, which is the transpose, they run along m or n.
#pragma once

#include "sim/device/swizzle.hpp"

namespace warpschool::sim {

/// The fields of a descriptor, in bytes.
struct MatrixDescriptor {
  /// Takes them from its bits.
  explicit constexpr MatrixDescriptor(uint64_t bits)
      : start(field(bits, 0)),
        leading_offset(field(bits, 16)),
        stride_offset(field(bits, 32)),
        base_offset((bits >> 49 & 7) * 128),
        span(bits >> 62 == 0 ? swizzle_chunk_bytes : 256 >> (bits >> 62)) {}

  /// The address of the first or second 16 bytes of a row of a K-major operand.
  [[nodiscard]] constexpr uint32_t k_major_address(uint32_t row, uint32_t half) const {
    const uint32_t along_k = half * (is_swizzled() ? swizzle_chunk_bytes : leading_offset);
    return place(row / 8 * stride_offset + row % 8 * span + along_k);
  }

  /// The address of the 16 bytes of an MN-major operand that hold element k of 8 rows, from `first_row` on.
  [[nodiscard]] constexpr uint32_t mn_major_address(uint32_t first_row, uint32_t k) const {
    // The two offsets change places when there is a swizzle.
    const uint32_t to_next_span = is_swizzled() ? leading_offset : stride_offset;
    const uint32_t to_next_eight = is_swizzled() ? stride_offset : leading_offset;
    const uint32_t along_rows = first_row / 8 * swizzle_chunk_bytes;
    return place(along_rows / span * to_next_span + along_rows % span + k / 8 * to_next_eight + k % 8 * span);
  }

  uint32_t start;           ///< The shared address of the first element, before the swizzle.
  uint32_t leading_offset;  ///< The *leading dimension byte offset*.
  uint32_t stride_offset;   ///< The *stride dimension byte offset*.
  uint32_t base_offset;     ///< Where the swizzle's pattern starts, after a multiple of 1024 bytes.
  uint32_t span;            ///< See swizzled().

 private:
  static constexpr uint32_t field(uint64_t bits, int lowest) { return (bits >> lowest & 0x3fff) * 16; }
  [[nodiscard]] constexpr bool is_swizzled() const { return span != swizzle_chunk_bytes; }
  [[nodiscard]] constexpr uint32_t place(uint32_t offset) const {
    return swizzled(start + offset - base_offset, span) + base_offset;
  }
};

}  // namespace warpschool::sim
