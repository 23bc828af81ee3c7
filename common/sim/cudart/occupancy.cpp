/// @file
/// The occupancy calls for thread block clusters, and the one that sizes dynamic shared memory.
#include <span>
#include <utility>

#include "sim/host/launches.hpp"
#include "sim/host/registry.hpp"

namespace warpschool::sim {
namespace {

/// How many blocks of a launch one SM holds.
int blocks_on_an_sm(Function& kernel, uint64_t threads, size_t dynamic_shared_bytes) {
  require(threads > 0, "the block has no threads");
  const KernelLimits& limits = limits_of(kernel);
  if (threads > limits.most_threads || dynamic_shared_bytes > limits.most_dynamic_shared_bytes) return 0;
  return spec().resident_blocks(threads, limits.static_shared_bytes + dynamic_shared_bytes,
                                kernel.machine_registers);
}

int blocks_on_an_sm(Function& kernel, const cudaLaunchConfig_t* config) {
  require(config != nullptr, "the configuration is null");
  if (spec().blocks_per_cluster == 0)
    throw Failure{cudaErrorInvalidClusterSize, "thread block clusters need compute capability 9.0"};
  const dim3 block = config->blockDim;
  return blocks_on_an_sm(kernel, Dim3{block.x, block.y, block.z}.count(), config->dynamicSmemBytes);
}

int largest_cluster_of(Function& kernel) {
  const int most =
      limits_of(kernel).allows_large_clusters ? spec().opt_in_blocks_per_cluster : spec().blocks_per_cluster;
  const auto bound = static_cast<int>(kernel.syntax->max_cluster_blocks);
  return bound != 0 ? std::min(most, bound) : most;
}

/// The blocks in each cluster that a configuration or its kernel asks for.
int cluster_size_of(Function& kernel, const cudaLaunchConfig_t& config) {
  const std::optional<Dim3> required = limits_of(kernel).cluster;
  uint64_t size = required ? required->count() : 0;
  for (const cudaLaunchAttribute& attribute : std::span(config.attrs, config.numAttrs)) {
    if (attribute.id != cudaLaunchAttributeClusterDimension) continue;
    size = Dim3{attribute.val.clusterDim.x, attribute.val.clusterDim.y, attribute.val.clusterDim.z}.count();
  }
  if (required && size != required->count()) {
    throw Failure{cudaErrorInvalidClusterSize,
                  fmt::format("it asks for clusters of {} blocks, and the kernel requires {}", size,
                              required->count())};
  }
  if (size == 0 || std::cmp_greater(size, largest_cluster_of(kernel))) {
    throw Failure{cudaErrorInvalidClusterSize, fmt::format("a cluster has {} blocks, and must have 1 to {}",
                                                           size, largest_cluster_of(kernel))};
  }
  return static_cast<int>(size);
}

}  // namespace

extern "C" {

cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* function,
                                           const cudaLaunchConfig_t* config) {
  return api(__func__, [&](const Actor&) {
    Function& kernel = kernel_at(function);
    const int blocks = blocks_on_an_sm(kernel, config);
    give(clusters, spec().resident_clusters(cluster_size_of(kernel, *config), blocks));
  });
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int* size, const void* function,
                                                 const cudaLaunchConfig_t* config) {
  return api(__func__, [&](const Actor&) {
    Function& kernel = kernel_at(function);
    const std::optional<Dim3> required = limits_of(kernel).cluster;
    const int largest = required ? static_cast<int>(required->count()) : largest_cluster_of(kernel);
    give(size, blocks_on_an_sm(kernel, config) > 0 ? largest : 0);
  });
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, const void* function, int blocks,
                                                      int threads) {
  return api(__func__, [&](const Actor&) {
    Function& kernel = kernel_at(function);
    require(blocks > 0 && threads > 0, "there are no blocks, or they have no threads");
    require(blocks <= blocks_on_an_sm(kernel, threads, 0), "an SM cannot hold so many of these blocks");
    const KernelLimits& limits = limits_of(kernel);
    const size_t share =
        spec().shared_bytes_per_sm / blocks / spec().shared_granularity * spec().shared_granularity;
    give(bytes, std::min(share - spec().reserved_shared_bytes - limits.static_shared_bytes,
                         limits.most_dynamic_shared_bytes));
  });
}

}  // extern "C"

}  // namespace warpschool::sim
