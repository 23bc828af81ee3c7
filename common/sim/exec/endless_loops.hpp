/// @file
/// Proves that a kernel will never end, long before its budget is spent. A loop that is only long has no such
/// proof, and so is never accused.
#pragma once

#include <deque>
#include <map>

#include "sim/device/device.hpp"
#include "sim/exec/threads.hpp"

namespace warpschool::sim {

/// Watches one launch of a whole program. A test's budget is small enough to need no proof.
///
/// There are two proofs. One is that a thread has come to code from which no way leads out of its function.
/// The other is that all registers and all memory are exactly as they were earlier: the simulator is
/// deterministic, so what happened in between will happen again, for ever.
class EndlessLoopDetector {
 public:
  /// It looks at this device, and at the launch's blocks and frames, which must outlive it.
  EndlessLoopDetector(const Device& device, const std::deque<Block>& blocks, const std::deque<Frame>& frames)
      : device_(device), blocks_(blocks), frames_(frames) {}

  /// Starts afresh. Call it when a block starts or ends, since that is progress.
  void reset();

  /// Compares the state with an earlier one, if it is time to. Call it before a block's warps take their
  /// turns.
  void sample(const Block& block) {
    if (device_.instructions >= next_sample_at_) [[unlikely]]
      take_sample(block);
  }

  /// Whether the launch has come back to an earlier state.
  [[nodiscard]] bool has_repeated() const { return has_repeated_; }

  /// Whether either proof holds for a path that is about to go on.
  bool proves_endless(const Path& path);

  /// A hash of the registers, stacks and shared memory of the launch's blocks, as they are now.
  [[nodiscard]] uint64_t hash_of_blocks() const;

 private:
  void take_sample(const Block& block);

  const Device& device_;
  const std::deque<Block>& blocks_;
  const std::deque<Frame>& frames_;
  uint64_t reset_at_ = 0;         ///< Device::instructions at the last reset().
  uint64_t next_sample_at_ = 0;   ///< Its value when the next sample is due.
  const Block* block_ = nullptr;  ///< Whose turn it was at the sample that later ones are compared with.
  uint64_t hash_ = 0;             ///< That sample.
  uint64_t bytes_left_ = 0;       ///< How much more may be hashed to compare with it.
  bool has_repeated_ = false;
  std::map<const Instruction*, bool> can_leave_;
};

}  // namespace warpschool::sim
