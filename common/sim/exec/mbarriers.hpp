/// @file
/// Mbarriers: barriers in shared memory that count arrivals and bytes, and whose phases threads test in a
/// loop.
#pragma once

#include "sim/exec/access.hpp"

namespace warpschool::sim {

/// One instruction's use of one mbarrier, by some lanes. Each function throws KernelFault after announcing a
/// fault.
class MbarrierUse {
 public:
  /// Where the mbarrier may be.
  enum class Reach {
    own_block,  ///< In the block's own shared memory.
    cluster,    ///< In that of any block of its cluster.
    fresh,      ///< In its own, and it need not have been initialised.
  };

  /// Finds the mbarrier at a generic address, and announces the access by the threads or their operation.
  MbarrierUse(Step& step, LaneMask lanes, uint64_t address, Reach reach, Agent agent = Agent::thread);

  /// What the observers call it.
  [[nodiscard]] SyncObject object() const {
    return {SyncObject::first_mbarrier + address_, owner_->number, step_.instruction->ordering.scope};
  }

  /// `mbarrier.init`.
  void initialize(uint32_t count);

  /// `mbarrier.inval`.
  void invalidate();

  /// `expect_tx`: the phase will wait for so many more bytes.
  void expect_bytes(uint32_t bytes);

  /// `complete_tx`: so many have come, by a copy or not.
  void complete_bytes(uint32_t bytes, bool by_copy);

  /// One lane arrives so many times. It drops out of later phases too if it `drops`.
  /// @return The state before that, for a wait to compare with.
  uint64_t arrive(int lane, uint32_t count, bool drops);

  /// The phase that arrivals now count for.
  [[nodiscard]] uint64_t phase() const { return barrier_->phase; }

  /// What a test of a phase finds.
  enum class Test {
    pending,  ///< It is the current one.
    ended,    ///< It is the last one.
    stale,    ///< The test passes, but only because the one before it may still seem to be the current one.
  };

  /// Tests the phase with this parity.
  Test test(bool parity);

  /// The parity of the phase in which arrive() has returned this state.
  static bool parity_in(uint64_t state) { return (state >> 63) != 0; }

  /// How many arrivals were pending before that one.
  static uint32_t pending_in(uint64_t state);

  /// Its address in its block's shared memory.
  [[nodiscard]] uint32_t address() const { return address_; }

 private:
  [[noreturn]] void fail(MbarrierFault::Reason reason, int64_t count = 0) const;
  void require_count(int64_t count, int64_t least) const;
  void settle();

  Step& step_;
  int lane_;  ///< Whom to blame.
  Bytes bytes_;
  uint32_t address_;
  Block* owner_;
  Mbarrier* barrier_ = nullptr;
};

/// Ends the kernel because threads of this cluster wait for mbarriers, and none is left to end a phase.
[[noreturn]] void stop_at_mbarriers(Executor& executor, const Cluster& cluster);

}  // namespace warpschool::sim
