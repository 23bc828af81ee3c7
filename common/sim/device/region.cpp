/// @file
/// Makes and releases a region's bytes.
#include "sim/device/region.hpp"

#include "sim/device/lanes.hpp"

namespace warpschool::sim {

Region::Region(Label described_as, size_t bytes) : label(std::move(described_as)), size(bytes) {
  const size_t stored_bytes = label.space == Space::local ? size * warp_size : size;
  bytes_ = ZeroedArray<uint8_t>(stored_bytes);
  data = bytes_.data();
  taints = TaintMap(stored_bytes);
  label.end = size;
}

Region::Region(Label described_as, size_t bytes, uint8_t* host_memory)
    : label(std::move(described_as)),
      size(bytes),
      address(reinterpret_cast<uint64_t>(host_memory)),
      data(host_memory) {
  label.end = size;
}

void Region::release(LineId line) {
  bytes_ = {};
  data = nullptr;
  taints = {};
  shadow.reset();
  is_freed = true;
  freed_at = line;
}

}  // namespace warpschool::sim
