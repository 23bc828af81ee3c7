/// @file
/// Checks a kernel's launch against the card's limits, and queues it.
#pragma once

#include <optional>

#include "sim/host/runtime.hpp"

namespace warpschool::sim {

/// What stands between `<<<` and `>>>`.
struct Configuration {
  dim3 grid;                      ///< In blocks.
  dim3 block;                     ///< In threads.
  size_t shared_bytes = 0;        ///< Of dynamic shared memory.
  cudaStream_t stream = nullptr;  ///< Where it is queued.
  LineId line = no_line;          ///< The user's.
  bool is_cooperative = false;    ///< Whether its blocks may wait for each other at a grid barrier.
  std::optional<Dim3> cluster;    ///< The blocks in each thread block cluster, if an attribute gives them.
  bool is_programmatic = false;   ///< Whether it may start before the kernel ahead of it has ended.
};

/// What a kernel's launches must keep to.
struct KernelLimits {
  size_t static_shared_bytes = 0;                    ///< What it declares.
  size_t most_dynamic_shared_bytes = 0;              ///< Which cudaFuncSetAttribute can raise.
  uint64_t most_threads = spec().threads_per_block;  ///< Which `__launch_bounds__` can lower.
  bool may_use_host_flags = false;                   ///< Whether it or a function that it calls may.
  bool may_wait_for_primary = false;                 ///< Likewise.
  bool may_launch_dependents = false;                ///< Likewise.
  std::optional<Dim3> cluster;  ///< The cluster that `__cluster_dims__` or cudaFuncSetAttribute requires.
  bool allows_large_clusters = false;  ///< Whether it has opted in to a size that is not portable.
};

/// A kernel's limits.
KernelLimits& limits_of(Function& kernel);

/// Queues a launch of the kernel with this host address.
/// @throws Failure if the card refuses it.
void enqueue_launch(const void* function, void** arguments, const Configuration& wanted);

}  // namespace warpschool::sim
