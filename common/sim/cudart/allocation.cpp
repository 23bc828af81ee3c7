/// @file
/// Allocating and freeing device, pinned and managed memory.
#include "sim/host/capture.hpp"
#include "sim/host/host_stack.hpp"

namespace warpschool::sim {
namespace {

constexpr size_t pitch_alignment = 512;

/// Returns the region, or null for no bytes.
Region* allocate(const Actor& call, void** result, size_t bytes, Label label) {
  check_unsafe_call();
  give(result, nullptr);
  if (bytes == 0) return nullptr;
  Device& device = runtime().device;
  label.allocated_at = call.line;
  Region* region = device.memory.allocate(label, bytes);
  if (region == nullptr) fail_to_allocate(bytes);
  device.announce(&Observer::on_allocate, *region);
  *result = reinterpret_cast<void*>(region->address);
  return region;
}

void allocate_in_stream(const Actor& call, void** result, size_t bytes, cudaMemPool_t handle,
                        cudaStream_t stream) {
  const Work work = work_for(call, stream);
  MemoryPool& pool = memory_pools().handles[handle];
  if (is_capturing(work.stream)) {
    give(result, nullptr);
    if (bytes == 0) return;
    const std::shared_ptr<GraphAllocation> memory = GraphAllocation::make(bytes, call.line);
    *result = reinterpret_cast<void*>(memory->address());
    return submit(work, Allocation{memory->address(), memory});
  }
  if (bytes > pool.largest - pool.used.current)
    throw Failure{cudaErrorMemoryAllocation, fmt::format("the pool may hold only {} bytes", pool.largest)};
  Region* region = allocate(call, result, bytes, {.space = Space::global});
  if (region == nullptr) return;
  region->is_stream_ordered = true;
  pool.take(bytes);
  memory_pools().owners[region->address] = handle;
  submit(work, Allocation{region->address});
}

size_t allocate_rows(const Actor& call, void** result, size_t width, size_t rows) {
  if (width > spec().memory_bytes || rows > spec().memory_bytes) fail_to_allocate(std::max(width, rows));
  const size_t pitch = (width + pitch_alignment - 1) / pitch_alignment * pitch_alignment;
  allocate(call, result, pitch * rows, {.pitch = pitch, .row_bytes = width});
  return pitch;
}

/// The allocation that a pointer is the start of.
Region& allocation_at(const void* pointer, bool is_pinned) {
  const auto address = reinterpret_cast<uint64_t>(pointer);
  Region* region = runtime().device.memory.find(address);
  require(region != nullptr && !region->is_variable && (region->label.space == Space::pinned) == is_pinned,
          is_pinned ? "the pointer is not to pinned host memory"
                    : "the pointer did not come from cudaMalloc or cudaMallocManaged");
  require(!region->is_being_freed && (!region->is_freed || region->is_from_graph),
          region->is_from_graph ? "this memory is a graph's, and is not allocated now"
                                : "this memory has been freed already");
  require(!region->is_from_heap, "a kernel has allocated this memory, and only a kernel can free it");
  // A test's buffer starts after a guard band. Its checker has more to say than this call could.
  require(region->address == address || region->role != Role::none,
          "the pointer is not to the start of its allocation");
  return *region;
}

/// Whether a region came from cudaHostRegister.
bool is_registered(const Region& region) {
  return region.label.space == Space::pinned && !region.owns_host_pages;
}

/// Freeing waits for the device, since queued work may still use the memory. Only memory from
/// cudaMallocAsync is freed at once.
cudaError_t wait_and_release(const char* name, void* pointer, bool is_pinned) {
  return api(name, [&](const Actor& call) {
    check_unsafe_call();
    if (pointer == nullptr) return;
    Region& region = allocation_at(pointer, is_pinned);
    require(!is_registered(region), "this memory was registered, not allocated");
    if (region.is_stream_ordered) {
      note_free(region);
      return runtime().queue.run_outside_streams(work_for(call, nullptr), Free{region.address});
    }
    runtime().queue.wait_for_all();
    runtime().device.release(allocation_at(pointer, is_pinned), call);
  });
}

/// The managed allocation that holds a range.
const Region& managed_range(const void* pointer, size_t bytes) {
  const auto address = reinterpret_cast<uint64_t>(pointer);
  const Region* region = runtime().device.memory.find(address);
  require(region != nullptr && region->label.space == Space::managed, "the pointer is not to managed memory");
  require(bytes <= region->address + region->size - address, "the range goes past the end of its allocation");
  return *region;
}

// Managed memory has only one home here, so advice on where to keep it is checked and changes nothing.
void check_hint(const void* pointer, size_t bytes, int device, cudaError_t for_bad_device) {
  require(bytes != 0, "the range is empty");
  managed_range(pointer, bytes);
  if (device != 0 && device != cudaCpuDeviceId)
    throw Failure{for_bad_device, "the simulator has only device 0"};
}

/// These kinds of advice ignore the device that they are given.
bool names_no_device(cudaMemoryAdvise advice) {
  return advice == cudaMemAdviseSetReadMostly || advice == cudaMemAdviseUnsetReadMostly ||
         advice == cudaMemAdviseUnsetPreferredLocation;
}

#if CUDART_VERSION >= 13000
using MemoryLocation = cudaMemLocation;
int device_of(cudaMemLocation location) {
  return location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId;
}
#else
using MemoryLocation = int;
int device_of(int device) { return device; }
#endif

}  // namespace

extern "C" {

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return api(__func__, [&](const Actor& call) { allocate(call, pointer, bytes, {.space = Space::global}); });
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return api(__func__, [&](const Actor& call) {
    allocate_in_stream(call, pointer, bytes, memory_pools().current, stream);
  });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  return api(__func__, [&](const Actor& call) { allocate_in_stream(call, pointer, bytes, pool, stream); });
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return api(__func__, [&](const Actor& call) {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost, "the flags are unknown");
    allocate(call, pointer, bytes, {.space = Space::managed});
  });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return api(__func__, [&](const Actor& call) { allocate(call, pointer, bytes, {.space = Space::pinned}); });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return api(__func__, [&](const Actor& call) {
    require(flags <= (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined),
            "the flags are unknown");
    allocate(call, pointer, bytes, {.space = Space::pinned});
  });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return api(__func__, [&](const Actor& call) { give(pitch, allocate_rows(call, pointer, width, height)); });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* result, cudaExtent extent) {
  return api(__func__, [&](const Actor& call) {
    give(result, cudaPitchedPtr{nullptr, 0, extent.width, extent.height});
    result->pitch = allocate_rows(call, &result->ptr, extent.width, extent.height * extent.depth);
  });
}

cudaError_t cudaFree(void* pointer) { return wait_and_release(__func__, pointer, false); }

cudaError_t cudaFreeHost(void* pointer) { return wait_and_release(__func__, pointer, true); }

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return api(__func__, [&](const Actor& call) {
    if (pointer == nullptr) return;
    const Work work = work_for(call, stream);
    const auto address = reinterpret_cast<uint64_t>(pointer);
    if (is_capturing(work.stream)) return submit(work, Free{address, GraphAllocation::at(address)});
    check_unsafe_call();
    Region& region = allocation_at(pointer, false);
    if (region.label.space != Space::global)
      throw Failure{cudaErrorNotSupported, "the pointer is to managed memory"};
    note_free(region);
    submit(work, Free{region.address});
  });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
  return api(__func__, [&](const Actor& call) {
    check_unsafe_call();
    require(pointer != nullptr && bytes != 0, "the range is empty");
    require(flags < 2 * cudaHostRegisterReadOnly, "the flags are unknown");
    Device& device = runtime().device;
    const auto address = reinterpret_cast<uint64_t>(pointer);
    if (const Region* known = device.memory.last_overlapping(address, bytes)) {
      throw Failure{is_registered(*known) ? cudaErrorHostMemoryAlreadyRegistered : cudaErrorInvalidValue,
                    "this memory is known to the device already"};
    }
    Region& region = device.memory.adopt({.space = Space::pinned, .allocated_at = call.line}, bytes, pointer);
    region.is_on_stack = is_on_own_stack(pointer);
    device.announce(&Observer::on_allocate, region);
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return api(__func__, [&](const Actor& call) {
    check_unsafe_call();
    runtime().queue.wait_for_all();
    const Region* region = runtime().device.memory.find(reinterpret_cast<uint64_t>(pointer));
    require(pointer != nullptr && (region == nullptr || is_registered(*region)),
            "the pointer is not to registered memory");
    if (region == nullptr) {
      throw Failure{cudaErrorHostMemoryNotRegistered, "the pointer was not given to cudaHostRegister"};
    }
    runtime().device.release(allocation_at(pointer, true), call);
  });
}

cudaError_t cudaHostGetDevicePointer(void** result, void* pointer, unsigned flags) {
  return api(__func__, [&](const Actor&) {
    require(flags == 0, "the flags must be 0");
    const Region* region = runtime().device.memory.find(reinterpret_cast<uint64_t>(pointer));
    require(region != nullptr && region->label.space == Space::pinned,
            "the pointer is not to pinned host memory");
    give(result, pointer);
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* result, const void* pointer) {
  return api(__func__, [&](const Actor&) {
    give(result, cudaPointerAttributes{});
    void* same = const_cast<void*>(pointer);
    const Region* region = runtime().device.memory.find(reinterpret_cast<uint64_t>(pointer));
    const Space space = region == nullptr || region->is_freed ? Space::generic : region->label.space;
    result->type = space == Space::generic   ? cudaMemoryTypeUnregistered
                   : space == Space::pinned  ? cudaMemoryTypeHost
                   : space == Space::managed ? cudaMemoryTypeManaged
                                             : cudaMemoryTypeDevice;
    result->device = space == Space::generic ? cudaInvalidDeviceId : 0;
    result->devicePointer = space == Space::generic ? nullptr : same;
    result->hostPointer = result->type == cudaMemoryTypeDevice ? nullptr : same;
  });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return api(__func__, [&](const Actor&) {
    if (free != nullptr) *free = runtime().device.memory.free_bytes();
    if (total != nullptr) *total = spec().memory_bytes;
  });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t bytes, unsigned) {
  return api(__func__, [&](const Actor&) {
    check_not_capturing(stream_of(stream), "a graph has no node for this call");
    const Region& region = managed_range(pointer, bytes);
    require(region.data == pointer && (bytes == 0 || bytes == region.size),
            "only a whole allocation can be attached");
  });
}

#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, MemoryLocation to, unsigned,
                                 cudaStream_t stream) {
#else
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, MemoryLocation to, cudaStream_t stream) {
#endif
  return api(__func__, [&](const Actor&) {
    check_not_capturing(stream_of(stream), "a graph has no node for a prefetch");
    check_hint(pointer, bytes, device_of(to), cudaErrorInvalidDevice);
  });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                          MemoryLocation location) {
  return api(__func__, [&](const Actor&) {
    check_hint(pointer, bytes, names_no_device(advice) ? 0 : device_of(location), cudaErrorInvalidValue);
  });
}

}  // extern "C"

}  // namespace warpschool::sim
