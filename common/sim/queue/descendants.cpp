/// @file
/// Walks the tree of work that kernels queue, and says what orders two of its nodes.
#include "sim/queue/descendants.hpp"

#include <algorithm>
#include <utility>

namespace warpschool::sim {

void Descendants::begin(const Work& root) {
  root_ = &root;
  nodes_.clear();
  running_ = streams_ = pending_ = 0;
  ++runs_;
}

size_t Descendants::add(Task child, Stream* stream) {
  if (nodes_.empty()) nodes_.emplace_back();
  Node& parent = nodes_[running_];
  WorkNumber position = 0;
  if (stream != nullptr) {
    if (!parent.order) parent.order = std::make_unique<WorkOrder>();
    position = parent.order->add(stream->number, std::move(stream->ends));
    stream->ends = {position};
  }

  // To the host and its streams, the whole tree is one piece of work.
  Work& work = child.work;
  work.stream = root_->stream;
  work.may_talk_to_host = root_->may_talk_to_host;
  work.number = root_->number;
  work.horizon = root_->horizon;
  work.follows = root_->follows;
  work.is_awaited = root_->is_awaited;
  work.source = Source::kernel;
  work.descendant = parent.children.emplace_back(nodes_.size());
  work.precedence_of_relative = [this](size_t earlier) { return precedence_of(earlier); };
  nodes_.push_back({.task = std::move(child), .parent = running_, .position = position, .is_pending = true});
  ++pending_;
  return nodes_.size() - 1;
}

Descendants::Task* Descendants::next() {
  if (nodes_.empty()) return nullptr;
  std::vector<size_t>& children = nodes_[running_].children;
  std::stable_partition(children.begin(), children.end(),
                        [&](size_t child) { return nodes_[child].position != 0; });
  while (nodes_[running_].started_children == nodes_[running_].children.size()) {
    if (running_ == 0) return nullptr;
    Node& node = nodes_[running_];
    stop_pending(node);
    node.has_ended = true;
    node.order.reset();
    running_ = node.parent;
  }
  Node& parent = nodes_[running_];
  running_ = parent.children[parent.started_children++];
  if (nodes_[running_].position == 0)
    stop_pending(parent);  // So a chain of tail launches can be of any length.
  streams_ = 0;
  ++runs_;
  return &nodes_[running_].task;
}

void Descendants::stop_pending(Node& node) {
  if (std::exchange(node.is_pending, false)) --pending_;
}

/// The nodes that have run and not ended are the running one's ancestors. So the first of those above the
/// earlier node is the common ancestor, and only what that one did can order the two.
Precedence Descendants::precedence_of(size_t earlier) const {
  const Node* earlier_child = nullptr;
  const Node* ancestor = &nodes_[earlier];
  while (ancestor->has_ended) earlier_child = std::exchange(ancestor, &nodes_[ancestor->parent]);
  if (ancestor->started_children == 0) return {};  // It is the running one itself.

  const size_t child = ancestor->children[ancestor->started_children - 1];
  const WorkNumber position = nodes_[child].position;
  if (position == 0) return {.is_whole = true};
  if (earlier_child == nullptr) return {.launch = child};
  return {.is_whole = ancestor->order->precedes(earlier_child->position, position)};
}

}  // namespace warpschool::sim
