/// @file
/// The swizzles of shared memory, which TMA writes and `wgmma` reads.
///
/// A swizzle permutes the 16-byte chunks within each row of 32, 64 or 128 bytes, so that a column of chunks
/// is spread over all banks. It is a function of the address in shared memory, not of the place in a tile.
#pragma once

#include <cstdint>

namespace warpschool::sim {

/// The bytes that a swizzle moves as one.
inline constexpr uint32_t swizzle_chunk_bytes = 16;

/// The address at which a byte of shared memory lies under a swizzle. To apply it twice undoes it.
/// @param address Where the byte would lie with no swizzle.
/// @param span    The bytes within which chunks change places: 32, 64 or 128; or 16 for no swizzle.
constexpr uint32_t swizzled(uint32_t address, uint32_t span) {
  // Bits 7 to 9, which count lines of 128 bytes, flip bits 4 to 6, which count chunks.
  return address ^ (address >> 3 & (span - swizzle_chunk_bytes));
}

}  // namespace warpschool::sim
