/// @file
/// Graphs as a program builds them: nodes, and the dependencies between them.
#pragma once

#include "sim/host/handle_leaks.hpp"
#include "sim/host/pools.hpp"

namespace warpschool::sim {

/// What a node does.
struct NodeContent {
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;  ///< Which kind it is.
  Work work;                                        ///< Its name and line.
  std::vector<Operation> operations;        ///< Run one after another. A 3D copy has one for each slice.
  std::vector<uint64_t> buffers;            ///< Addresses of CUDA's memory that it copies or fills.
  std::optional<cudaMemcpy3DParms> volume;  ///< For a copy that was described so.
  cudaEvent_t event = nullptr;              ///< For a node that records one, or waits for one.
  cudaGraph_t child = nullptr;              ///< For a child graph.
  std::shared_ptr<GraphAllocation> memory;  ///< For an allocation or a free.
};

/// Nodes, by their handles.
using NodeList = std::vector<cudaGraphNode_t>;

/// A node of a graph.
struct GraphNode {
  cudaGraph_t graph = nullptr;         ///< The one that holds it.
  NodeContent content;                 ///< What it does.
  NodeList dependencies;               ///< What must finish before it starts.
  cudaGraphNode_t original = nullptr;  ///< In a clone: the node that it was copied from.
  std::vector<void*> arguments;        ///< What cudaGraphKernelNodeGetParams has handed out.
};

/// A graph.
struct Graph {
  bool is_child = false;  ///< It belongs to a node of another graph.
  NodeList nodes;         ///< In the order in which they were added.
};

/// All graphs.
Handles<cudaGraph_t, Graph>& graphs();

/// Those of them that the program has to destroy.
HandleLeaks& graph_leaks();

/// All their nodes.
Handles<cudaGraphNode_t, GraphNode>& graph_nodes();

/// The node for what a runtime call would have queued.
/// @throws Failure if that is nothing, or a free of memory that no graph has allocated.
NodeContent node_for(Work work, std::vector<Operation> operations);

/// Checks that nodes belong to a graph, and that none is named twice.
/// @throws Failure
NodeList nodes_of(cudaGraph_t graph, const cudaGraphNode_t* nodes, size_t count);

/// Adds a node. A child graph is cloned.
/// @throws Failure
cudaGraphNode_t add_node(cudaGraph_t graph, NodeList dependencies, NodeContent content);

/// Fails unless a node's content may take the place of this.
void check_replacement(const NodeContent& old, const NodeContent& fresh);

/// Gives a node other content of the same type.
/// @throws Failure
void set_node(cudaGraphNode_t node, NodeContent content);

/// Destroys a node, with the dependencies on it.
void destroy_node(cudaGraphNode_t node);

/// Copies a graph.
/// @throws Failure
cudaGraph_t clone_graph(cudaGraph_t graph);

/// Destroys a graph, with its nodes.
void destroy_graph(cudaGraph_t graph);

/// Whether a graph allocates or frees memory.
bool has_memory_nodes(cudaGraph_t graph);

/// Fails if it does. `what` says what is then impossible, such as "be cloned".
void require_no_memory_nodes(cudaGraph_t graph, const char* what);

}  // namespace warpschool::sim
