/// @file
/// Executable graphs: what cudaGraphInstantiate makes of a graph, and how one is updated and launched.
#pragma once

#include "sim/host/graph.hpp"

namespace warpschool::sim {

/// A node of an executable graph. Later changes to the node that it was made from do not reach it.
struct ExecutableNode {
  cudaGraphNode_t original = nullptr;  ///< The node that it was made from, by which the program names it.
  NodeContent content;                 ///< What it does.
  std::vector<size_t> dependencies;    ///< The indices of earlier nodes, ascending.
  std::vector<ExecutableNode> child;   ///< The nodes of a child graph.
  bool is_enabled = true;              ///< If not, it only passes its dependencies on.
};

/// An executable graph.
struct ExecutableGraph {
  cudaGraph_t original = nullptr;         ///< The graph that it was made from.
  uint64_t flags = 0;                     ///< As it was made.
  std::vector<ExecutableNode> nodes;      ///< Each comes after its dependencies.
  WorkNumber last_launch = 0;             ///< The end of its latest launch, which the next must wait for.
  std::optional<ApiError> failed_update;  ///< The last update, if that has failed.

  /// The node that was made from this one.
  /// @throws Failure if there is none.
  ExecutableNode& node_from(cudaGraphNode_t node);
};

/// All executable graphs.
Handles<cudaGraphExec_t, ExecutableGraph>& executable_graphs();

/// A graph's nodes as they are now, each after its dependencies.
/// @throws Failure if those form a cycle.
std::vector<ExecutableNode> instantiate(cudaGraph_t graph);

/// Gives nodes the content of a graph of the same shape. If the result is not success, nothing has changed.
cudaGraphExecUpdateResultInfo update_nodes(std::vector<ExecutableNode>& nodes, cudaGraph_t graph);

/// Queues a launch in the stream that `work` names. Nodes with no path between them stay unordered.
/// @throws Failure
void launch_graph(ExecutableGraph& graph, const Work& work);

}  // namespace warpschool::sim
