/// @file
/// The runtime calls for whole graphs, and for the dependencies in them.
#include <fstream>

#include "sim/cudart/edge_data.hpp"
#include "sim/host/capture.hpp"

namespace warpschool::sim {
namespace {

/// Hands out as many nodes as the array has room for, and says how many those are; or with no array, how many
/// there are.
void give_nodes(const NodeList& nodes, cudaGraphNode_t* array, size_t* count) {
  require(count != nullptr, "the pointer to the count is null");
  for (size_t i = 0; array != nullptr && i < *count; ++i) array[i] = i < nodes.size() ? nodes[i] : nullptr;
  *count = array != nullptr ? std::min(*count, nodes.size()) : nodes.size();
}

bool depends_on(cudaGraphNode_t node, cudaGraphNode_t dependency) {
  return std::ranges::count(graph_nodes()[node].dependencies, dependency) != 0;
}

/// Checks the edges that are to be added, or else removed.
void check_edges(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to, size_t count,
                 bool are_new) {
  graphs()[graph];
  require(count == 0 || (from != nullptr && to != nullptr), "an array of nodes is null");
  std::set<std::pair<cudaGraphNode_t, cudaGraphNode_t>> seen;
  for (size_t i = 0; i < count; ++i) {
    require(from[i] != to[i], "a node cannot depend on itself");
    nodes_of(graph, std::array{from[i], to[i]}.data(), 2);
    require(seen.emplace(from[i], to[i]).second && depends_on(to[i], from[i]) != are_new,
            are_new ? "the graph has this dependency already" : "the graph has no such dependency");
  }
}

/// Writes a graph's nodes and edges in Graphviz's language. A child graph is a cluster.
void write_dot(std::ostream& file, cudaGraph_t graph) {
  const auto id = [](const void* handle) { return reinterpret_cast<uintptr_t>(handle); };
  for (cudaGraphNode_t handle : graphs()[graph].nodes) {
    const GraphNode& node = graph_nodes()[handle];
    file << fmt::format("n{} [label=\"{}\\n{}\"];\n", id(handle), node.content.work.name,
                        line_name(node.content.work.line));
    for (cudaGraphNode_t from : node.dependencies) file << fmt::format("n{} -> n{};\n", id(from), id(handle));
    if (node.content.child == nullptr) continue;
    file << fmt::format("subgraph cluster_{} {{\nlabel=\"{}\";\n", id(handle),
                        line_name(node.content.work.line));
    write_dot(file, node.content.child);
    file << "}\n";
  }
}

}  // namespace

extern "C" {

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return api(__func__, [&](const Actor& call) {
    require(flags == 0, "the flags must be 0");
    give(graph, nullptr);
    *graph = graphs().add({});
    graph_leaks().add(reinterpret_cast<uint64_t>(*graph), call.line);
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return api(__func__, [&](const Actor&) {
    require(!graphs()[graph].is_child, "the graph belongs to a node of another graph");
    if (is_being_captured(graph))
      throw Failure{cudaErrorIllegalState, "a capture is still filling the graph"};
    destroy_graph(graph);
    graph_leaks().remove(reinterpret_cast<uint64_t>(graph));
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return api(__func__, [&](const Actor& call) {
    require(clone != nullptr, "the pointer for its result is null");
    *clone = clone_graph(graph);
    graph_leaks().add(reinterpret_cast<uint64_t>(*clone), call.line);
  });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* result, cudaGraphNode_t original, cudaGraph_t clone) {
  return api(__func__, [&](const Actor&) {
    graph_nodes()[original];
    for (cudaGraphNode_t node : graphs()[clone].nodes) {
      if (graph_nodes()[node].original == original) return give(result, node);
    }
    throw Failure{cudaErrorInvalidValue, "the graph holds no clone of this node"};
  });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return api(__func__, [&](const Actor&) {
    cudaGraph_t graph = graph_nodes()[node].graph;
    require_no_memory_nodes(graph, "lose a node");
    if (is_being_captured(graph))
      throw Failure{cudaErrorIllegalState, "a capture is still filling the graph"};
    destroy_node(node);
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return api(__func__, [&](const Actor&) { give(type, graph_nodes()[node].content.type); });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return api(__func__, [&](const Actor&) { give_nodes(graphs()[graph].nodes, nodes, count); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return api(__func__, [&](const Actor&) {
    NodeList roots = graphs()[graph].nodes;
    std::erase_if(roots, [](cudaGraphNode_t node) { return !graph_nodes()[node].dependencies.empty(); });
    give_nodes(roots, nodes, count);
  });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              WITH_EDGE_DATA(cudaGraphEdgeData* data, ) size_t* count) {
  return api(__func__, [&](const Actor&) {
    require(count != nullptr && (from == nullptr) == (to == nullptr), "one of the pointers is null");
    NodeList sources;
    NodeList targets;
    for (cudaGraphNode_t node : graphs()[graph].nodes) {
      const NodeList& dependencies = graph_nodes()[node].dependencies;
      sources.insert(sources.end(), dependencies.begin(), dependencies.end());
      targets.resize(sources.size(), node);
    }
    size_t room = *count;
    give_nodes(sources, from, &room);
    give_nodes(targets, to, count);
    WITH_EDGE_DATA(give_plain_edges(data, to != nullptr ? *count : 0));
  });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                         WITH_EDGE_DATA(cudaGraphEdgeData* data, ) size_t* count) {
  return api(__func__, [&](const Actor&) {
    give_nodes(graph_nodes()[node].dependencies, nodes, count);
    WITH_EDGE_DATA(give_plain_edges(data, nodes != nullptr ? *count : 0));
  });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                           WITH_EDGE_DATA(cudaGraphEdgeData* data, ) size_t* count) {
  return api(__func__, [&](const Actor&) {
    NodeList dependents = graphs()[graph_nodes()[node].graph].nodes;
    std::erase_if(dependents, [&](cudaGraphNode_t other) { return !depends_on(other, node); });
    give_nodes(dependents, nodes, count);
    WITH_EDGE_DATA(give_plain_edges(data, nodes != nullptr ? *count : 0));
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to,
                                     WITH_EDGE_DATA(const cudaGraphEdgeData* data, ) size_t count) {
  return api(__func__, [&](const Actor&) {
    WITH_EDGE_DATA(require_plain_edges(data, count));
    check_edges(graph, from, to, count, true);
    for (size_t i = 0; i < count; ++i) graph_nodes()[to[i]].dependencies.push_back(from[i]);
  });
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to,
                                        WITH_EDGE_DATA(const cudaGraphEdgeData* data, ) size_t count) {
  return api(__func__, [&](const Actor&) {
    WITH_EDGE_DATA(require_plain_edges(data, count));
    check_edges(graph, from, to, count, false);
    require_no_memory_nodes(graph, "lose a dependency");
    for (size_t i = 0; i < count; ++i) std::erase(graph_nodes()[to[i]].dependencies, from[i]);
  });
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned /*flags*/) {
  return api(__func__, [&](const Actor&) {
    graphs()[graph];
    require(path != nullptr, "the path is null");
    std::ofstream file(path);
    file << "digraph dot {\n";
    write_dot(file, graph);
    if (!(file << "}\n" << std::flush)) throw Failure{cudaErrorOperatingSystem, "the file cannot be written"};
  });
}

}  // extern "C"

}  // namespace warpschool::sim
