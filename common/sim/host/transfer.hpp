/// @file
/// Copies and fills: how they are checked, and which of them the host waits for.
#pragma once

#include "sim/host/runtime.hpp"

namespace warpschool::sim {

/// Checks a copy and queues it. Unless it is asynchronous, or stays on the device, it also waits for it.
/// @throws Failure
void copy(const Actor& call, Rows to, Rows from, Extent extent, cudaMemcpyKind kind, cudaStream_t stream,
          bool is_async);

/// Takes the bytes that a copy's pageable source holds now.
void stage_source(Copy& copy);

/// As copy(), for each slice of a volume.
/// @throws Failure
void copy_volume(const Actor& call, const cudaMemcpy3DParms& parameters, cudaStream_t stream, bool is_async);

/// The rows of a volume that start `z` slices after a corner.
Rows slice_of(const cudaPitchedPtr& volume, cudaPos corner, size_t z);

/// An address in a variable that a copy writes.
/// @throws Failure if there is no such variable, or the copy goes the other way.
void* symbol_as_destination(const void* symbol, size_t offset, cudaMemcpyKind kind);

/// Likewise for a copy that reads it.
void* symbol_as_source(const void* symbol, size_t offset, cudaMemcpyKind kind);

/// Checks a fill and queues it. Only a fill of pinned or managed memory that is not asynchronous waits.
/// @throws Failure
void fill(const Actor& call, Rows to, int value, Extent extent, cudaStream_t stream, bool is_async);

}  // namespace warpschool::sim
