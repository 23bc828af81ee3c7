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
  std::string_view name;              ///< Its architecture's, in lower case.
  int compute_capability = 0;         ///< Times ten.
  int sm_count = 0;                   ///< Streaming multiprocessors.
  int threads_per_sm = 0;             ///< Resident at once.
  int blocks_per_sm = 0;              ///< Resident at once.
  size_t shared_bytes_per_sm = 0;     ///< For all resident blocks together.
  size_t reserved_shared_bytes = 0;   ///< What CUDA keeps at the start of each block's shared memory.
  size_t shared_granularity = 0;      ///< A block's shared memory is rounded up to a multiple of this.
  int blocks_per_cluster = 0;         ///< At most; 0 on a card without thread block clusters.
  int opt_in_blocks_per_cluster = 0;  ///< Once the kernel allows a non-portable size.
  std::array<int, 12>
      gpc_sms{};     ///< With clusters: the SMs of each group (GPC) that a cluster must lie within.
  int l2_bytes = 0;  ///< The L2 cache, which is reported and not simulated.
  int bus_bits = 0;  ///< The width of the memory bus, which is only reported too.

  size_t memory_bytes = size_t{4} << 30;  ///< Device memory. It is the host's, so less than a real card has.
  int registers_per_sm = 65536;           ///< One block may use them all.
  int threads_per_block = 1024;           ///< In all three dimensions together.
  size_t shared_bytes_per_block = 49152;  ///< Without opting in to more.
  int call_depth = 1024;                  ///< Nested calls of device functions.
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
    const size_t units = (shared_bytes + reserved_shared_bytes + shared_granularity - 1) / shared_granularity;
    if (units != 0) blocks = std::min(blocks, shared_bytes_per_sm / shared_granularity / units);
    return static_cast<int>(blocks);
  }

  /// How many clusters of this size the card holds at once, if an SM has room for so many of their blocks. It
  /// takes no more than 8, and no two of one cluster.
  [[nodiscard]] int resident_clusters(int cluster_size, int blocks_on_an_sm) const {
    int clusters = 0;
    for (const int sms : gpc_sms)
      clusters += sms < cluster_size ? 0 : sms * std::min(blocks_on_an_sm, 8) / cluster_size;
    return clusters;
  }
};

/// A card of compute capability 7.5, the oldest that CUDA 13 builds for, with a Tesla T4's SMs.
inline constexpr DeviceSpec turing{.name = "turing",
                                   .compute_capability = 75,
                                   .sm_count = 40,
                                   .threads_per_sm = 1024,
                                   .blocks_per_sm = 16,
                                   .shared_bytes_per_sm = 64 << 10,
                                   .shared_granularity = 256,
                                   .l2_bytes = 4 << 20,
                                   .bus_bits = 256};

/// Compute capability 8.0, with an A100's SMs.
inline constexpr DeviceSpec ampere{.name = "ampere",
                                   .compute_capability = 80,
                                   .sm_count = 108,
                                   .threads_per_sm = 2048,
                                   .blocks_per_sm = 32,
                                   .shared_bytes_per_sm = 164 << 10,
                                   .reserved_shared_bytes = 1 << 10,
                                   .shared_granularity = 128,
                                   .l2_bytes = 40 << 20,
                                   .bus_bits = 5120};

/// Compute capability 9.0 and 9.0a, with an H100 SXM's SMs.
inline constexpr DeviceSpec hopper{.name = "hopper",
                                   .compute_capability = 90,
                                   .sm_count = 132,
                                   .threads_per_sm = 2048,
                                   .blocks_per_sm = 32,
                                   .shared_bytes_per_sm = 228 << 10,
                                   .reserved_shared_bytes = 1 << 10,
                                   .shared_granularity = 128,
                                   .blocks_per_cluster = 8,
                                   .opt_in_blocks_per_cluster = 16,
                                   .gpc_sms = {18, 18, 16, 16, 16, 16, 16, 8, 2, 2, 2, 2},
                                   .l2_bytes = 50 << 20,
                                   .bus_bits = 5120};

/// Every card, oldest first. The first is the default.
inline constexpr std::array cards{&turing, &ampere, &hopper};

/// Their names.
inline constexpr auto card_names = [] {
  std::array<std::string_view, cards.size()> names;
  std::ranges::transform(cards, names.begin(), &DeviceSpec::name);
  return names;
}();

/// The card of this name, or null.
constexpr const DeviceSpec* card_named(std::string_view name) {
  for (const DeviceSpec* card : cards) {
    if (card->name == name) return card;
  }
  return nullptr;
}

/// The oldest card that runs PTX for an architecture, such as 80; null if it is newer than all of them.
constexpr const DeviceSpec* oldest_card_for(int architecture) {
  for (const DeviceSpec* card : cards) {
    if (card->compute_capability >= architecture) return card;
  }
  return nullptr;
}

}  // namespace warpschool::sim
