/// @file
/// Builds and searches sets of facts.
#include "sim/sync/vector_clocks.hpp"

#include <algorithm>

namespace warpschool::sim {

VectorClocks::Set VectorClocks::with(Set set, const Fact& fact) {
  nodes_.push_back({fact, std::max(fact.before, nodes_[set].newest), {set, nothing}});
  return nodes_.size() - 1;
}

VectorClocks::Set VectorClocks::join(Set one, Set other) {
  const auto plainly_holds = [&](Set whole, Set part) {
    return part == nothing || part == whole || nodes_[whole].parts[0] == part ||
           nodes_[whole].parts[1] == part;
  };
  if (plainly_holds(one, other)) return one;
  if (plainly_holds(other, one)) return other;
  nodes_.push_back({{}, std::max(nodes_[one].newest, nodes_[other].newest), {one, other}});
  return nodes_.size() - 1;
}

VectorClocks::Search& VectorClocks::search_of(Set set) {
  if (searches_[0].set != set) std::swap(searches_[0], searches_[1]);
  if (searches_[0].set != set) {
    searches_[0] = {set};
    searches_[0].frontier.emplace(nodes_[set].newest, set);
  }
  return searches_[0];
}

bool VectorClocks::covers(Set set, uint64_t block, int thread, Time time) {
  if (nodes_[set].newest <= time) return false;
  const auto is_answer = [&](const Fact& fact) {
    return fact.block == block && time < fact.before &&
           (fact.warp < 0 || (fact.warp == thread / warp_size && has_lane(fact.lanes, thread % warp_size)));
  };
  Search& search = search_of(set);
  const auto [first, last] = search.facts.equal_range(block);
  if (std::any_of(first, last, [&](const auto& entry) { return is_answer(entry.second); })) return true;

  // A part is neither newer than its whole nor made after it, so all copies of a node surface together.
  while (!search.frontier.empty() && search.frontier.top().first > time) {
    const auto top = search.frontier.top();
    while (!search.frontier.empty() && search.frontier.top() == top) search.frontier.pop();
    const Node& node = nodes_[top.second];
    for (const Set part : node.parts) {
      if (part != nothing) search.frontier.emplace(nodes_[part].newest, part);
    }
    if (node.fact.before != 0) search.facts.emplace(node.fact.block, node.fact);
    if (is_answer(node.fact)) return true;
  }
  return false;
}

void VectorClocks::clear() {
  nodes_.resize(1);
  searches_ = {};
}

}  // namespace warpschool::sim
