/// @file
/// The description of a card, which launches are checked against and cudaGetDeviceProperties reports.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "sim/device/lanes.hpp"

namespace warpschool::sim {

/// A card's limits. Those with a value here are the same on every card.
struct DeviceSpec {
  std::string_view name;           ///< Its architecture's, in lower case.
  int compute_capability = 0;      ///< Times ten.
  int sm_count = 0;                ///< Streaming multiprocessors.
  int threads_per_sm = 0;          ///< Resident at once.
  int blocks_per_sm = 0;           ///< Resident at once.
  size_t shared_bytes_per_sm = 0;  ///< For all resident blocks together.
  size_t reserved_shared_bytes =
      0;                    ///< What CUDA keeps for itself at the start of each block's shared memory.
  size_t memory_bytes = 0;  ///< Device memory.
  int l2_bytes = 0;         ///< The L2 cache, which is reported and not simulated.
  int bus_bits = 0;         ///< The width of the memory bus, which is only reported too.

  int registers_per_sm = 65536;                                      ///< One block may use them all.
  int threads_per_block = 1024;                                      ///< In all three dimensions together.
  size_t shared_bytes_per_block = 49152;                             ///< Without opting in to more.
  int call_depth = 1024;                                             ///< Nested calls of device functions.
  std::array<uint32_t, 3> largest_block = {1024, 1024, 64};          ///< In x, y and z.
  std::array<uint32_t, 3> largest_grid = {INT32_MAX, 65535, 65535};  ///< In x, y and z.

  /// The shared memory that a block can have once its kernel has opted in.
  [[nodiscard]] size_t opt_in_shared_bytes() const { return shared_bytes_per_sm - reserved_shared_bytes; }

  /// How many threads one SM holds at once if each needs so many registers, or an unknown number for 0. A
  /// thread gets its registers 8 at a time, and each quarter of the SM holds whole warps.
  [[nodiscard]] int resident_threads(int registers) const {
    if (registers == 0) return threads_per_sm;
    constexpr int quarters = 4;
    const int for_a_warp = (registers + 7) / 8 * 8 * warp_size;
    return std::min(threads_per_sm, registers_per_sm / quarters / for_a_warp * quarters * warp_size);
  }

  /// How many blocks of this size one SM holds at once.
  [[nodiscard]] int resident_blocks(uint64_t threads, size_t shared_bytes, int registers = 0) const {
    const uint64_t warps = (threads + warp_size - 1) / warp_size;
    uint64_t blocks = std::min<uint64_t>(blocks_per_sm, resident_threads(registers) / warp_size / warps);
    if (shared_bytes != 0)
      blocks = std::min(blocks, shared_bytes_per_sm / (shared_bytes + reserved_shared_bytes));
    return static_cast<int>(blocks);
  }
};

/// A card of compute capability 7.5, the oldest that CUDA 13 builds for, with a Tesla T4's SMs.
inline constexpr DeviceSpec turing{.name = "turing",
                                   .compute_capability = 75,
                                   .sm_count = 40,
                                   .threads_per_sm = 1024,
                                   .blocks_per_sm = 16,
                                   .shared_bytes_per_sm = 64 << 10,
                                   .memory_bytes = size_t{4} << 30,
                                   .l2_bytes = 4 << 20,
                                   .bus_bits = 256};

}  // namespace warpschool::sim
