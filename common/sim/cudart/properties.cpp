/// @file
/// The runtime calls that describe, choose and reset the card.
#include "sim/host/pools.hpp"
#include "sim/host/registry.hpp"
#include "sim/host/runtime.hpp"

namespace warpschool::sim {
namespace {

constexpr int constant_bytes = 65536;
constexpr int clock_kilohertz = 1'000'000;

void require_device(int device) {
  if (device != 0)
    throw Failure{cudaErrorInvalidDevice,
                  fmt::format("there is no device {}; the simulator has only device 0", device)};
}

/// The limits that host/arrays.cpp and texture_objects.cpp enforce. They are the same on every card.
void describe_textures(cudaDeviceProp& card) {
  const auto set = [](int* limits, std::initializer_list<int> values) { std::ranges::copy(values, limits); };
  card.textureAlignment = card.surfaceAlignment = 512;
  card.texturePitchAlignment = 32;
  card.maxTexture1D = 131072;
  card.maxTexture1DMipmap = card.maxTextureCubemap = card.maxSurface1D = card.maxSurfaceCubemap = 32768;
  for (int* limits : {card.maxTexture2D, card.maxSurface2D}) set(limits, {131072, 65536});
  for (int* limits : {card.maxTexture2DMipmap, card.maxTexture2DGather}) set(limits, {32768, 32768});
  for (int* limits : {card.maxTexture3D, card.maxSurface3D}) set(limits, {16384, 16384, 16384});
  for (int* limits : {card.maxTexture1DLayered, card.maxSurface1DLayered}) set(limits, {32768, 2048});
  for (int* limits : {card.maxTexture2DLayered, card.maxSurface2DLayered}) set(limits, {32768, 32768, 2048});
  for (int* limits : {card.maxTextureCubemapLayered, card.maxSurfaceCubemapLayered})
    set(limits, {32768, 2046});
  set(card.maxTexture2DLinear, {131072, 65000, 2097120});
  set(card.maxTexture3DAlt, {8192, 8192, 32768});
#if CUDART_VERSION < 13000
  card.maxTexture1DLinear = 1 << 30;
#endif
}

cudaDeviceProp properties() {
  cudaDeviceProp card{};
  std::strncpy(card.name, "Warpschool simulator", sizeof card.name);
  card.major = spec().compute_capability / 10;
  card.minor = spec().compute_capability % 10;
  card.totalGlobalMem = spec().memory_bytes;
  card.totalConstMem = constant_bytes;
  card.l2CacheSize = spec().l2_bytes;
  card.memoryBusWidth = spec().bus_bits;
  card.memPitch = INT32_MAX;
  card.warpSize = warp_size;
  card.multiProcessorCount = spec().sm_count;
  card.maxThreadsPerBlock = spec().threads_per_block;
  card.maxThreadsPerMultiProcessor = spec().threads_per_sm;
  card.maxBlocksPerMultiProcessor = spec().blocks_per_sm;
  card.regsPerBlock = card.regsPerMultiprocessor = spec().registers_per_sm;
  card.sharedMemPerBlock = spec().shared_bytes_per_block;
  card.sharedMemPerBlockOptin = spec().opt_in_shared_bytes();
  card.reservedSharedMemPerBlock = spec().reserved_shared_bytes;
  card.sharedMemPerMultiprocessor = spec().shared_bytes_per_sm;
  std::copy(spec().largest_block.begin(), spec().largest_block.end(), card.maxThreadsDim);
  std::copy(spec().largest_grid.begin(), spec().largest_grid.end(), card.maxGridSize);
  card.unifiedAddressing = card.managedMemory = card.concurrentManagedAccess = card.canMapHostMemory = 1;
  card.concurrentKernels = card.cooperativeLaunch = card.asyncEngineCount = card.memoryPoolsSupported = 1;
  card.clusterLaunch = spec().blocks_per_cluster != 0 ? 1 : 0;
  describe_textures(card);
#if CUDART_VERSION < 13000
  card.clockRate = card.memoryClockRate = clock_kilohertz;
  card.deviceOverlap = 1;
#endif
  return card;
}

/// Any attribute that is not listed describes something that the card lacks, and is 0.
size_t attribute_of(const cudaDeviceProp& card, cudaDeviceAttr attribute) {
  switch (attribute) {
    case cudaDevAttrComputeCapabilityMajor: return card.major;
    case cudaDevAttrComputeCapabilityMinor: return card.minor;
    case cudaDevAttrTotalConstantMemory: return card.totalConstMem;
    case cudaDevAttrL2CacheSize: return card.l2CacheSize;
    case cudaDevAttrGlobalMemoryBusWidth: return card.memoryBusWidth;
    case cudaDevAttrMaxPitch: return card.memPitch;
    case cudaDevAttrTextureAlignment:
    case cudaDevAttrSurfaceAlignment: return card.textureAlignment;
    case cudaDevAttrTexturePitchAlignment: return card.texturePitchAlignment;
    case cudaDevAttrMaxTexture1DWidth: return card.maxTexture1D;
    case cudaDevAttrMaxTexture1DLinearWidth: return size_t{1} << 30;
    case cudaDevAttrMaxTexture2DWidth:
    case cudaDevAttrMaxTexture2DHeight: return card.maxTexture2D[attribute - cudaDevAttrMaxTexture2DWidth];
    case cudaDevAttrMaxTexture3DWidth:
    case cudaDevAttrMaxTexture3DHeight:
    case cudaDevAttrMaxTexture3DDepth: return card.maxTexture3D[attribute - cudaDevAttrMaxTexture3DWidth];
    case cudaDevAttrMaxTexture2DLayeredWidth:
    case cudaDevAttrMaxTexture2DLayeredHeight:
    case cudaDevAttrMaxTexture2DLayeredLayers:
      return card.maxTexture2DLayered[attribute - cudaDevAttrMaxTexture2DLayeredWidth];
    case cudaDevAttrWarpSize: return card.warpSize;
    case cudaDevAttrMultiProcessorCount: return card.multiProcessorCount;
    case cudaDevAttrMaxThreadsPerBlock: return card.maxThreadsPerBlock;
    case cudaDevAttrMaxThreadsPerMultiProcessor: return card.maxThreadsPerMultiProcessor;
    case cudaDevAttrMaxBlocksPerMultiprocessor: return card.maxBlocksPerMultiProcessor;
    case cudaDevAttrMaxRegistersPerBlock:
    case cudaDevAttrMaxRegistersPerMultiprocessor: return card.regsPerBlock;
    case cudaDevAttrMaxSharedMemoryPerBlock: return card.sharedMemPerBlock;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return card.sharedMemPerBlockOptin;
    case cudaDevAttrReservedSharedMemoryPerBlock: return card.reservedSharedMemPerBlock;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return card.sharedMemPerMultiprocessor;
    case cudaDevAttrMaxBlockDimX:
    case cudaDevAttrMaxBlockDimY:
    case cudaDevAttrMaxBlockDimZ: return card.maxThreadsDim[attribute - cudaDevAttrMaxBlockDimX];
    case cudaDevAttrMaxGridDimX:
    case cudaDevAttrMaxGridDimY:
    case cudaDevAttrMaxGridDimZ: return card.maxGridSize[attribute - cudaDevAttrMaxGridDimX];
    case cudaDevAttrClusterLaunch: return card.clusterLaunch;
    case cudaDevAttrClockRate:
    case cudaDevAttrMemoryClockRate: return clock_kilohertz;
    case cudaDevAttrUnifiedAddressing:
    case cudaDevAttrManagedMemory:
    case cudaDevAttrConcurrentManagedAccess:
    case cudaDevAttrCanMapHostMemory:
    case cudaDevAttrConcurrentKernels:
    case cudaDevAttrCooperativeLaunch:
    case cudaDevAttrAsyncEngineCount:
    case cudaDevAttrGpuOverlap:
    case cudaDevAttrMemoryPoolsSupported: return 1;
    default: return 0;
  }
}

/// Most limits only tune a real card's buffers. They are kept so that a program reads back what it set.
size_t& limit(const cudaLimit& which) {
  static auto& limits =
      *new std::map<cudaLimit, size_t>{{cudaLimitStackSize, 1024}, {cudaLimitPrintfFifoSize, 1 << 20}};
  require_among(which, 0, cudaLimitPersistingL2CacheSize, "the limit is unknown");
  if (which == cudaLimitDevRuntimePendingLaunchCount) return runtime().queue.most_pending_launches;
  return which == cudaLimitMallocHeapSize ? runtime().device.heap.capacity : limits[which];
}

unsigned device_flags = cudaDeviceMapHost;

}  // namespace

extern "C" {

cudaError_t cudaGetDeviceCount(int* count) {
  return inquiry(__func__, [&](const Actor&) { give(count, 1); });
}

cudaError_t cudaGetDevice(int* device) {
  return inquiry(__func__, [&](const Actor&) { give(device, 0); });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp*) { return cudaGetDevice(device); }

cudaError_t cudaSetDevice(int device) {
  return inquiry(__func__, [&](const Actor&) { require_device(device); });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* result, int device) {
  return inquiry("cudaGetDeviceProperties", [&](const Actor&) {
    require_device(device);
    give(result, properties());
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return inquiry(__func__, [&](const Actor&) {
    require_device(device);
    require_among(attribute, 1, cudaDevAttrMax - 1, "the attribute is unknown");
    give(value, static_cast<int>(attribute_of(properties(), attribute)));
  });
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  return inquiry(__func__, [&](const Actor&) { give(version, CUDART_VERSION); });
}

cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit which) {
  return api(__func__, [&](const Actor&) { give(value, limit(which)); });
}

cudaError_t cudaDeviceSetLimit(cudaLimit which, size_t value) {
  return api(__func__, [&](const Actor&) {
    size_t& setting = limit(which);
    runtime().queue.wait_for_all();
    require(which != cudaLimitMallocHeapSize || !runtime().device.heap.is_set_up,
            "a kernel has used the heap already, so its size is fixed");
    setting = value;
  });
}

// These only tune a real card or a profiler.
cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return api(__func__, [&](const Actor&) {
    require((flags & ~cudaDeviceMask) == 0, "the flags are unknown");
    device_flags = flags | cudaDeviceMapHost;
  });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return api(__func__, [&](const Actor&) { give(flags, device_flags); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return api(__func__, [&](const Actor&) {
    require_among(preference, 0, cudaFuncCachePreferEqual, "the preference is unknown");
  });
}

cudaError_t cudaProfilerStart() {
  return api(__func__, [](const Actor&) {});
}
cudaError_t cudaProfilerStop() {
  return api(__func__, [](const Actor&) {});
}

cudaError_t cudaDeviceReset() {
  const std::lock_guard lock(runtime_lock());
  const cudaError_t earlier = last_error();
  runtime().is_reset_after_fault = cudaDeviceSynchronize() != cudaSuccess;
  last_error() = earlier;
  return inquiry(__func__, [](const Actor& call) {
    Device& device = runtime().device;
    std::vector<Region*> allocations;
    for (const auto& [address, region] : device.memory.regions()) {
      if (region->is_variable && region->label.space != Space::managed) restore_variable(*region);
      if (!region->is_variable && !region->is_freed) allocations.push_back(region.get());
    }
    for (Region* region : allocations) device.release(*region, call);
    device.heap = {};
    memory_pools() = {};
  });
}

}  // extern "C"

}  // namespace warpschool::sim
