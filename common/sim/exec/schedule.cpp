/// @file
/// Reverses and shuffles windows of blocks.
#include "sim/exec/schedule.hpp"

#include <algorithm>
#include <numeric>

namespace warpschool::sim {
namespace {

/// Blocks that wait for each other in a reversed window take turns that grow with the square of this.
constexpr uint64_t largest_window = 32;

/// Whether a kernel is in the namespace of CUB or Thrust.
bool is_of_library(const Work& kernel) {
  return kernel.symbol.starts_with("_ZN3cub") || kernel.symbol.starts_with("_ZN6thrust");
}

}  // namespace

Schedule::Schedule(const Device& device, const Work& kernel, uint64_t blocks, uint64_t resident)
    : order_(device.block_order),
      seed_(device.seed),
      blocks_(blocks),
      window_(std::max<uint64_t>(1, std::min({largest_window, resident / 2, blocks}))),
      delays_first_block_(order_ == BlockOrder::reversed && blocks > resident && !is_of_library(kernel)) {}

uint64_t Schedule::start_of_window(uint64_t position) const {
  return std::min(position / window_, blocks_ / window_ - 1) * window_;
}

uint64_t Schedule::end_of_window(uint64_t position) const {
  const uint64_t end = start_of_window(position) + window_;
  return blocks_ - end < window_ ? blocks_ : end;
}

uint64_t Schedule::block_at(uint64_t position) const {
  if (order_ == BlockOrder::ascending) return position;
  const uint64_t start = start_of_window(position);
  const uint64_t size = end_of_window(position) - start;
  if (order_ == BlockOrder::reversed) {
    const uint64_t block = start + size - 1 - (position - start);
    if (!delays_first_block_) return block;
    const uint64_t last_to_start = start_of_window(blocks_ - 1);  // It changes places with block 0.
    return block == 0 ? last_to_start : block == last_to_start ? 0 : block;
  }

  // Fisher and Yates's shuffle. std::shuffle would differ from one standard library to another.
  std::array<uint8_t, 2 * largest_window> places{};
  std::iota(places.begin(), places.end(), 0);
  for (uint64_t i = 0; i <= position - start; ++i)
    std::swap(places[i], places[i + random(start, i) % (size - i)]);
  return start + places[position - start];
}

bool Schedule::preempts(uint64_t block, uint32_t instruction) const {
  return order_ == BlockOrder::overlapped && random(block, instruction) % 4 != 0;
}

/// Hashes the seed and two numbers with SplitMix64's steps.
uint64_t Schedule::random(uint64_t a, uint64_t b) const {
  uint64_t state = 0;
  for (const uint64_t word : {seed_, a, b}) {
    state += word + 0x9e37'79b9'7f4a'7c15;
    state = (state ^ state >> 30) * 0xbf58'476d'1ce4'e5b9;
    state = (state ^ state >> 27) * 0x94d0'49bb'1331'11eb;
    state ^= state >> 31;
  }
  return state;
}

}  // namespace warpschool::sim
