/// @file
/// The address space that kernels see.
///
/// Device addresses are numbers at which the host has nothing mapped, so a host that follows one crashes and
/// can be told why. Regions lie far apart, so an overrun lands in a gap and never in a neighbour.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>

#include "sim/device/region.hpp"

namespace warpschool::sim {

/// Local addresses are 32-bit offsets. Adding their window makes one a generic pointer.
inline constexpr uint64_t local_window = 0x1f01'0000'0000;
inline constexpr uint64_t function_window = 0x1f02'0000'0000;   ///< Function pointers count up from here.
inline constexpr uint64_t parameter_window = 0x1f03'0000'0000;  ///< The kernel's arguments start here.

/// Each local variable has a slot of 2^slot_bits bytes in its window, and starts at its middle.
inline constexpr int slot_bits = 20;
/// How many slots the window has.
inline constexpr size_t slot_count = size_t{1} << (32 - slot_bits);
/// The offset at which the variable in this slot starts.
constexpr uint64_t slot_offset(size_t slot) { return (2 * slot + 1) << (slot_bits - 1); }
/// Whether a generic address lies in the window.
constexpr bool in_window(uint64_t address, uint64_t window) { return address >> 32 == window >> 32; }
/// The slot in which an address in the local window lies.
constexpr size_t slot_of(uint64_t address) { return static_cast<uint32_t>(address) >> slot_bits; }

/// Names the shared variable that an address was derived from.
using Provenance = uint8_t;
inline constexpr Provenance no_provenance = 0;        ///< It was derived from none.
inline constexpr Provenance mixed_provenance = 0xff;  ///< It may be meant for any.

/// Generic pointers to shared memory lie from here on, in a stretch of 2^33 bytes for each provenance.
inline constexpr uint64_t shared_window = 0x1c00'0000'0000;
/// The generic pointer for an offset in shared memory. It lies in the middle of its stretch, so that no index
/// takes it into the next, and its low 32 bits are the offset.
constexpr uint64_t shared_pointer(uint32_t offset, Provenance provenance) {
  return shared_window + ((2 * uint64_t{provenance} + 1) << 32) + static_cast<int32_t>(offset);
}
/// Whether a generic pointer is to shared memory.
constexpr bool is_shared_pointer(uint64_t address) { return address >> 41 == shared_window >> 41; }
/// The provenance of a generic pointer to shared memory.
constexpr Provenance provenance_of_pointer(uint64_t address) {
  return static_cast<Provenance>(address >> 33);
}

/// The most blocks that a cluster can have.
inline constexpr uint32_t largest_cluster = 16;
/// In an address of another block's shared memory, the bits from this one on hold that block's rank plus 1.
inline constexpr int rank_shift = 24;
/// What those bits are for a rank that the cluster does not have.
inline constexpr uint32_t no_rank_bits = 0x7f;
/// Those bits of a shared address or generic pointer; 0 for the block's own memory, or if they name no rank.
constexpr uint32_t rank_bits_of(uint64_t address) {
  const uint32_t bits = static_cast<uint32_t>(address) >> rank_shift;
  return bits <= largest_cluster ? bits : 0;
}
/// The address of the same place in the block's own shared memory.
constexpr uint64_t without_rank(uint64_t address) { return address - (rank_bits_of(address) << rank_shift); }

/// Every region that is neither shared nor local.
class Memory {
 public:
  /// Starts empty, with room for so many bytes of device memory.
  explicit Memory(size_t capacity) : capacity_(capacity) {}

  /// Whether an address is in the range that device allocations come from.
  static bool is_device_address(uint64_t address);

  /// Adds a region of device, managed or pinned memory, or returns null if there is no room for it.
  Region* allocate(const Label& label, size_t bytes);

  /// Adds a region for memory that the host has already.
  Region& adopt(const Label& label, size_t bytes, void* host_memory);

  /// Frees a region. The most recently freed device regions can still be found.
  void release(Region& region, LineId line);

  /// The region that holds this address, freed or not; or null.
  Region* find(uint64_t address);

  /// The highest of the regions that hold any of these bytes, freed or not; or null.
  Region* last_overlapping(uint64_t address, size_t bytes);

  /// The region that an address was most likely meant to point into; or null if it is near none.
  Region* nearest(uint64_t address);

  /// Device memory that is not in use.
  [[nodiscard]] size_t free_bytes() const;

  /// Every region, by address.
  [[nodiscard]] const auto& regions() const { return regions_; }

  /// Those of pinned or managed memory.
  [[nodiscard]] const std::set<const Region*>& host_regions() const { return host_regions_; }

  /// Whether there is any such region.
  [[nodiscard]] bool has_host_regions() const { return !host_regions_.empty(); }

 private:
  uint64_t pick_address(size_t bytes);
  Region* map_host_pages(const Label& label, size_t bytes);

  std::map<uint64_t, std::unique_ptr<Region>> regions_;
  std::set<const Region*> host_regions_;
  std::deque<uint64_t> freed_;
  size_t capacity_;
  size_t used_bytes_ = 0;
  uint64_t spread_ = 0;
};

}  // namespace warpschool::sim
