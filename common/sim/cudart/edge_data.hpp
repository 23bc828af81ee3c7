/// @file
/// CUDA 13 gave the calls that take or return a graph's edges one more parameter, for each edge's data.
#pragma once

#include <algorithm>
#include <span>

#include "sim/host/runtime.hpp"

#if CUDART_VERSION >= 13000
/// Stands for its arguments, which may end in a comma, only where there is that parameter.
#define WITH_EDGE_DATA(...) __VA_ARGS__
#else
/// Stands for nothing, since there is no such parameter.
#define WITH_EDGE_DATA(...)
#endif

#if CUDART_VERSION >= 12030
namespace warpschool::sim {

/// Refuses any edge but an ordinary one, whose data is all zeros.
inline void require_plain_edges(const cudaGraphEdgeData* data, size_t count) {
  for (const cudaGraphEdgeData& edge : std::span(data, data != nullptr ? count : 0)) {
    if (edge.type != 0 || edge.from_port != 0) throw Unsupported("programmatic dependencies in graphs");
  }
}

/// Says that so many edges are ordinary ones, if the program has asked.
inline void give_plain_edges(cudaGraphEdgeData* data, size_t count) {
  if (data != nullptr) std::fill_n(data, count, cudaGraphEdgeData{});
}

}  // namespace warpschool::sim
#endif
