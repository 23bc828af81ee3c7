/// @file
/// What can stand in a stream. Operations are plain data, so they can be inspected, kept and run again.
#pragma once

#include <cuda_runtime_api.h>

#include <chrono>
#include <memory>
#include <optional>
#include <variant>

#include "sim/exec/grid.hpp"

namespace warpschool::sim {

/// One side of a copy or fill: rows that start `pitch` bytes apart.
struct Rows {
  const void* start = nullptr;  ///< The first byte of the first row.
  size_t pitch = 0;             ///< 0 if the call has no pitch, and so only one row.

  /// The address of a row's first byte.
  [[nodiscard]] uint64_t address(size_t row = 0) const {
    return reinterpret_cast<uint64_t>(start) + row * pitch;
  }
};

/// How much to copy or fill.
struct Extent {
  size_t width = 0;  ///< Bytes in each row.
  size_t rows = 1;   ///< How many rows.

  /// The bytes from the first row's start to the last row's end.
  [[nodiscard]] size_t span(size_t pitch) const { return (rows - 1) * pitch + width; }
};

/// Runs a kernel.
struct KernelLaunch {
  Launch launch;                   ///< Which, and with what.
  bool is_cooperative = false;     ///< Whether its grid needs a barrier.
  const void* function = nullptr;  ///< The address by which the program named the kernel.
};

/// Copies rows of bytes.
struct Copy {
  Rows to;        ///< The destination.
  Rows from;      ///< The source.
  Extent extent;  ///< How much.
  /// If not null, the bytes that a pageable source held when the copy was queued. These are what is copied.
  std::shared_ptr<uint8_t[]> staged;
};

/// The end of a cudaMemcpy from pageable memory to the device. That call returns once the driver has taken
/// the bytes, which may reach the device only later.
struct UploadEnd {
  uint64_t address = 0;  ///< The destination's first byte.
  size_t bytes = 0;      ///< From there to its last.
};

/// Sets rows of bytes to one value.
struct Fill {
  Rows to;                   ///< The destination.
  int value = 0;             ///< Only its lowest `element_bytes` count.
  Extent extent;             ///< How much.
  size_t element_bytes = 1;  ///< Only a graph's node can have more.
};

/// Calls the program's own code on the host. One of the two pointers is set.
struct HostFunction {
  cudaHostFn_t function = nullptr;          ///< From cudaLaunchHostFunc.
  cudaStreamCallback_t callback = nullptr;  ///< From cudaStreamAddCallback.
  cudaStream_t stream = nullptr;            ///< What the callback is told.
  void* data = nullptr;                     ///< What either is given.
};

/// Notes the time at which a stream has come this far.
struct EventRecord {
  std::shared_ptr<std::chrono::steady_clock::time_point> time;  ///< Shared with the event.
};

/// Holds its stream back until an event's record has run.
struct EventWait {
  WorkNumber record = 0;  ///< That record.
};

/// Only passes the order on, as the start and the end of a graph's launch do.
struct NoOperation {};

/// The point from which memory from cudaMallocAsync, or from a graph, may be used.
struct Allocation {
  uint64_t address = 0;               ///< Its first byte.
  std::shared_ptr<const void> owner;  ///< For a graph's memory: what keeps its address reserved.
};

/// Frees device memory.
struct Free {
  uint64_t address = 0;               ///< Its first byte.
  std::shared_ptr<const void> owner;  ///< As for an Allocation.
};

/// The work of a library such as cuBLAS, which is computed on the host. It stands for the library's kernel.
struct Computation {
  /// Does the work. It announces a Transfer for each range that it touches, and may throw KernelFault.
  std::function<void(Device&, const Actor& call)> run;
};

/// Any one operation.
using Operation = std::variant<KernelLaunch, Copy, UploadEnd, Fill, HostFunction, EventRecord, EventWait,
                               NoOperation, Allocation, Free, Computation>;

/// Carries out an operation on the device. A host function is not the device's, and does nothing here.
/// @throws KernelFault, Unsupported, ptx::ParseError
void execute(Program& program, const Work& work, Operation& operation);

/// Whether the host could see, without a runtime call, that an operation has run: it may touch pinned or
/// managed memory.
bool is_visible_to_host(Memory& memory, const Operation& operation);

/// The error that a kernel's fault leaves behind.
cudaError_t error_of(KernelFault fault);

}  // namespace warpschool::sim
