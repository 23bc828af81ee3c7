/// @file
/// The work that has run since the device was last idle, and when each piece began.
#pragma once

#include <algorithm>
#include <deque>
#include <vector>

#include "sim/device/events.hpp"
#include "sim/sync/vector_clocks.hpp"

namespace warpschool::sim {

/// Keeps a copy of each piece of work, so that a race can still name one that has ended.
class WorkHistory {
 public:
  /// Adds work that begins now, and returns the time before which every access precedes it.
  Time begin(const Work& work, Time now) {
    works_.push_back(work);
    if (starts_.empty() || starts_.back().work < work.number) starts_.push_back({work.number, now});
    const auto first_unordered = std::ranges::lower_bound(
        starts_, work.primary != 0 ? std::min(work.primary, work.horizon) : work.horizon, {}, &Start::work);
    return first_unordered != starts_.end() ? first_unordered->time : now;
  }

  /// The work that began last. The reference is good until clear().
  [[nodiscard]] const Work& running() const { return works_.back(); }

  /// Forgets everything.
  void clear() {
    works_.clear();
    starts_.clear();
  }

 private:
  struct Start {
    WorkNumber work;
    Time time;
  };

  std::deque<Work> works_;
  /// Only of work with a higher number than all that ran before it, so both members ascend.
  std::vector<Start> starts_;
};

}  // namespace warpschool::sim
