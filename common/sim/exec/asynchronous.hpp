/// @file
/// Asynchronous operations: copies and tensor-core products that go on while their thread does.
///
/// The data moves when the operation is issued, so a right program gets the right bits. To the race detector
/// the operation is an Agent of its own, which is in flight until a wait covers it: one for its group, or for
/// the phase of the mbarrier that it completes on.
///
/// All addresses here are generic. Each function throws MustRunInOrder in a block that runs ahead of its
/// turn, and KernelFault after announcing a fault.
#pragma once

#include "sim/exec/access.hpp"
#include "sim/exec/clusters.hpp"

namespace warpschool::sim {

/// The generic address for a lane's address in `.shared` or `.shared::cluster`, plus an offset.
inline uint64_t shared_address(const Step& step, const Register& base, int lane, uint64_t offset = 0) {
  return step.executor.generic_address(base.bits[lane] + offset, base.provenance[lane]);
}

/// Copies as many bytes as `from` has, and whether they are defined.
void copy_bytes(const Step& step, int lane, const Bytes& to, const Bytes& from);

/// Makes the bytes zeros, which are defined.
void zero_bytes(const Bytes& bytes);

/// One thread's asynchronous operation, while its instruction runs. Finish one before starting the next.
///
/// An Agent::wgmma is its warpgroup's, and the wait of any of those threads covers it. So issue it only once
/// all four warps have come to the instruction.
class AsyncOperation {
 public:
  /// Issues it. If its kind of agent completes in groups, it joins the lane's open one.
  AsyncOperation(Step& step, int lane, Agent agent);

  /// Announces that it reads, writes or, with Action::atomic, reduces into these bytes. The cost is that of a
  /// few calls and a few nanoseconds for each 16 bytes, so join neighbouring pieces where that is easy.
  void touch(const Bytes& bytes, Action action) const;

  /// Counts so many bytes as having arrived at an mbarrier, after all of touch(). A multicast does so once
  /// for each block.
  void complete_tx(uint64_t mbarrier, uint32_t bytes) const;

 private:
  Step& step_;
  int lane_;
  Agent agent_;
};

/// Tells the observers of an access that no Accesses has made.
void announce_access(const Step& step, const Access& access);

/// `commit_group`: the lanes that run the instruction close their open group, which may be empty.
void commit_group(const Step& step, GroupKind kind);

/// `wait_group`: they wait for all their groups but the newest `pending`.
void wait_for_groups(const Step& step, GroupKind kind, uint32_t pending);

}  // namespace warpschool::sim
