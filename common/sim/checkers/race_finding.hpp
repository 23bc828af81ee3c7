/// @file
/// Puts a data race into words.
#pragma once

#include "sim/checkers/access_record.hpp"
#include "sim/checkers/checker.hpp"
#include "sim/sync/happens_before.hpp"

namespace warpschool::sim {

/// One of the two accesses of a race.
struct RacingAccess {
  AccessRecord record;  ///< The access.
  const Work* work;     ///< The launch or copy that made it.
  uint64_t block;       ///< Its block in that launch.
};

/// What is missing between two accesses.
enum class RaceCause {
  unordered,   ///< Any synchronisation.
  no_acquire,  ///< The earlier side has fenced and set a flag. The later has polled it, but not fenced.
  harmless_no_acquire,  ///< The same, in one of the forms that current GPUs get right. It is only a warning.
  narrow_scope,  ///< An mbarrier orders the two blocks, but its arrival or its wait has only a block's scope.
  harmless_narrow_scope,  ///< The same in shared memory, where libcu++'s own barrier does so. Only a warning.
  read_only_cache,        ///< Nothing can help: the later one reads through a cache that misses the kernel's
                          ///< stores.
};

/// Whether it draws only a warning.
inline bool is_harmless(RaceCause cause) {
  return cause == RaceCause::harmless_no_acquire || cause == RaceCause::harmless_narrow_scope;
}

/// Two accesses to one place, the later of them by the running work.
struct RaceDetails {
  const Label& memory;   ///< What they touch.
  uint64_t offset;       ///< Where in it.
  size_t width;          ///< In bytes; 0 for a copy.
  RacingAccess earlier;  ///< The one that came first in this run.
  RacingAccess later;    ///< The other.
  RaceCause cause;       ///< What is missing.
  LineId block_fence;    ///< A fence for its own block only, if that was the earlier block's last after the
                         ///< access.
  bool is_mbarrier;      ///< Whether the later one uses the bytes as an mbarrier.
};

/// Advice on what would order two pieces of work. The later one is running.
const char* how_to_order(const Work& earlier, const Work& later);

/// A checker that can report a race.
class RaceReporter : public Checker {
 public:
  using Checker::Checker;

 protected:
  /// Hands in the finding, or the warning.
  void report_race(const RaceDetails& race);
};

}  // namespace warpschool::sim
