/// @file
/// Builds, copies and destroys graphs.
#include "sim/host/graph.hpp"

#include <algorithm>
#include <span>

namespace warpschool::sim {
namespace {

void note_buffer(NodeContent& content, Rows rows) {
  if (runtime().device.memory.find(rows.address()) != nullptr) content.buffers.push_back(rows.address());
}

void adopt_child(NodeContent& content) {
  if (content.type != cudaGraphNodeTypeGraph) return;
  require_no_memory_nodes(content.child, "be a child graph");
  content.child = clone_graph(content.child);
  graphs()[content.child].is_child = true;
}

/// Memory that its own graph frees is gone when that graph ends, and no graph can free memory twice.
void check_free(cudaGraph_t graph, GraphAllocation& memory) {
  require(!memory.is_freed_by_its_graph, "the graph that allocates this memory frees it already");
  for (cudaGraphNode_t node : graphs()[graph].nodes) {
    const NodeContent& other = graph_nodes()[node].content;
    if (other.memory.get() != &memory) continue;
    require(other.type == cudaGraphNodeTypeMemAlloc, "this graph frees the memory already");
    memory.is_freed_by_its_graph = true;
  }
}

}  // namespace

Handles<cudaGraph_t, Graph>& graphs() {
  static auto& all = *new Handles<cudaGraph_t, Graph>("graph", cudaErrorInvalidValue);
  return all;
}

HandleLeaks& graph_leaks() {
  static auto& leaks = *new HandleLeaks("graph", "cudaGraphDestroy");
  return leaks;
}

Handles<cudaGraphNode_t, GraphNode>& graph_nodes() {
  static auto& all = *new Handles<cudaGraphNode_t, GraphNode>("node", cudaErrorInvalidValue);
  return all;
}

NodeContent node_for(Work work, std::vector<Operation> operations) {
  require(!operations.empty(), "the node would have nothing to do");
  NodeContent content{cudaGraphNodeTypeKernel, std::move(work), std::move(operations)};
  const Operation& first = content.operations.front();
  if (const auto* copy = std::get_if<Copy>(&first)) {
    content.type = cudaGraphNodeTypeMemcpy;
    note_buffer(content, copy->to);
    note_buffer(content, copy->from);
  } else if (const auto* fill = std::get_if<Fill>(&first)) {
    content.type = cudaGraphNodeTypeMemset;
    note_buffer(content, fill->to);
  } else if (const auto* allocation = std::get_if<Allocation>(&first)) {
    content.type = cudaGraphNodeTypeMemAlloc;
    content.memory = GraphAllocation::at(allocation->address);
  } else if (const auto* free = std::get_if<Free>(&first)) {
    content.type = cudaGraphNodeTypeMemFree;
    content.memory = GraphAllocation::at(free->address);
  } else if (std::holds_alternative<HostFunction>(first)) {
    content.type = cudaGraphNodeTypeHost;
  }
  return content;
}

NodeList nodes_of(cudaGraph_t graph, const cudaGraphNode_t* nodes, size_t count) {
  graphs()[graph];
  require(nodes != nullptr || count == 0, "the array of nodes is null");
  NodeList checked;
  for (cudaGraphNode_t node : std::span(nodes, count)) {
    require(graph_nodes()[node].graph == graph, "a node belongs to another graph");
    require(std::ranges::count(checked, node) == 0, "a node is named twice");
    checked.push_back(node);
  }
  return checked;
}

cudaGraphNode_t add_node(cudaGraph_t graph, NodeList dependencies, NodeContent content) {
  if (content.memory && graphs()[graph].is_child)
    throw Failure{cudaErrorNotSupported, "a child graph cannot allocate or free memory"};
  if (content.type == cudaGraphNodeTypeMemFree) check_free(graph, *content.memory);
  adopt_child(content);
  return graphs()[graph].nodes.emplace_back(
      graph_nodes().add({graph, std::move(content), std::move(dependencies)}));
}

void check_replacement(const NodeContent& old, const NodeContent& fresh) {
  require(old.type == fresh.type, "the node is of another type");
  if (old.memory) throw Failure{cudaErrorNotSupported, "a node that allocates or frees cannot be changed"};
}

void set_node(cudaGraphNode_t node, NodeContent content) {
  NodeContent& old = graph_nodes()[node].content;
  check_replacement(old, content);
  adopt_child(content);
  if (old.child != nullptr) destroy_graph(old.child);
  old = std::move(content);
}

void destroy_node(cudaGraphNode_t node) {
  const GraphNode gone = graph_nodes().remove(node);
  if (gone.content.child != nullptr) destroy_graph(gone.content.child);
  NodeList& others = graphs()[gone.graph].nodes;
  std::erase(others, node);
  for (cudaGraphNode_t other : others) std::erase(graph_nodes()[other].dependencies, node);
}

cudaGraph_t clone_graph(cudaGraph_t graph) {
  require_no_memory_nodes(graph, "be cloned");
  cudaGraph_t clone = graphs().add({});
  std::map<cudaGraphNode_t, cudaGraphNode_t> copies;
  for (cudaGraphNode_t node : graphs()[graph].nodes) {
    copies[node] = add_node(clone, graph_nodes()[node].dependencies, graph_nodes()[node].content);
    graph_nodes()[copies[node]].original = node;
  }
  for (const auto& [node, copy] : copies) {
    for (cudaGraphNode_t& dependency : graph_nodes()[copy].dependencies) dependency = copies.at(dependency);
  }
  return clone;
}

void destroy_graph(cudaGraph_t graph) {
  for (cudaGraphNode_t node : graphs().remove(graph).nodes) {
    if (cudaGraph_t child = graph_nodes().remove(node).content.child) destroy_graph(child);
  }
}

bool has_memory_nodes(cudaGraph_t graph) {
  return std::ranges::any_of(graphs()[graph].nodes, [](cudaGraphNode_t node) {
    return graph_nodes()[node].content.memory != nullptr;
  });
}

void require_no_memory_nodes(cudaGraph_t graph, const char* what) {
  if (has_memory_nodes(graph))
    throw Failure{cudaErrorNotSupported,
                  fmt::format("a graph that allocates or frees memory cannot {}", what)};
}

}  // namespace warpschool::sim
