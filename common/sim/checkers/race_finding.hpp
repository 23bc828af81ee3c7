/// @file
/// Puts a data race into words.
#pragma once

#include "sim/checkers/checker.hpp"
#include "sim/checkers/shadow_memory.hpp"

namespace warpschool::sim {

/// One of the two accesses of a race.
struct RacingAccess {
  AccessRecord stamp;  ///< The access.
  const Work* work;    ///< The launch or copy that made it.
  uint64_t block;      ///< Its block in that launch.
};

/// A checker that can report a race.
class RaceReporter : public Checker {
 public:
  using Checker::Checker;

 protected:
  /// Hands in the finding for two accesses to one place, the second of them by the running work.
  void report_race(const Label& memory, uint64_t offset, size_t width, const RacingAccess& earlier,
                   const RacingAccess& later);
};

}  // namespace warpschool::sim
