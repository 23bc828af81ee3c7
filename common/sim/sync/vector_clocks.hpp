/// @file
/// What a thread has learnt, through fences and flags, about the progress of other threads.
#pragma once

#include <queue>
#include <unordered_map>
#include <vector>

#include "sim/device/lanes.hpp"

namespace warpschool::sim {

/// The race checker's clock. It ticks at every synchronisation, and whenever another block runs.
using Time = uint64_t;

/// Sets of facts of the form "these threads have done all that they did before this time".
///
/// A vector clock would do, but copying one with an entry for each of 40,000 blocks at each atomic would not.
/// So a set is a node that adds one fact to an older set or joins two. Making one costs nothing, and the
/// graph is searched only when two accesses really need ordering, and only back to the earlier one's time.
class VectorClocks {
 public:
  /// Names a set.
  using Set = uint32_t;
  /// The empty set.
  static constexpr Set nothing = 0;

  /// Says that some threads of a block have done all that they did before a time.
  struct Fact {
    uint64_t block = 0;          ///< Their block.
    Time before = 0;             ///< The time.
    int warp = -1;               ///< Their warp, or -1 for all of the block's.
    LaneMask lanes = all_lanes;  ///< Their lanes.
  };

  /// The set with one more fact.
  Set with(Set set, const Fact& fact);

  /// The union of two sets.
  Set join(Set one, Set other);

  /// Whether the set says that this thread has done what it did at this time.
  bool covers(Set set, uint64_t block, int thread, Time time);

  /// Forgets all sets.
  void clear();

 private:
  struct Node {
    Fact fact;
    Time newest = 0;  ///< The latest time of any fact in the set.
    std::array<Set, 2> parts{};
  };

  /// A search of one set, which goes on where it stopped when the same set is asked about again.
  struct Search {
    Set set = nothing;
    std::priority_queue<std::pair<Time, Set>> frontier;
    std::unordered_multimap<uint64_t, Fact> facts;  ///< Those found so far, by block.
  };

  Search& search_of(Set set);

  std::vector<Node> nodes_{1};
  std::array<Search, 2> searches_;  ///< The most recent first. A thread asks its own set and its block's.
};

}  // namespace warpschool::sim
