/// @file
/// Keeps a region's bytes and their taints.
#include "sim/device/region.hpp"

#include <algorithm>

#include "sim/device/lanes.hpp"

namespace warpschool::sim {

Region::Region(Label described_as, size_t bytes)
    : label(std::move(described_as)), size(bytes), bytes_(stored_bytes()), taints_(stored_bytes()) {
  label.end = size;
  data = bytes_.data();
}

Region::Region(Label described_as, size_t bytes, uint8_t* host_memory)
    : label(std::move(described_as)),
      size(bytes),
      address(reinterpret_cast<uint64_t>(host_memory)),
      data(host_memory),
      all_defined_(true) {
  label.end = size;
}

size_t Region::stored_bytes() const { return label.space == Space::local ? size * warp_size : size; }

Taint Region::taint_of(size_t offset, size_t bytes) const {
  if (all_defined_) return defined;
  const Taint* first = &taints_[offset];
  if (std::find(first, first + bytes, defined) != first + bytes) return defined;
  return *first;
}

void Region::set_taint(size_t offset, size_t bytes, Taint taint) {
  if (taints_.data() == nullptr || (all_defined_ && taint == defined)) return;
  const bool whole = bytes == stored_bytes();
  if (all_defined_ && !whole) std::fill_n(taints_.data(), stored_bytes(), defined);
  all_defined_ = whole && taint == defined;
  if (!all_defined_) std::fill_n(&taints_[offset], bytes, taint);
}

void Region::release(LineId line) {
  bytes_ = {};
  taints_ = {};
  data = nullptr;
  is_freed = true;
  freed_at = line;
}

}  // namespace warpschool::sim
