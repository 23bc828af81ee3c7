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
  require(config->gridDim.x != 0 && config->gridDim.y != 0 && config->gridDim.z != 0,
          "the grid has no blocks");
  const dim3 block = config->blockDim;
  return blocks_on_an_sm(kernel, Dim3{block.x, block.y, block.z}.count(), config->dynamicSmemBytes);
}

int largest_cluster_of(Function& kernel) {
  const int most =
      limits_of(kernel).allows_large_clusters ? spec().opt_in_blocks_per_cluster : spec().blocks_per_cluster;
  const auto bound = static_cast<int>(kernel.syntax->max_cluster_blocks);
  return bound != 0 ? std::min(most, bound) : most;
}

/// The blocks in each cluster that a configuration or its kernel asks for, or 0 if neither does.
int cluster_size_of(Function& kernel, const cudaLaunchConfig_t& config) {
  const std::optional<Dim3> required = limits_of(kernel).cluster;
  std::optional<Dim3> shape = required;
  for (const cudaLaunchAttribute& attribute : std::span(config.attrs, config.numAttrs)) {
    if (attribute.id == cudaLaunchAttributeClusterDimension)
      shape = {attribute.val.clusterDim.x, attribute.val.clusterDim.y, attribute.val.clusterDim.z};
  }
  if (!shape) return 0;
  const uint64_t size = shape->count();
  const auto refuse = [&](const std::string& reason) {
    throw Failure{cudaErrorInvalidClusterSize, fmt::format("a cluster has {} blocks, and {}", size, reason)};
  };
  if (required && size != required->count()) refuse(fmt::format("the kernel requires {}", required->count()));
  if (size == 0 || std::cmp_greater(size, largest_cluster_of(kernel)))
    refuse(fmt::format("must have 1 to {}", largest_cluster_of(kernel)));
  const dim3 grid = config.gridDim;
  if (grid.x % shape->x != 0 || grid.y % shape->y != 0 || grid.z % shape->z != 0)
    refuse("the grid cannot be divided into such");
  return static_cast<int>(size);
}

}  // namespace

extern "C" {

cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* function,
                                           const cudaLaunchConfig_t* config) {
  return api(__func__, [&](const Actor&) {
    Function& kernel = kernel_at(function);
    const int blocks = blocks_on_an_sm(kernel, config);
    const int size = cluster_size_of(kernel, *config);
    give(clusters, size == 0 ? 0 : spec().resident_clusters(size, blocks));
  });
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int* size, const void* function,
                                                 const cudaLaunchConfig_t* config) {
  return api(__func__, [&](const Actor&) {
    Function& kernel = kernel_at(function);
    const int blocks = blocks_on_an_sm(kernel, config);
    cluster_size_of(kernel, *config);  // It must be valid, although the answer does not depend on it.
    give(size, blocks > 0 ? largest_cluster_of(kernel) : 0);
  });
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, const void* function, int blocks,
                                                      int threads) {
  return api(__func__, [&](const Actor&) {
    Function& kernel = kernel_at(function);
    require(blocks > 0 && threads > 0, "there are no blocks, or they have no threads");
    require(blocks <= blocks_on_an_sm(kernel, threads, 0), "an SM cannot hold so many of these blocks");
    const KernelLimits& limits = limits_of(kernel);
    // NVIDIA's runtime does not allow for the bytes that it reserves, so one block fewer may fit.
    const size_t share =
        spec().shared_bytes_per_sm / blocks / spec().shared_granularity * spec().shared_granularity;
    give(bytes, std::min(share - limits.static_shared_bytes, limits.most_dynamic_shared_bytes));
  });
}

}  // extern "C"

}  // namespace warpschool::sim
