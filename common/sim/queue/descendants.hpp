/// @file
/// The work that kernels queue: a tree, whose root is a launch of the host's.
///
/// CUDA does not promise that a child runs beside its parent, so here a grid ends before its children start.
/// They run depth first, in the order of their launches, and tail launches last. As between the host's
/// streams, verdicts rest only on what orders them: the parent's streams and events.
#pragma once

#include <deque>

#include "sim/queue/operations.hpp"
#include "sim/sync/work_order.hpp"

namespace warpschool::sim {

/// The descendants of the work that the device is running.
class Descendants {
 public:
  /// One of them.
  struct Task {
    Work work;            ///< What it is.
    Operation operation;  ///< What it does.
  };

  /// One of the running grid's streams, or one of its events.
  struct Stream {
    size_t number = 0;  ///< Among the streams of that grid. An event has none.
    std::vector<WorkNumber>
        ends;  ///< The children that further work in the stream, or after the event, follows.
  };

  /// Starts anew for some work of the host's, which must stay alive while its descendants run.
  void begin(const Work& root);

  /// A new stream of the running grid.
  Stream new_stream() { return {streams_++}; }

  /// Queues a child of the running grid, and returns its Work::descendant.
  /// @param child  The launch, copy or fill.
  /// @param stream Null for a tail launch, which follows the grid and all else that it queues.
  size_t add(Task child, Stream* stream);

  /// What runs next, once the running work has ended; or null. It stays alive until begin().
  Task* next();

  /// How many have been queued and are not complete. A grid is complete only when its children are.
  [[nodiscard]] size_t pending() const { return pending_; }

  /// Differs for each piece of work that has run in this process.
  [[nodiscard]] uint64_t runs() const { return runs_; }

 private:
  struct Node {
    Task task;
    size_t parent = 0;
    WorkNumber position = 0;  ///< In the parent's `order`; 0 for a tail launch.
    std::vector<size_t> children;
    std::unique_ptr<WorkOrder> order;  ///< Among those that are not tail launches.
    size_t started_children = 0;
    bool is_pending = false;
    bool has_ended = false;  ///< With all its descendants.
  };

  void stop_pending(Node& node);
  [[nodiscard]] Precedence precedence_of(size_t earlier) const;

  const Work* root_ = nullptr;
  std::deque<Node> nodes_;  ///< By Work::descendant. Empty until the root queues something.
  size_t running_ = 0;
  size_t streams_ = 0;
  size_t pending_ = 0;
  uint64_t runs_ = 0;
};

}  // namespace warpschool::sim
