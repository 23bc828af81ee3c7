/// @file
/// Builds and searches the graph of work.
#include "sim/sync/work_order.hpp"

#include <algorithm>
#include <set>

namespace warpschool::sim {

WorkNumber WorkOrder::add(size_t stream, std::vector<WorkNumber> edges) {
  std::erase_if(edges, [&](WorkNumber source) { return is_waited_for(source); });
  Node& added =
      nodes_.emplace_back(Node{.stream = stream, .edges = std::move(edges), .horizon = first_unwaited_});
  const WorkNumber number = last();
  for (const WorkNumber source : added.edges) {
    added.clock.join(node(source).clock);
    added.horizon = std::max(added.horizon, node(source).horizon);
  }
  added.clock.raise(stream, number);
  while (precedes(added.horizon, number)) ++added.horizon;
  return number;
}

bool WorkOrder::precedes(WorkNumber earlier, WorkNumber later) const {
  if (earlier >= later) return false;
  if (earlier < first_ || earlier < node(later).horizon) return true;
  return node(earlier).waited_at <= later || earlier <= node(later).clock[node(earlier).stream];
}

std::vector<WorkNumber> WorkOrder::unwaited(std::vector<WorkNumber> targets) const {
  std::set<WorkNumber> found;
  while (!targets.empty()) {
    const WorkNumber work = targets.back();
    targets.pop_back();
    if (is_waited_for(work) || !found.insert(work).second) continue;
    targets.insert(targets.end(), edges(work).begin(), edges(work).end());
  }
  return {found.begin(), found.end()};
}

std::vector<WorkNumber> WorkOrder::unwaited() const {
  std::vector<WorkNumber> found;
  for (WorkNumber work = first_unwaited_; work <= last(); ++work) {
    if (!is_waited_for(work)) found.push_back(work);
  }
  return found;
}

void WorkOrder::mark_waited_for(WorkNumber work) {
  nodes_[work - first_].waited_at = last() + 1;
  while (!is_idle() && is_waited_for(first_unwaited_)) ++first_unwaited_;
}

void WorkOrder::forget_waited_for() {
  for (; first_ < first_unwaited_; ++first_) nodes_.pop_front();
}

}  // namespace warpschool::sim
