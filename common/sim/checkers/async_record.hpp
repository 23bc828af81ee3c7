/// @file
/// What the race detector remembers of an access by an asynchronous operation.
#pragma once

#include "sim/checkers/access_record.hpp"

namespace warpschool::sim {

/// As AccessRecord, but with an Agent and an Action in place of a strength. Its time is that of the issue.
struct AsyncRecord {
  /// The lowest record of a time.
  static constexpr uint64_t first_at(Time time) { return time << time_shift; }

  /// The record of an access.
  static AsyncRecord of(Time time, int thread, LineId line, Agent agent, Action action) {
    return {first_at(time) | uint64_t{line} << line_shift | static_cast<uint64_t>(agent) << agent_shift |
            static_cast<uint64_t>(action) << action_shift | thread};
  }

  /// When.
  [[nodiscard]] Time time() const { return bits >> time_shift; }
  /// Who issued it.
  [[nodiscard]] int thread() const { return static_cast<int>(bits & AccessRecord::thread_mask); }
  /// What it does.
  [[nodiscard]] Action action() const { return static_cast<Action>(bits >> action_shift & 3); }
  /// What does it.
  [[nodiscard]] Agent agent() const { return static_cast<Agent>(bits >> agent_shift & 7); }
  /// Where it was issued.
  [[nodiscard]] LineId line() const { return (bits >> line_shift) % (1 << line_id_bits); }
  /// Whether both have one agent and action, and are of one thread; or for a `wgmma`, of one warpgroup.
  [[nodiscard]] bool is_like(AsyncRecord other) const {
    constexpr uint64_t warpgroup_threads = 128;
    return (bits ^ other.bits) % (1 << line_shift) < (agent() == Agent::wgmma ? warpgroup_threads : 1);
  }

  uint64_t bits;  ///< All of those.

 private:
  static constexpr int action_shift = AccessRecord::thread_bits;
  static constexpr int agent_shift = action_shift + 2;
  static constexpr int line_shift = agent_shift + 3;
  static constexpr int time_shift = line_shift + line_id_bits;
};

}  // namespace warpschool::sim
