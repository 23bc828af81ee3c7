/// @file
/// Hashes a launch's whole state, but seldom enough that a long kernel hardly slows down.
#include "sim/exec/endless_loops.hpp"

#include <algorithm>
#include <string_view>

#include "sim/exec/flow.hpp"

namespace warpschool::sim {
namespace {

/// Until a block has run this many instructions, nothing is looked at. A loop that runs off its array has
/// then mostly been stopped for that, which says more.
constexpr uint64_t unwatched_instructions = uint64_t{1} << 22;

/// What may be hashed for each instruction that has run. That takes a few percent of the instruction's time.
constexpr uint64_t bytes_per_instruction = 16;

/// Passes each piece of memory on which the launch's future depends to `visit(data, bytes)`. With no device,
/// that is only what belongs to the blocks.
template <class Visit>
void visit_state(const Device* device, const std::deque<Block>& blocks, const std::deque<Frame>& frames,
                 Visit visit) {
  const auto value = [&](const auto& one) { visit(&one, sizeof one); };
  const auto memory = [&](const Region& region, size_t copies) {
    if (region.data != nullptr) visit(region.data, copies * region.size);
  };
  if (device != nullptr) {
    for (const auto& [address, region] : device->memory.regions()) memory(*region, 1);
  }
  for (const Frame& frame : frames) {
    value(std::array<uint64_t, 3>{frame.lanes, frame.return_to, reinterpret_cast<uintptr_t>(frame.caller)});
    for (const Register& one : frame.registers) value(one.bits);
    for (const Region& local : frame.locals) memory(local, warp_size);
  }
  for (const Block& block : blocks) {
    value(std::array<int, 4>{block.has_read_flag, block.has_ended_phase, block.arrived, block.arrived_true});
    value(block.named_barriers);
    for (const Region& shared : block.shared) memory(shared, 1);
    for (const Warp& warp : block.warps) {
      value(warp.polls);
      value(std::array{warp.at_cluster_barrier, warp.past_cluster_barrier});
      value(warp.exchange.values.bits);
      for (const Path& path : warp.paths) {
        value(std::array<uint64_t, 4>{reinterpret_cast<uintptr_t>(path.frame), path.next, path.lanes,
                                      static_cast<uint64_t>(path.state)});
      }
    }
  }
}

uint64_t hash_of_state(const Device* device, const std::deque<Block>& blocks,
                       const std::deque<Frame>& frames) {
  uint64_t hash = 0;
  visit_state(device, blocks, frames, [&](const void* data, size_t bytes) {
    constexpr uint64_t mixer = 0x9e37'79b9'7f4a'7c15;
    hash = hash * mixer + std::hash<std::string_view>()({static_cast<const char*>(data), bytes});
  });
  return hash;
}

/// Another thread of the host may yet write to pinned memory, and so end the loop.
bool has_pinned_memory(const Device& device) {
  return std::ranges::any_of(device.memory.regions(),
                             [](const auto& entry) { return entry.second->label.space == Space::pinned; });
}

}  // namespace

void EndlessLoopDetector::reset() {
  reset_at_ = device_.instructions;
  next_sample_at_ = device_.budget.is_per_block ? reset_at_ + unwatched_instructions : UINT64_MAX;
  block_ = nullptr;
  has_repeated_ = false;
}

// A series of samples is compared with its first, until the series has used up its bytes. The next begins
// when twice as many instructions have run, and may hash twice as much, so a longer cycle is found later.
void EndlessLoopDetector::take_sample(const Block& block) {
  if (block_ != nullptr && block_ != &block) return;
  const uint64_t instructions = device_.instructions - reset_at_;
  if (block_ == nullptr) bytes_left_ = bytes_per_instruction * instructions;

  uint64_t size = 0;
  visit_state(&device_, blocks_, frames_, [&](const void*, size_t bytes) { size += bytes; });
  if (size > bytes_left_ || has_pinned_memory(device_)) {
    block_ = nullptr;
    next_sample_at_ = reset_at_ + 2 * instructions;
    return;
  }
  bytes_left_ -= size;

  const uint64_t hash = hash_of_state(&device_, blocks_, frames_);
  if (block_ == nullptr) {
    block_ = &block;
    hash_ = hash;
  } else if (hash == hash_) {
    has_repeated_ = !device_.host_may_write;
  }
}

uint64_t EndlessLoopDetector::hash_of_blocks() const { return hash_of_state(nullptr, blocks_, frames_); }

bool EndlessLoopDetector::proves_endless(const Path& path) {
  if (!device_.budget.is_per_block || device_.instructions - reset_at_ < unwatched_instructions) return false;
  const std::vector<Instruction>& code = path.frame->function->code;
  const auto [entry, is_new] = can_leave_.try_emplace(&code[path.next]);
  if (is_new) entry->second = can_leave(code, path.next);
  return has_repeated_ || !entry->second;
}

}  // namespace warpschool::sim
