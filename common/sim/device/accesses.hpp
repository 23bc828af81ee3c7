/// @file
/// Accesses to memory, and the objects and fences that order them.
#pragma once

#include "sim/device/agents.hpp"
#include "sim/device/region.hpp"
#include "sim/device/work.hpp"

namespace warpschool::sim {

/// What an access does to memory.
enum class Action : uint8_t { load, store, atomic };

/// The threads with which an access or a fence may communicate.
enum class Scope : uint8_t {
  none,     ///< A plain access: none.
  block,    ///< Its own block's.
  cluster,  ///< Its own cluster's.
  device,   ///< All.
};

/// How an instruction takes part in the memory model.
struct Ordering {
  Scope scope = Scope::none;   ///< Not `none` for an atomic or volatile access, which PTX calls strong.
  bool is_volatile = false;    ///< Strong only by being volatile.
  bool includes_host = false;  ///< Volatile, or for the whole system, so the host may watch it.
  bool releases = false;       ///< It acts as if a fence came first, but only for its own address.
  bool acquires = false;       ///< Likewise for a fence after it.
  bool draws_ticket = false;   ///< An atomic that counts, and returns the count before it.
  bool is_descending = false;  ///< An atomic that serves its highest lane first.
  bool is_read_only = false;   ///< `ld.global.nc`, whose cache does not see the kernel's stores.
  bool bypasses_l1 = false;    ///< `ld.cg` or `ld.cv`, which no stale line of the SM's own cache can answer.
  bool starts_cas_loop = false;  ///< A plain load of what a compare-and-swap will then check.
  bool is_update = false;  ///< A volatile store of a value that was computed from a load of the same address.
  bool is_on_mbarrier = false;  ///< An operation on an mbarrier: a store to initialise one, and else a load.
};

/// One instruction's access to one region, by up to 32 lanes. It is in bounds, and about to happen.
struct Access {
  Place place;                       ///< Whose.
  Action action;                     ///< What it does.
  Ordering ordering;                 ///< What it promises.
  Region& region;                    ///< What it touches.
  const PerLane<uint64_t>& offsets;  ///< Each lane's first byte; for an absent lane, another's.
  LaneMask lanes;                    ///< Which lanes take part.
  size_t width;                      ///< Bytes for each lane.
  /// The instruction belongs to cooperative groups, whose authors know when a warp's lanes move in step.
  bool trusts_warp = false;
  bool continues = false;      ///< Other lanes of this instruction touched another region just before.
  bool is_contiguous = false;  ///< All 32 lanes take part, and each starts where the one before ends.
  /// Who makes it. A bulk copy or a product has one lane, and a range of any length as its `width`.
  Agent agent = Agent::thread;

  /// Whether it may poll or set a flag of the host's.
  [[nodiscard]] bool talks_to_host() const { return ordering.includes_host && region.is_on_host(); }
};

/// Something at which threads arrive and wait: a named barrier, an mbarrier or a cluster's barrier. What a
/// thread did before it arrived in one phase comes before what another does once it has waited for that
/// phase's end.
struct SyncObject {
  static constexpr uint64_t cluster_barrier = 16;  ///< The ids below this are those of the named barriers.
  static constexpr uint64_t first_mbarrier = 32;   ///< An mbarrier's id is this plus its shared address.

  uint64_t id = 0;               ///< Within its block.
  uint64_t block = 0;            ///< The block that has it. A cluster's barrier is its first block's.
  Scope scope = Scope::cluster;  ///< That of the arrival or the wait. Only an mbarrier's can be a block's.
};

/// The memory for which `fence.proxy.async` orders a thread's accesses with those of the async proxy.
struct ProxyFence {
  bool covers_shared = true;  ///< Shared memory.
  bool covers_global = true;  ///< All other memory.
};

/// An mbarrier: a phase ends once all its arrivals have come, and all the bytes that it was told to expect.
struct Mbarrier {
  uint64_t phase = 0;               ///< How many have ended.
  int64_t expected_arrivals = 0;    ///< In each phase.
  int64_t pending_arrivals = 0;     ///< Still to come in this one.
  int64_t expected_bytes = 0;       ///< In this phase so far.
  int64_t arrived_bytes = 0;        ///< Likewise.
  LineId initialized_at = no_line;  ///< Its `mbarrier.init`.
  LineId expected_at = no_line;     ///< This phase's last `expect_tx`.
  LineId copied_at = no_line;       ///< The last copy that has completed on this phase.
  bool has_copies = false;          ///< Whether any has.
  bool hides_last_phase = false;    ///< Copies have ended the last phase, and no thread has tested it yet.
};

/// A runtime call's read or write of device memory, about to happen.
struct Transfer {
  Action action;         ///< A load or a store.
  const Region& region;  ///< What it touches.
  size_t offset;         ///< Its first byte.
  size_t bytes;          ///< Its length.
};

}  // namespace warpschool::sim
