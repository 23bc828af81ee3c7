/// @file
/// Happens-before between whole pieces of work, and between them and the host.
///
/// One piece comes before another if edges lead from it to the other, or if the host had waited for it when
/// it queued the other. When either of them happened to run counts for nothing.
#pragma once

#include <deque>
#include <vector>

#include "sim/device/events.hpp"
#include "sim/sync/stream_clock.hpp"

namespace warpschool::sim {

/// The graph of all work that has been queued.
class WorkOrder {
 public:
  /// Adds a piece of work, and returns its number.
  /// @param stream The stream that it is in.
  /// @param edges  What must finish before it starts, with the work before it in its stream.
  WorkNumber add(size_t stream, std::vector<WorkNumber> edges);

  /// The number of the latest work, or 0.
  [[nodiscard]] WorkNumber last() const { return first_ + nodes_.size() - 1; }

  /// Whether one piece of work must finish before another, which is unfinished, can start.
  [[nodiscard]] bool precedes(WorkNumber earlier, WorkNumber later) const;

  /// All work with a lower number than this precedes the given work, which is unfinished.
  [[nodiscard]] WorkNumber horizon(WorkNumber work) const { return node(work).horizon; }

  /// The edges that lead to unfinished work.
  [[nodiscard]] const std::vector<WorkNumber>& edges(WorkNumber work) const { return node(work).edges; }

  /// Whether the host has waited for this work. True for 0, which stands for none.
  [[nodiscard]] bool is_waited_for(WorkNumber work) const {
    return work < first_unwaited_ || node(work).waited_at != never;
  }

  /// Whether the host has waited for all work.
  [[nodiscard]] bool is_idle() const { return first_unwaited_ > last(); }

  /// What the host has yet to wait for among these pieces and all that leads to them, in ascending order.
  [[nodiscard]] std::vector<WorkNumber> unwaited(std::vector<WorkNumber> targets) const;

  /// All that the host has yet to wait for, in ascending order.
  [[nodiscard]] std::vector<WorkNumber> unwaited() const;

  /// Says that the host has now waited for this work. Its edges' sources must have been marked before.
  void mark_waited_for(WorkNumber work);

  /// Drops the oldest work that the host has waited for. No work may be unfinished.
  void forget_waited_for();

 private:
  static constexpr WorkNumber never = UINT64_MAX;

  struct Node {
    size_t stream = 0;
    std::vector<WorkNumber> edges;
    StreamClock clock;  ///< What the edges lead from, and itself. The host's waits are not in it.
    WorkNumber horizon = 0;
    WorkNumber waited_at = never;  ///< The first work to be queued after the host had waited for it.
  };

  [[nodiscard]] const Node& node(WorkNumber work) const { return nodes_[work - first_]; }

  std::deque<Node> nodes_;
  WorkNumber first_ = 1;  ///< The number of nodes_[0].
  WorkNumber first_unwaited_ = 1;
};

}  // namespace warpschool::sim
