/// @file
/// All that the race detector remembers of one region.
#pragma once

#include "sim/checkers/deferred_reads.hpp"
#include "sim/checkers/shadow_memory.hpp"

namespace warpschool::sim {

/// When some memory was last touched, which often shows that there is nothing to check.
struct LastUse {
  Time access = 0;  ///< Of any kind.
  Time write = 0;   ///< A store or an atomic.

  /// Takes note of an access.
  void note(Action action, Time now) {
    access = now;
    if (action != Action::load) write = now;
  }

  /// Whether an access of this kind could conflict with any from the horizon on.
  [[nodiscard]] bool may_conflict(Action action, Time horizon) const {
    return (action == Action::load ? write : access) >= horizon;
  }
};

/// The accesses of asynchronous operations. No barrier ends them, so they are kept apart from the threads'.
struct AsyncShadow {
  /// Starts with no accesses to a region of this size.
  explicit AsyncShadow(size_t bytes) : memory(bytes), pages(bytes / ShadowMemory::page_bytes + 1) {}

  ShadowMemory memory;         ///< Its records are those of AsyncRecord.
  std::vector<LastUse> pages;  ///< For each page of that.
};

/// The records of a region, and when threads and runtime calls last used it.
struct RegionShadow : Shadow, LastUse {
  /// Starts with no accesses to a region of this size.
  explicit RegionShadow(size_t bytes) : memory(bytes) {}

  ShadowMemory memory;                 ///< Of threads and runtime calls.
  DeferredReads deferred;              ///< For shared memory.
  std::unique_ptr<AsyncShadow> async;  ///< Null until an asynchronous operation touches it.
};

/// A region's shadow, which is made when it is first asked for.
inline RegionShadow& shadow_of(const Region& region) {
  if (!region.shadow) region.shadow = std::make_unique<RegionShadow>(region.size);
  return static_cast<RegionShadow&>(*region.shadow);
}

}  // namespace warpschool::sim
