/// @file
/// Sorts a graph's nodes, compares two graphs' shapes, and queues a launch's nodes.
#include "sim/host/executable_graph.hpp"

#include <algorithm>

#include "sim/host/capture.hpp"
#include "sim/host/transfer.hpp"

namespace warpschool::sim {
namespace {

using ExecutableNodes = std::vector<ExecutableNode>;

cudaGraphExecUpdateResultInfo compare_shapes(const ExecutableNodes& old, const ExecutableNodes& fresh) {
  if (old.size() != fresh.size()) return {cudaGraphExecUpdateErrorTopologyChanged};
  for (size_t i = 0; i < old.size(); ++i) {
    if (old[i].dependencies != fresh[i].dependencies)
      return {cudaGraphExecUpdateErrorTopologyChanged, fresh[i].original};
    if (old[i].content.type != fresh[i].content.type)
      return {cudaGraphExecUpdateErrorNodeTypeChanged, fresh[i].original};
    const cudaGraphExecUpdateResultInfo inner = compare_shapes(old[i].child, fresh[i].child);
    if (inner.result != cudaGraphExecUpdateSuccess) return inner;
  }
  return {cudaGraphExecUpdateSuccess};
}

void take_content(ExecutableNodes& old, ExecutableNodes& fresh) {
  for (size_t i = 0; i < old.size(); ++i) {
    old[i].content = std::move(fresh[i].content);
    take_content(old[i].child, fresh[i].child);
  }
}

ExecutableNode* find_node(ExecutableNodes& nodes, cudaGraphNode_t original) {
  for (ExecutableNode& node : nodes) {
    if (node.original == original) return &node;
    if (ExecutableNode* inner = find_node(node.child, original)) return inner;
  }
  return nullptr;
}

[[noreturn]] void refuse_node(const NodeContent& node, const char* fault) {
  throw Failure{cudaErrorInvalidValue, fmt::format("the node from {} {}", line_name(node.work.line), fault)};
}

/// Checks that all that the nodes name still exists, so that a launch never stops half way.
void check_nodes(const ExecutableNodes& nodes, bool frees_on_launch) {
  std::set<const GraphAllocation*> allocated;
  for (const ExecutableNode& node : nodes) {
    const NodeContent& content = node.content;
    if (!node.is_enabled) continue;
    check_nodes(node.child, frees_on_launch);
    if (content.event != nullptr && !runtime().events.all().contains(content.event))
      refuse_node(content, "uses an event that has been destroyed");
    for (const uint64_t address : content.buffers) {
      if (runtime().device.memory.find(address) == nullptr)
        refuse_node(content, "uses memory that has been freed");
    }
    if (content.type == cudaGraphNodeTypeMemAlloc) {
      if (content.memory->is_allocated() && !frees_on_launch)
        refuse_node(content, "allocates memory that has not been freed since the last launch");
      allocated.insert(content.memory.get());
    } else if (content.memory && !content.memory->is_allocated() &&
               !allocated.contains(content.memory.get())) {
      refuse_node(content, "frees memory that is not allocated");
    }
  }
}

/// Queues the nodes of one launch.
///
/// The queue orders all work of a stream, so each chain of nodes goes into a branch of the launch's stream:
/// a node continues the branch that one of its dependencies ends, or else starts another.
class GraphLaunch {
 public:
  explicit GraphLaunch(size_t stream) : stream_(stream) {}

  /// Queues nodes after some work, and returns the work that they end with.
  std::vector<WorkNumber> enqueue(const ExecutableNodes& nodes, const std::vector<WorkNumber>& start) {
    std::vector<WorkNumber> ends;
    std::set<WorkNumber> leaves(start.begin(), start.end());
    for (const ExecutableNode& node : nodes) {
      std::vector<WorkNumber> edges = node.dependencies.empty() ? start : std::vector<WorkNumber>();
      for (const size_t dependency : node.dependencies) edges.push_back(ends[dependency]);
      for (const WorkNumber edge : edges) leaves.erase(edge);
      leaves.insert(ends.emplace_back(enqueue(node, std::move(edges))));
    }
    return {leaves.begin(), leaves.end()};
  }

  /// The copies that the call must wait for, since they use pageable memory.
  [[nodiscard]] const std::vector<WorkNumber>& blocking_copies() const { return blocking_copies_; }

 private:
  /// As in a stream, a copy to pageable memory blocks the call, and one from it takes its bytes at once. But
  /// those may yet come from an earlier copy, and then this one blocks too; or from a host function, which
  /// the call must not wait for.
  bool blocks(Copy& copy) const {
    const auto is_pageable = [](Rows rows) {
      return runtime().device.memory.find(rows.address()) == nullptr;
    };
    if (is_pageable(copy.to)) return true;
    if (!is_pageable(copy.from) || has_host_function_) return false;
    if (blocking_copies_.empty()) stage_source(copy);
    return !copy.staged;
  }

  WorkNumber enqueue(const ExecutableNode& node, std::vector<WorkNumber> edges) {
    const NodeContent& content = node.content;
    if (content.type == cudaGraphNodeTypeGraph) edges = enqueue(node.child, edges);
    if (content.type == cudaGraphNodeTypeWaitEvent)
      return add(content.work, EventWait{runtime().events[content.event].record}, edges);
    if (content.type == cudaGraphNodeTypeEventRecord) {
      Event& event = runtime().events[content.event];
      return event.record = add(content.work, event.new_record(), edges);
    }
    if (content.operations.empty() || !node.is_enabled) return add(content.work, NoOperation{}, edges);
    if (content.memory) content.memory->set_allocated(content.type == cudaGraphNodeTypeMemAlloc);
    for (const Operation& operation : content.operations) edges = {add(content.work, operation, edges)};
    return edges.front();
  }

  WorkNumber add(Work work, Operation operation, const std::vector<WorkNumber>& edges) {
    WorkQueue& queue = runtime().queue;
    const auto continued =
        std::ranges::find_if(edges, [&](WorkNumber edge) { return branch_ends_.contains(edge); });
    work.stream = continued != edges.end() ? branch_ends_.extract(*continued).mapped()
                                           : queue.streams().branch(stream_, branches_++);
    work.source = Source::graph;
    has_host_function_ |= std::holds_alternative<HostFunction>(operation);
    auto* copy = std::get_if<Copy>(&operation);
    const bool is_blocking = copy != nullptr && blocks(*copy);
    const WorkNumber number = queue.enqueue(work, std::move(operation), edges);
    if (is_blocking) blocking_copies_.push_back(number);
    branch_ends_[number] = work.stream;
    return number;
  }

  size_t stream_;
  size_t branches_ = 0;
  bool has_host_function_ = false;  ///< Among the nodes so far.
  std::vector<WorkNumber> blocking_copies_;
  std::map<WorkNumber, size_t> branch_ends_;  ///< The stream of each branch, by its latest work.
};

}  // namespace

ExecutableNode& ExecutableGraph::node_from(cudaGraphNode_t node) {
  graph_nodes()[node];
  ExecutableNode* found = find_node(nodes, node);
  require(found != nullptr, "the node was not in the graph from which the executable graph was made");
  return *found;
}

Handles<cudaGraphExec_t, ExecutableGraph>& executable_graphs() {
  static auto& all =
      *new Handles<cudaGraphExec_t, ExecutableGraph>("executable graph", cudaErrorInvalidValue);
  return all;
}

std::vector<ExecutableNode> instantiate(cudaGraph_t graph) {
  const NodeList& all = graphs()[graph].nodes;
  NodeList sorted;
  std::map<cudaGraphNode_t, NodeList> dependents;
  for (cudaGraphNode_t node : all) {
    if (graph_nodes()[node].dependencies.empty()) sorted.push_back(node);
    for (cudaGraphNode_t dependency : graph_nodes()[node].dependencies)
      dependents[dependency].push_back(node);
  }

  // Kahn's algorithm: a node is ready once all its dependencies have their indices.
  ExecutableNodes nodes;
  std::map<cudaGraphNode_t, std::vector<size_t>> indices;
  for (size_t i = 0; i < sorted.size(); ++i) {
    const NodeContent& content = graph_nodes()[sorted[i]].content;
    nodes.push_back({sorted[i], content, indices[sorted[i]]});
    if (content.child != nullptr) nodes.back().child = instantiate(content.child);
    for (cudaGraphNode_t next : dependents[sorted[i]]) {
      indices[next].push_back(i);
      if (indices[next].size() == graph_nodes()[next].dependencies.size()) sorted.push_back(next);
    }
  }
  require(nodes.size() == all.size(), "the graph's dependencies form a cycle");
  return nodes;
}

cudaGraphExecUpdateResultInfo update_nodes(std::vector<ExecutableNode>& nodes, cudaGraph_t graph) {
  ExecutableNodes fresh = instantiate(graph);
  const cudaGraphExecUpdateResultInfo info = compare_shapes(nodes, fresh);
  if (info.result == cudaGraphExecUpdateSuccess) take_content(nodes, fresh);
  return info;
}

void launch_graph(ExecutableGraph& graph, const Work& work) {
  check_not_capturing(work.stream, "a graph cannot be launched into a stream that is being captured");
  check_nodes(graph.nodes, (graph.flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0);
  WorkQueue& queue = runtime().queue;
  WorkNumber start = queue.enqueue(work, NoOperation{}, {graph.last_launch});
  for (const ExecutableNode& node : graph.nodes) {
    const std::shared_ptr<GraphAllocation>& memory = node.content.memory;
    if (node.content.type != cudaGraphNodeTypeMemAlloc || !memory->is_allocated()) continue;
    memory->set_allocated(false);
    start = queue.enqueue(work, Free{memory->address(), memory});
  }
  GraphLaunch launch(work.stream);
  graph.last_launch = queue.enqueue(work, NoOperation{}, launch.enqueue(graph.nodes, {start}));
  queue.wait_for(launch.blocking_copies());
}

}  // namespace warpschool::sim
