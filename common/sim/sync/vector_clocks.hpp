/// @file
/// Vector clocks that are cheap to make and to join.
#pragma once

#include <queue>
#include <unordered_map>
#include <vector>

#include "sim/device/lanes.hpp"

namespace warpschool::sim {

/// The race detector's clock. It ticks at every synchronisation, and whenever another block runs.
using Time = uint64_t;

/// Holds vector clocks. Each is a set of epochs, which say how far some threads have come.
///
/// Copying an array with an entry for each of 40,000 blocks at each atomic would be too slow. So a clock is a
/// node that adds one epoch to an older clock or joins two. Making one takes constant time, and the graph is
/// searched only when two accesses really need ordering, and only back to the earlier one's time.
class VectorClocks {
 public:
  /// Names a clock.
  using Clock = uint32_t;
  /// The clock with no epoch.
  static constexpr Clock empty = 0;

  /// Says that some threads of a block have done all that they did before a time.
  struct Epoch {
    uint64_t block = 0;          ///< Their block.
    Time before = 0;             ///< The time.
    int warp = -1;               ///< Their warp, or -1 for all of the block's.
    LaneMask lanes = all_lanes;  ///< Their lanes.
  };

  /// The clock with one more epoch.
  Clock with(Clock clock, const Epoch& epoch);

  /// The union of two clocks.
  Clock join(Clock one, Clock other);

  /// Whether the clock says that this thread has done what it did at this time.
  bool covers(Clock clock, uint64_t block, int thread, Time time);

  /// Forgets all clocks.
  void clear();

 private:
  struct Node {
    Epoch epoch;
    Time newest = 0;  ///< The latest time of any epoch in the clock.
    std::array<Clock, 2> parts{};
  };

  /// A search of one clock, which goes on where it stopped when the same clock is asked about again.
  struct Search {
    Clock clock = empty;
    std::priority_queue<std::pair<Time, Clock>> frontier;
    std::unordered_multimap<uint64_t, Epoch> epochs;  ///< Those found so far, by block.
  };

  Search& search_of(Clock clock);

  std::vector<Node> nodes_{1};
  std::array<Search, 8> searches_;  ///< The most recent first. One check asks several clocks.
};

}  // namespace warpschool::sim
