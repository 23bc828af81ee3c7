/// @file
/// Makes each kind of node from the parameters that a program gives, with the checks of the like call in a
/// stream. Every function here may throw Failure.
#pragma once

#include "sim/host/graph.hpp"

namespace warpschool::sim {

/// A kernel's launch. The arguments' values are copied now.
NodeContent kernel_node(const Actor& call, const cudaKernelNodeParams& wanted);

/// A copy.
NodeContent copy_node(const Actor& call, const cudaMemcpy3DParms& wanted);

/// A copy of one row.
NodeContent copy_node(const Actor& call, void* to, const void* from, size_t bytes, cudaMemcpyKind kind);

/// A fill.
NodeContent fill_node(const Actor& call, const cudaMemsetParams& wanted);

/// A call of a host function.
NodeContent host_node(const Actor& call, const cudaHostNodeParams& wanted);

/// A node that only joins its dependencies.
NodeContent empty_node(const Actor& call);

/// A child graph.
NodeContent child_node(const Actor& call, cudaGraph_t child);

/// An event's record, or a wait for it, as the type says.
NodeContent event_node(const Actor& call, cudaGraphNodeType type, cudaEvent_t event);

/// An allocation, whose address is stored at once.
NodeContent allocation_node(const Actor& call, const cudaMemPoolProps& pool, size_t bytes, void** address);

/// A free.
NodeContent free_node(const Actor& call, const void* address);

#if CUDART_VERSION >= 12020
/// Any of those, as the parameters' type says.
NodeContent any_node(const Actor& call, cudaGraphNodeParams& wanted);
#endif

/// The parameters that describe a copy of some rows.
cudaMemcpy3DParms volume_of(Rows to, Rows from, Extent extent, cudaMemcpyKind kind);

}  // namespace warpschool::sim
