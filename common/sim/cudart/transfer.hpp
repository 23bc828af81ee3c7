/// @file
/// Copies and fills: how they are checked, when they run, and what they do to undefined values.
#pragma once

#include "sim/cudart/runtime.hpp"

namespace warpschool::sim {

/// One side of a copy or fill: rows that start `pitch` bytes apart.
struct Rows {
  const void* start = nullptr;  ///< The first byte of the first row.
  size_t pitch = 0;             ///< Unused if there is only one row.
};

/// How much to copy or fill.
struct Extent {
  size_t width = 0;  ///< Bytes in each row.
  size_t rows = 1;   ///< How many rows.
};

/// Checks a copy and queues it. Unless it is asynchronous, or stays on the device, it also waits for it.
/// @throws Failure
void copy(const Actor& call, Rows to, Rows from, Extent extent, cudaMemcpyKind kind, cudaStream_t stream,
          bool is_async);

/// Checks a fill and queues it. Only a fill of pinned or managed memory that is not asynchronous waits.
/// @throws Failure
void fill(const Actor& call, Rows to, int value, Extent extent, cudaStream_t stream, bool is_async);

}  // namespace warpschool::sim
