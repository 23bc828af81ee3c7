/// @file
/// A tensor map: how TMA, the Tensor Memory Accelerator, finds the boxes of a tensor in global memory.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "sim/device/lines.hpp"
#include "sim/device/swizzle.hpp"

namespace warpschool::sim {

/// A bulk copy moves whole chunks of this many bytes, between addresses that are multiples of it.
inline constexpr size_t bulk_chunk_bytes = 16;

/// What a tensor or a bulk reduction holds, in the order of CUtensorMapDataType.
enum class ElementType : uint8_t {
  u8,
  u16,
  u32,
  s32,
  u64,
  s64,
  f16,
  f32,
  f64,
  bf16,
  f32_ftz,
  tf32,
  tf32_ftz
};

/// The size of an element in bytes.
size_t size_of(ElementType type);

/// The end of its name in CUtensorMapDataType, such as "FLOAT32".
std::string_view name_of(ElementType type);

/// Whether it is a floating-point type.
constexpr bool is_floating(ElementType type) { return type >= ElementType::f16; }

/// The most dimensions that a tensor can have.
inline constexpr size_t most_dimensions = 5;

/// Something for each dimension of a tensor, from the innermost outwards.
template <class T>
using PerDimension = std::array<T, most_dimensions>;

/// Bytes of a box that are consecutive both in the tensor and, but for the swizzle, in shared memory.
struct BoxPiece {
  uint32_t offset = 0;              ///< From the box's start in shared memory.
  uint32_t bytes = 0;               ///< How many.
  std::optional<uint64_t> address;  ///< In global memory; none if they lie outside the tensor.
};

/// What cuTensorMapEncodeTiled writes into the opaque bytes of a CUtensorMap, which programs copy freely.
struct TensorMap {
  static constexpr size_t bytes = 128;     ///< The size of a CUtensorMap.
  static constexpr size_t alignment = 64;  ///< Its address must be a multiple of this.

  /// The map that some memory holds, if write() has put one there.
  static std::optional<TensorMap> read(const void* memory);

  /// Stores it, with a checksum by which read() tells a map from other bytes.
  void write(void* memory) const;

  /// How many elements a box has in a dimension but the first, whose element stride TMA ignores.
  [[nodiscard]] uint32_t box_count(size_t dimension) const {
    return (box[dimension] + steps[dimension] - 1) / steps[dimension];
  }
  /// The bytes of data in one row of a box.
  [[nodiscard]] uint32_t row_bytes() const;
  /// The distance between rows in shared memory. Under a swizzle each has a whole span, even a shorter one.
  [[nodiscard]] uint32_t row_pitch() const { return is_swizzled() ? swizzle_span : row_bytes(); }
  /// How many rows a box has, in all its outer dimensions together.
  [[nodiscard]] uint64_t row_count() const;
  /// The bytes that a load counts at its mbarrier, whether they lie inside the tensor or not.
  [[nodiscard]] uint64_t box_bytes() const { return row_count() * row_bytes(); }
  /// Whether it has a swizzle.
  [[nodiscard]] bool is_swizzled() const { return swizzle_span != swizzle_chunk_bytes; }

  /// All of the box that starts at these coordinates, in the order of its offsets.
  [[nodiscard]] std::vector<BoxPiece> pieces(const PerDimension<int32_t>& corner) const;

  uint64_t address = 0;            ///< Of the tensor's first element.
  uint64_t unused = 0;             ///< CUTLASS clears a bit here, to work round a fault of some drivers.
  PerDimension<uint64_t> sizes{};  ///< The tensor's, in elements.
  std::array<uint64_t, most_dimensions - 1> strides{};  ///< In bytes, from the second dimension on.
  LineId encoded_at = no_line;                          ///< The host line that made it.
  PerDimension<uint16_t> box{};                         ///< How many elements a box spans.
  PerDimension<uint8_t> steps{};                        ///< The element strides: 2 takes every other.
  uint8_t rank = 0;                                     ///< How many dimensions it has.
  ElementType type = ElementType::u8;                   ///< Of its elements.
  uint8_t swizzle_span = swizzle_chunk_bytes;           ///< As swizzled() takes it.
  bool fills_with_nan = false;  ///< Whether a load gives NaN outside the tensor, and not zero.
};

}  // namespace warpschool::sim
