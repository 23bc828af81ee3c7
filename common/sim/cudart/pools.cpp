/// @file
/// The runtime calls that make memory pools and ask about them, and about the memory of graphs.
#include "sim/host/pools.hpp"

#include "sim/host/handle_leaks.hpp"

namespace warpschool::sim {
namespace {

void require_first_device(int device) {
  if (device != 0) throw Failure{cudaErrorInvalidDevice, "the simulator has only device 0"};
}

HandleLeaks& pool_leaks() {
  static auto& leaks = *new HandleLeaks("memory pool", "cudaMemPoolDestroy");
  return leaks;
}

MemoryPool& pool_at(cudaMemPool_t handle) {
  MemoryPool& pool = memory_pools().handles[handle];
  pool.release_if_waited_for();
  return pool;
}

/// The attributes that say when memory may be used again are ints. Null for any other.
int* reuse_attribute(MemoryPool& pool, const cudaMemPoolAttr& attribute) {
  require_among(attribute, cudaMemPoolReuseFollowEventDependencies, cudaMemPoolAttrUsedMemHigh,
                "the attribute is unknown");
  const size_t index = attribute - cudaMemPoolReuseFollowEventDependencies;
  return index < pool.may_reuse.size() ? &pool.may_reuse[index] : nullptr;
}

void reset_high(MemoryPool::Gauge& gauge, bool is_high, const void* value) {
  require(is_high, "this attribute can only be read");
  require(given(static_cast<const uint64_t*>(value)) == 0, "a high-water mark can only be set to 0");
  gauge.high = gauge.current;
}

MemoryPool::Gauge& gauge_of(MemoryPool& pool, cudaMemPoolAttr attribute) {
  return attribute >= cudaMemPoolAttrUsedMemCurrent ? pool.used : pool.reserved;
}

bool is_high(cudaMemPoolAttr attribute) {
  return attribute == cudaMemPoolAttrUsedMemHigh || attribute == cudaMemPoolAttrReservedMemHigh;
}

/// Graphs count as using all that they have reserved, until it is trimmed.
MemoryPool::Gauge& gauge_of_graphs(int device, const cudaGraphMemAttributeType& attribute) {
  require_first_device(device);
  require_among(attribute, 0, cudaGraphMemAttrReservedMemHigh, "the attribute is unknown");
  return memory_pools().of_graphs.reserved;
}

bool is_high(cudaGraphMemAttributeType attribute) {
  return attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh;
}

}  // namespace

extern "C" {

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return api(__func__, [&](const Actor&) {
    require_first_device(device);
    give(pool, memory_pools().default_pool);
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return api(__func__, [&](const Actor&) {
    require_first_device(device);
    give(pool, memory_pools().current);
  });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return api(__func__, [&](const Actor&) {
    require_first_device(device);
    pool_at(pool);
    memory_pools().current = pool;
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* result, const cudaMemPoolProps* wanted) {
  return api(__func__, [&](const Actor& call) {
    require(result != nullptr, "the pointer for its result is null");
    check_pool_properties(given(wanted));
    MemoryPool pool;
#if CUDART_VERSION >= 12020
    if (wanted->maxSize != 0) pool.largest = in_whole_pieces(std::min(wanted->maxSize, spec().memory_bytes));
#endif
    *result = memory_pools().handles.add(pool);
    pool_leaks().add(reinterpret_cast<uint64_t>(*result), call.line);
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return api(__func__, [&](const Actor&) {
    MemoryPools& pools = memory_pools();
    require(pool != pools.default_pool, "the device's default pool cannot be destroyed");
    pools.handles.remove(pool);
    pool_leaks().remove(reinterpret_cast<uint64_t>(pool));
    if (pools.current == pool) pools.current = pools.default_pool;
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes) {
  return api(__func__, [&](const Actor&) { pool_at(pool).trim_to(bytes); });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  return api(__func__, [&](const Actor&) {
    MemoryPool& pool = pool_at(handle);
    if (const int* setting = reuse_attribute(pool, attribute))
      return give(static_cast<int*>(value), *setting);
    auto* bytes = static_cast<uint64_t*>(value);
    if (attribute == cudaMemPoolAttrReleaseThreshold) return give(bytes, pool.release_threshold);
    const MemoryPool::Gauge& gauge = gauge_of(pool, attribute);
    give(bytes, is_high(attribute) ? gauge.high : gauge.current);
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  return api(__func__, [&](const Actor&) {
    MemoryPool& pool = pool_at(handle);
    if (int* setting = reuse_attribute(pool, attribute)) {
      *setting = given(static_cast<int*>(value)) != 0 ? 1 : 0;
    } else if (attribute == cudaMemPoolAttrReleaseThreshold) {
      pool.release_threshold = given(static_cast<uint64_t*>(value));
    } else {
      reset_high(gauge_of(pool, attribute), is_high(attribute), value);
    }
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* accesses, size_t count) {
  return api(__func__, [&](const Actor&) {
    pool_at(pool);
    require(accesses != nullptr || count == 0, "the array is null");
    for (size_t i = 0; i < count; ++i) {
      require_first_device(accesses[i].location.id);
      if (accesses[i].flags != cudaMemAccessFlagsProtReadWrite)
        throw Failure{cudaErrorInvalidDevice, "a pool's own device can always read and write it"};
    }
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool, cudaMemLocation* location) {
  return api(__func__, [&](const Actor&) {
    pool_at(pool);
    const bool is_device = given(location).type == cudaMemLocationTypeDevice;
    if (is_device) require_first_device(location->id);
    give(flags, is_device ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone);
  });
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  return api(__func__, [&](const Actor&) {
    require_first_device(device);
    memory_pools().of_graphs.trim_to(0);
  });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
  return api(__func__, [&](const Actor&) {
    const MemoryPool::Gauge& gauge = gauge_of_graphs(device, attribute);
    give(static_cast<uint64_t*>(value), is_high(attribute) ? gauge.high : gauge.current);
  });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
  return api(__func__, [&](const Actor&) {
    MemoryPool::Gauge& gauge = gauge_of_graphs(device, attribute);
    reset_high(gauge, is_high(attribute), value);
  });
}

}  // extern "C"

}  // namespace warpschool::sim
