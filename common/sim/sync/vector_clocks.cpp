/// @file
/// Builds and searches vector clocks.
#include "sim/sync/vector_clocks.hpp"

#include <algorithm>

namespace warpschool::sim {

VectorClocks::Clock VectorClocks::with(Clock clock, Epoch epoch) {
  epoch.since = work_began_;
  nodes_.push_back({epoch, std::max(epoch.before, nodes_[clock].newest), {clock, empty}});
  return nodes_.size() - 1;
}

VectorClocks::Clock VectorClocks::join(Clock one, Clock other) {
  const auto plainly_holds = [&](Clock whole, Clock part) {
    const Node& node = nodes_[whole];
    return part == empty || part == whole ||
           (!node.is_out_of_scope && (node.parts[0] == part || node.parts[1] == part));
  };
  if (plainly_holds(one, other)) return one;
  if (plainly_holds(other, one)) return other;
  nodes_.push_back({{}, std::max(nodes_[one].newest, nodes_[other].newest), {one, other}});
  return nodes_.size() - 1;
}

VectorClocks::Clock VectorClocks::out_of_scope(Clock clock) {
  if (clock == empty) return empty;
  nodes_.push_back({{}, nodes_[clock].newest, {clock, empty}, true});
  return nodes_.size() - 1;
}

VectorClocks::Search& VectorClocks::search_of(Clock clock, bool needs_scope) {
  const auto is_wanted = [&](const Search& one) {
    return one.clock == clock && one.needs_scope == needs_scope;
  };
  auto* const found = std::find_if(searches_.begin(), searches_.end() - 1, is_wanted);
  std::rotate(searches_.begin(), found, found + 1);
  if (!is_wanted(searches_[0])) {
    searches_[0] = {clock, needs_scope};
    searches_[0].frontier.emplace(nodes_[clock].newest, clock);
  }
  return searches_[0];
}

std::optional<VectorClocks::Epoch> VectorClocks::find(Clock clock, const Operation& operation) {
  const Time time = operation.time;
  if (nodes_[clock].newest <= time) return std::nullopt;
  Search& search = search_of(clock, operation.needs_scope);
  if (search.last_answer.covers(operation)) return search.last_answer;
  for (auto [entry, last] = search.epochs.equal_range(operation.block); entry != last; ++entry) {
    if (entry->second.covers(operation)) return search.last_answer = entry->second;
  }

  // A part is neither newer than its whole nor made after it, so all copies of a node surface together.
  while (!search.frontier.empty() && search.frontier.top().first > time) {
    const auto top = search.frontier.top();
    while (!search.frontier.empty() && search.frontier.top() == top) search.frontier.pop();
    const Node& node = nodes_[top.second];
    if (node.is_out_of_scope && operation.needs_scope) continue;
    for (const Clock part : node.parts) {
      if (part != empty) search.frontier.emplace(nodes_[part].newest, part);
    }
    if (node.epoch.before != 0) search.epochs.emplace(node.epoch.block, node.epoch);
    if (node.epoch.covers(operation)) return search.last_answer = node.epoch;
  }
  return std::nullopt;
}

void VectorClocks::clear() {
  nodes_.resize(1);
  searches_ = {};
}

}  // namespace warpschool::sim
