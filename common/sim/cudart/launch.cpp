/// @file
/// Launching kernels, and asking about them.
#include <span>
#include <utility>

#include "sim/host/host_stack.hpp"
#include "sim/host/launches.hpp"
#include "sim/host/registry.hpp"

namespace warpschool::sim {
namespace {

// nvcc turns `kernel<<<...>>>(a, b)` into a push of the configuration and a call of a generated function,
// which pops it and launches. Only the push comes straight from the user's line.
thread_local std::vector<Configuration> pushed;
thread_local LineId popped_line = no_line;

cudaError_t launch_kernel(const void* function, void** arguments, Configuration wanted) {
  const LineId chevrons = std::exchange(popped_line, no_line);
  return api(
      "the launch",
      [&](const Actor& call) {
        wanted.line = call.line;
        enqueue_launch(function, arguments, wanted);
      },
      chevrons);
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): nvcc chose these names.
extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
  const std::lock_guard lock(runtime_lock());
  pushed.push_back({grid, block, shared_bytes, stream, host_line(runtime().device.lines)});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, void* stream) {
  if (pushed.empty()) return cudaErrorMissingConfiguration;
  const Configuration top = pushed.back();
  pushed.pop_back();
  *grid = top.grid;
  *block = top.block;
  *shared_bytes = top.shared_bytes;
  *static_cast<cudaStream_t*>(stream) = top.stream;
  popped_line = top.line;
  return cudaSuccess;
}

/// CUDA 13 launches through a handle. Here that is the kernel's host address.
cudaError_t __cudaGetKernel(const void** handle, const void* function) {
  *handle = function;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void* handle, dim3 grid, dim3 block, void** arguments,
                               size_t shared_bytes, cudaStream_t stream) {
  return launch_kernel(handle, arguments, {grid, block, shared_bytes, stream});
}

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  return launch_kernel(function, arguments, {grid, block, shared_bytes, stream});
}

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  return launch_kernel(function, arguments, {grid, block, shared_bytes, stream, no_line, true});
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* function, void** arguments) {
  return api(__func__, [&](const Actor& call) {
    require(config != nullptr, "the configuration is null");
    Configuration wanted{config->gridDim, config->blockDim, config->dynamicSmemBytes, config->stream,
                         call.line};
    for (const cudaLaunchAttribute& attribute : std::span(config->attrs, config->numAttrs)) {
      if (attribute.id == cudaLaunchAttributeClusterDimension)
        wanted.cluster = {attribute.val.clusterDim.x, attribute.val.clusterDim.y, attribute.val.clusterDim.z};
      if (attribute.id == cudaLaunchAttributeProgrammaticStreamSerialization)
        wanted.is_programmatic = attribute.val.programmaticStreamSerializationAllowed != 0;
      if (attribute.id == cudaLaunchAttributeProgrammaticEvent) throw Unsupported("programmatic events");
      if (attribute.id == cudaLaunchAttributeCooperative)
        wanted.is_cooperative = attribute.val.cooperative != 0;
    }
    enqueue_launch(function, arguments, wanted);
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* result, const void* function) {
  return api(__func__, [&](const Actor&) {
    Function& kernel = kernel_at(function);
    cudaFuncAttributes attributes{};
    attributes.sharedSizeBytes = limits_of(kernel).static_shared_bytes;
    attributes.maxDynamicSharedSizeBytes = static_cast<int>(limits_of(kernel).most_dynamic_shared_bytes);
    attributes.maxThreadsPerBlock = std::min(static_cast<int>(limits_of(kernel).most_threads),
                                             spec().resident_threads(kernel.machine_registers));
    attributes.numRegs = kernel.machine_registers != 0 ? kernel.machine_registers
                                                       : spec().registers_per_sm / spec().threads_per_block;
    attributes.ptxVersion = kernel.unit->module.architecture;
    attributes.binaryVersion = spec().compute_capability;
    const Dim3 cluster = limits_of(kernel).cluster.value_or(Dim3{0, 0, 0});
    attributes.clusterDimMustBeSet = kernel.syntax->needs_clusters ? 1 : 0;
    attributes.requiredClusterWidth = static_cast<int>(cluster.x);
    attributes.requiredClusterHeight = static_cast<int>(cluster.y);
    attributes.requiredClusterDepth = static_cast<int>(cluster.z);
    attributes.nonPortableClusterSizeAllowed = limits_of(kernel).allows_large_clusters ? 1 : 0;
    give(result, attributes);
  });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  return api(__func__, [&](const Actor&) {
    KernelLimits& limits = limits_of(kernel_at(function));
    require_among(attribute, cudaFuncAttributeMaxDynamicSharedMemorySize, cudaFuncAttributeMax - 1,
                  "the attribute is unknown");
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout)
      require(value >= cudaSharedmemCarveoutDefault && value <= 100, "the carveout is a percentage");
    if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed)
      limits.allows_large_clusters = value != 0;
    if (attribute >= cudaFuncAttributeRequiredClusterWidth &&
        attribute <= cudaFuncAttributeRequiredClusterDepth) {
      require(kernel_at(function).syntax->cluster.empty(), "the kernel's __cluster_dims__ cannot be changed");
      require(value >= 0, "the size is negative");
      Dim3& size = limits.cluster ? *limits.cluster : limits.cluster.emplace(Dim3{0, 0, 0});
      *std::array{&size.x, &size.y, &size.z}[attribute - cudaFuncAttributeRequiredClusterWidth] = value;
      if (size.x == 0 && size.y == 0 && size.z == 0) limits.cluster.reset();
    }
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
    require(value >= 0 && limits.static_shared_bytes + value <= spec().opt_in_shared_bytes(),
            fmt::format("a block of this card can have {} KiB of shared memory in all",
                        spec().opt_in_shared_bytes() >> 10)
                .c_str());
    limits.most_dynamic_shared_bytes = value;
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* function, cudaFuncCache preference) {
  return api(__func__, [&](const Actor&) {
    kernel_at(function);
    require_among(preference, 0, cudaFuncCachePreferEqual, "the preference is unknown");
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* function,
                                                                   int threads, size_t shared_bytes,
                                                                   unsigned flags) {
  return api(__func__, [&](const Actor&) {
    require(threads > 0, "the block has no threads");
    require(flags <= cudaOccupancyDisableCachingOverride, "the flags are unknown");
    Function& kernel = kernel_at(function);
    const KernelLimits& limits = limits_of(kernel);
    const bool can_launch =
        shared_bytes <= limits.most_dynamic_shared_bytes && threads <= spec().threads_per_block;
    give(blocks, can_launch ? spec().resident_blocks(threads, limits.static_shared_bytes + shared_bytes,
                                                     kernel.machine_registers)
                            : 0);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function, int threads,
                                                          size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, threads, shared_bytes, 0);
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace warpschool::sim
