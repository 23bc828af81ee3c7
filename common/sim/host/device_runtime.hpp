/// @file
/// The state behind the runtime calls that kernels make, and the checks of a launch from the device.
#pragma once

#include "sim/exec/builtin_call.hpp"
#include "sim/host/launches.hpp"

namespace warpschool::sim {

/// What the running grid has made. None of it means anything to another grid, not even to a child.
struct GridRuntime {
  /// A launch whose thread is still storing the arguments.
  struct OpenLaunch {
    const void* function = nullptr;  ///< The kernel.
    Configuration wanted;            ///< Its grid and block.
  };

  uint64_t run = 0;                                       ///< Descendants::runs() for this grid.
  std::map<uint64_t, Descendants::Stream> block_streams;  ///< Each block's default stream.
  std::map<uint64_t, Descendants::Stream> streams;        ///< Those that its threads have made, by handle.
  std::map<uint64_t, Descendants::Stream> events;         ///< Likewise.
  std::map<uint64_t, OpenLaunch> launches;                ///< By the address of the arguments' buffer.
  std::map<std::pair<uint64_t, int>, cudaError_t> last_errors;  ///< By block and thread.
};

/// That of the grid which makes this call.
/// @throws MustRunInOrder if the block runs ahead.
GridRuntime& grid_runtime(const BuiltinCall& call);

/// The stream of the running grid that a handle names. It must be one that events can be used with.
/// @throws Failure
Descendants::Stream& device_stream(const BuiltinCall& call, uint64_t handle);

/// Queues a child of the running grid, in the stream that a handle names.
/// @throws Failure
void queue_child(const BuiltinCall& call, uint64_t stream, Work work, Operation operation);

/// The first half of a launch: returns the address at which the thread is to store the arguments.
/// @throws Failure
uint64_t open_launch(const BuiltinCall& call, const void* function, const Configuration& wanted);

/// The second half.
/// @throws Failure, KernelFault
void finish_launch(const BuiltinCall& call, uint64_t arguments, uint64_t stream);

}  // namespace warpschool::sim
