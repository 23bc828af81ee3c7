/// @file
/// Places regions in the address space and finds them again.
#include "sim/device/memory.hpp"

#include <sys/auxv.h>
#include <sys/mman.h>

namespace warpschool::sim {
namespace {

// Linux puts programs and their heaps above this range, and usually all that it maps too.
constexpr int device_range_bits = 45;
constexpr uint64_t device_range_begin = uint64_t{1} << device_range_bits;

constexpr uint64_t page = 4096;
constexpr size_t guard_bytes = 65536;  ///< Unmapped, on each side of a managed or pinned region.
constexpr uint64_t smallest_gap = 1 << 20;
constexpr size_t freed_regions_kept = 1024;

uint64_t distance(const Region& region, uint64_t address) {
  if (address < region.address) return region.address - address;
  return address - region.address < region.size ? 0 : address - region.address - region.size + 1;
}

/// Whether an address is within a terabyte of where Linux began to map libraries and large allocations. In
/// its legacy layout (`setarch -L`, or the sysctl vm.legacy_va_layout), that place is inside the device
/// range.
bool is_near_host_mappings(uint64_t address) {
  constexpr uint64_t reach = uint64_t{1} << 40;
  static const uint64_t first_mapping = getauxval(AT_BASE);  // The dynamic loader's address.
  return address + reach > first_mapping && address < first_mapping + reach;
}

}  // namespace

bool Memory::is_device_address(uint64_t address) {
#ifdef __SANITIZE_THREAD__
  if (address >= device_range_begin / 2 * 3) return false;  // ThreadSanitizer keeps its own records there.
#endif
  return address >> device_range_bits == 1 && !is_near_host_mappings(address);
}

uint64_t Memory::pick_address(size_t bytes) {
  // Stepping round the range by the golden ratio puts each new region in one of the widest gaps.
  constexpr uint64_t golden_step = 0x9e37'79b9'7f4a'7c15;
  for (;;) {
    spread_ += golden_step;
    const uint64_t address = device_range_begin + (spread_ >> (64 - device_range_bits)) / page * page;
    const uint64_t end = address + bytes + smallest_gap;
    const auto after = regions_.lower_bound(end);
    if (!is_device_address(address) || !is_device_address(end)) continue;
    if (after == regions_.begin()) return address;
    const Region& before = *std::prev(after)->second;
    if (before.address + before.size + smallest_gap <= address) return address;
  }
}

Region* Memory::map_host_pages(const Label& label, size_t bytes) {
  if (bytes > capacity_) return nullptr;
  void* whole = mmap(nullptr, bytes + 2 * guard_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (whole == MAP_FAILED) return nullptr;
  void* usable = static_cast<char*>(whole) + guard_bytes;
  if (mprotect(usable, bytes, PROT_READ | PROT_WRITE) != 0) return nullptr;
  Region& region = adopt(label, bytes, usable);
  region.owns_host_pages = true;
  return &region;
}

Region* Memory::allocate(const Label& label, size_t bytes) {
  if (label.space == Space::managed || label.space == Space::pinned) return map_host_pages(label, bytes);
  if (bytes > free_bytes()) return nullptr;
  auto region = std::make_unique<Region>(label, bytes);
  const uint64_t address = region->address = pick_address(bytes);
  used_bytes_ += bytes;
  return (regions_[address] = std::move(region)).get();
}

Region& Memory::adopt(const Label& label, size_t bytes, void* host_memory) {
  auto& region = regions_[reinterpret_cast<uint64_t>(host_memory)];
  host_regions_.erase(region.get());
  region = std::make_unique<Region>(label, bytes, static_cast<uint8_t*>(host_memory));
  host_regions_.insert(region.get());
  return *region;
}

void Memory::release(Region& region, LineId line) {
  const uint64_t address = region.address;
  if (!is_device_address(address)) {  // The host may use its address again.
    if (region.owns_host_pages) munmap(region.data - guard_bytes, region.size + 2 * guard_bytes);
    host_regions_.erase(&region);
    regions_.erase(address);
    return;
  }
  region.release(line);
  used_bytes_ -= region.size;
  freed_.push_back(address);
  if (freed_.size() > freed_regions_kept) {
    regions_.erase(freed_.front());
    freed_.pop_front();
  }
}

Region* Memory::find(uint64_t address) {
  const auto after = regions_.upper_bound(address);
  if (after == regions_.begin()) return nullptr;
  Region& region = *std::prev(after)->second;
  return distance(region, address) == 0 ? &region : nullptr;
}

Region* Memory::last_overlapping(uint64_t address, size_t bytes) {
  const auto after = regions_.lower_bound(address + bytes);
  if (after == regions_.begin()) return nullptr;
  Region& region = *std::prev(after)->second;
  return region.address + region.size > address ? &region : nullptr;
}

Region* Memory::nearest(uint64_t address) {
  // Other host memory may lie just past a managed or pinned region's guard.
  uint64_t best_distance = is_device_address(address) ? UINT64_MAX : guard_bytes;
  Region* best = nullptr;
  const auto consider = [&](Region& region) {
    if (distance(region, address) >= best_distance) return;
    best_distance = distance(region, address);
    best = &region;
  };
  const auto after = regions_.upper_bound(address);
  if (after != regions_.begin()) consider(*std::prev(after)->second);
  if (after != regions_.end()) consider(*after->second);
  return best;
}

size_t Memory::free_bytes() const { return capacity_ - used_bytes_; }

}  // namespace warpschool::sim
