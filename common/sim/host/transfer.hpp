/// @file
/// Copies and fills: how they are checked, and which of them the host waits for.
#pragma once

#include "sim/host/runtime.hpp"

namespace warpschool::sim {

/// Checks a copy and queues it. Unless it is asynchronous, or stays on the device, it also waits for it.
/// @throws Failure
void copy(const Actor& call, Rows to, Rows from, Extent extent, cudaMemcpyKind kind, cudaStream_t stream,
          bool is_async);

/// Checks a fill and queues it. Only a fill of pinned or managed memory that is not asynchronous waits.
/// @throws Failure
void fill(const Actor& call, Rows to, int value, Extent extent, cudaStream_t stream, bool is_async);

}  // namespace warpschool::sim
