/// @file
/// Vector clocks that are cheap to make and to join.
#pragma once

#include <optional>
#include <queue>
#include <unordered_map>
#include <vector>

#include "sim/device/agents.hpp"
#include "sim/device/lanes.hpp"

namespace warpschool::sim {

/// The race detector's clock. It ticks at every synchronisation, and whenever another block runs.
using Time = uint64_t;

/// Something that a thread has done, or an access by an asynchronous operation that it has issued.
struct Operation {
  uint64_t block = 0;           ///< The thread's.
  int thread = 0;               ///< Within that.
  Time time = 0;                ///< When it was done, or issued.
  Agent agent = Agent::thread;  ///< Who makes the access.
  bool writes = false;          ///< For an asynchronous one: whether the access is to its destination.
  uint64_t destination = 0;     ///< For a write that completes on an mbarrier: the block that it writes to.
  bool needs_scope = false;     ///< Whether to ignore what has come through VectorClocks::out_of_scope().
};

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

  /// Says that some threads of a block have done all that they did before a time, or that the asynchronous
  /// operations which they issued before it have completed.
  struct Epoch {
    uint64_t block = 0;           ///< Their block.
    Time before = 0;              ///< The time.
    int16_t warp = -1;            ///< Their warp, or -1 for all of the block's.
    Agent agent = Agent::thread;  ///< Whose accesses it speaks of.
    LaneMask lanes = all_lanes;   ///< Their lanes. For completed(), the low bits of the destination.
    Time since = 0;  ///< When their kernel began. Those before it had blocks of the same numbers.

    /// The epoch of some lanes of a warp.
    static Epoch of(uint64_t block, Time before, int warp, LaneMask lanes, Agent agent = Agent::thread) {
      return {block, before, static_cast<int16_t>(warp), agent, lanes};
    }

    /// The epoch of just one operation, which has completed on an mbarrier of the block `destination`.
    static Epoch completed(uint64_t block, Time issued, Agent agent, uint64_t destination) {
      return of(block, issued + 1, -1, static_cast<uint32_t>(destination), agent);
    }

    /// Whether it says that the operation is over.
    [[nodiscard]] bool covers(const Operation& operation) const {
      if (operation.block != block || operation.time >= before || operation.agent != agent) return false;
      if (operation.time < since) return false;
      const int its_warp = operation.thread / warp_size;
      if (agent == Agent::wgmma) return its_warp / warpgroup_warps == warp / warpgroup_warps;
      if (completes_on_mbarrier(agent)) {
        return operation.time + 1 == before &&
               (!operation.writes || static_cast<uint32_t>(operation.destination) == lanes);
      }
      return warp < 0 || (warp == its_warp && has_lane(lanes, operation.thread % warp_size));
    }
  };

  /// Says that the epochs from now on are those of work that begins at this time.
  void begin_work(Time now) { work_began_ = now; }

  /// The clock with one more epoch, of the running work.
  Clock with(Clock clock, Epoch epoch);

  /// The union of two clocks.
  Clock join(Clock one, Clock other);

  /// The same clock, as it reaches another block through an mbarrier whose scope is only a block.
  Clock out_of_scope(Clock clock);

  /// Whether the clock says that this thread has done what it did at this time.
  bool covers(Clock clock, uint64_t block, int thread, Time time) {
    return nodes_[clock].newest > time && find(clock, {block, thread, time});
  }

  /// An epoch of the clock that covers the operation, if it has any.
  std::optional<Epoch> find(Clock clock, const Operation& operation);

  /// How many clocks there are.
  [[nodiscard]] size_t size() const { return nodes_.size(); }

  /// Forgets all clocks.
  void clear();

 private:
  struct Node {
    Epoch epoch;
    Time newest = 0;  ///< The latest time of any epoch in the clock.
    std::array<Clock, 2> parts{};
    bool is_out_of_scope = false;
  };

  /// A search of one clock, which goes on where it stopped when the same clock is asked about again.
  struct Search {
    Clock clock = empty;
    bool needs_scope = false;
    std::priority_queue<std::pair<Time, Clock>> frontier;
    std::unordered_multimap<uint64_t, Epoch> epochs;  ///< Those found so far, by block.
    Epoch last_answer;  ///< Neighbouring cells mostly ask about the same threads.
  };

  Search& search_of(Clock clock, bool needs_scope);

  Time work_began_ = 0;
  std::vector<Node> nodes_{1};
  std::array<Search, 8> searches_;  ///< The most recent first. One check asks several clocks.
};

}  // namespace warpschool::sim
