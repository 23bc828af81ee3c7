/// @file
/// Allocating and freeing device, pinned and managed memory.

#include "sim/cudart/runtime.hpp"

namespace warpschool::sim {
namespace {

constexpr size_t pitch_alignment = 512;

[[noreturn]] void fail_to_allocate(size_t bytes) {
  throw Failure{cudaErrorMemoryAllocation,
                fmt::format("it asks for {} bytes, and the simulated card has {} free", bytes,
                            runtime().device.memory.free_bytes())};
}

void allocate(const Actor& call, void** result, size_t bytes, Space space) {
  give(result, nullptr);
  if (bytes == 0) return;
  Device& device = runtime().device;
  const Region* region = device.memory.allocate({.space = space, .allocated_at = call.line}, bytes);
  if (region == nullptr) fail_to_allocate(bytes);
  device.announce(&Observer::on_allocate, *region);
  *result = reinterpret_cast<void*>(region->address);
}

size_t allocate_rows(const Actor& call, void** result, size_t width, size_t rows) {
  if (width > spec().memory_bytes || rows > spec().memory_bytes) fail_to_allocate(std::max(width, rows));
  const size_t pitch = (width + pitch_alignment - 1) / pitch_alignment * pitch_alignment;
  allocate(call, result, pitch * rows, Space::global);
  return pitch;
}

/// The allocation that a pointer is the start of.
Region& allocation_at(const void* pointer, bool is_pinned) {
  const auto address = reinterpret_cast<uint64_t>(pointer);
  Region* region = runtime().device.memory.find(address);
  require(region != nullptr && !region->is_variable && (region->label.space == Space::pinned) == is_pinned,
          is_pinned ? "the pointer is not to pinned host memory"
                    : "the pointer did not come from cudaMalloc or cudaMallocManaged");
  require(!region->is_freed, "this memory has been freed already");
  // A test's buffer starts after a guard band. Its checker has more to say than this call could.
  require(region->address == address || region->role != Role::none,
          "the pointer is not to the start of its allocation");
  return *region;
}

/// Whether a region came from cudaHostRegister.
bool is_registered(const Region& region) {
  return region.label.space == Space::pinned && !region.owns_host_pages;
}

/// Freeing waits for the device, since queued work may still use the memory.
cudaError_t wait_and_release(const char* name, void* pointer, bool is_pinned) {
  return api(name, [&](const Actor& call) {
    if (pointer == nullptr) return;
    require(!is_registered(allocation_at(pointer, is_pinned)), "this memory was registered, not allocated");
    runtime().streams.wait_for_all();
    runtime().device.release(allocation_at(pointer, is_pinned), call);
  });
}

cudaError_t accept_hint(const char* name) {
  return api(name, [](const Actor&) {});
}

}  // namespace

extern "C" {

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return api(__func__, [&](const Actor& call) { allocate(call, pointer, bytes, Space::global); });
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return api(__func__, [&](const Actor& call) {
    stream_of(stream);
    allocate(call, pointer, bytes, Space::global);
  });
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return api(__func__, [&](const Actor& call) {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost, "the flags are unknown");
    allocate(call, pointer, bytes, Space::managed);
  });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return api(__func__, [&](const Actor& call) { allocate(call, pointer, bytes, Space::pinned); });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned) {
  return api(__func__, [&](const Actor& call) { allocate(call, pointer, bytes, Space::pinned); });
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
    require(allocation_at(pointer, false).label.space == Space::global, "the pointer is to managed memory");
    enqueue(call, stream, [call, pointer](const Work&) {
      Region* region = runtime().device.memory.find(reinterpret_cast<uint64_t>(pointer));
      if (region != nullptr && !region->is_freed) runtime().device.release(*region, call);
    });
  });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned) {
  return api(__func__, [&](const Actor& call) {
    require(pointer != nullptr && bytes != 0, "the range is empty");
    Device& device = runtime().device;
    if (device.memory.find(reinterpret_cast<uint64_t>(pointer)) != nullptr) {
      throw Failure{cudaErrorHostMemoryAlreadyRegistered, "this memory is known to the device already"};
    }
    device.announce(&Observer::on_allocate,
                    device.memory.adopt({.space = Space::pinned, .allocated_at = call.line}, bytes, pointer));
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return api(__func__, [&](const Actor& call) {
    runtime().streams.wait_for_all();
    const Region* region = runtime().device.memory.find(reinterpret_cast<uint64_t>(pointer));
    if (region == nullptr || !is_registered(*region)) {
      throw Failure{cudaErrorHostMemoryNotRegistered, "the pointer was not given to cudaHostRegister"};
    }
    runtime().device.release(allocation_at(pointer, true), call);
  });
}

cudaError_t cudaHostGetDevicePointer(void** result, void* pointer, unsigned) {
  return api(__func__, [&](const Actor&) {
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

// Managed memory has only one home here, so advice on where to keep it changes nothing.
cudaError_t cudaStreamAttachMemAsync(cudaStream_t, void*, size_t, unsigned) { return accept_hint(__func__); }
#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void*, size_t, cudaMemLocation, unsigned, cudaStream_t) {
  return accept_hint(__func__);
}
cudaError_t cudaMemAdvise(const void*, size_t, cudaMemoryAdvise, cudaMemLocation) {
  return accept_hint(__func__);
}
#else
cudaError_t cudaMemPrefetchAsync(const void*, size_t, int, cudaStream_t) { return accept_hint(__func__); }
cudaError_t cudaMemAdvise(const void*, size_t, cudaMemoryAdvise, int) { return accept_hint(__func__); }
#endif

}  // extern "C"

}  // namespace warpschool::sim
