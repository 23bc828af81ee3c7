/// @file
/// The runtime calls that kernels make, by the names that CUDA Dynamic Parallelism gives them in PTX.
#include <cstring>
#include <utility>

#include "sim/host/device_runtime.hpp"

namespace warpschool::sim {
namespace {

cudaError_t& last_error_of(const BuiltinCall& call) {
  return grid_runtime(call).last_errors[{call.step.block.number, call.step.place().thread(call.lane)}];
}

/// Runs the body of a call for each lane, as api() does for the host. The call returns the body's error code,
/// unless the body gives another result.
void for_each_caller(Step& step, const char* name,
                     const std::function<void(const BuiltinCall&, const Actor&)>& body) {
  for_each_lane(step.lanes, [&](int lane) {
    const BuiltinCall call(step, lane);
    const Actor actor{.line = step.place().line, .call = name};
    grid_runtime(call);
    call.give(cudaSuccess);
    try {
      body(call, actor);
    } catch (const Failure& failure) {
      call.give(last_error_of(call) = failure.code);
      runtime().device.announce(&Observer::on_api_error,
                                ApiError{actor, failure.code, error_name(failure.code), failure.explanation,
                                         failure.is_launch, failure.code == cudaErrorMemoryAllocation});
    }
  });
}

/// Handles of the device's streams and events are never used twice, and differ from the host's.
uint64_t new_device_handle() {
  static uint64_t last = uint64_t{1} << 40;
  return ++last;
}

Descendants::Stream& device_event(const BuiltinCall& call, uint64_t handle) {
  require(grid_runtime(call).events.contains(handle),
          "the event has been destroyed, or was made by the host or by another grid");
  return grid_runtime(call).events[handle];
}

void get_parameter_buffer(Step& step) {
  for_each_lane(step.lanes, [&](int lane) {
    const BuiltinCall call(step, lane);
    grid_runtime(call);
    const Configuration wanted{call.argument<dim3>(1), call.argument<dim3>(2), call.argument<unsigned>(3),
                               nullptr, step.place().line};
    try {
      call.give(open_launch(call, call.argument<void*>(0), wanted));
    } catch (const Failure& failure) {
      if (failure.code == cudaErrorMemoryAllocation) throw std::bad_alloc();
      step.stop(Stop::Reason::bad_call, "launches through a pointer that points to no kernel");
    }
  });
}

void launch_device(Step& step) {
  for_each_caller(step, "the launch", [](const BuiltinCall& call, const Actor&) {
    finish_launch(call, call.argument(0), call.argument(1));
  });
}

template <bool clears>
void fetch_last_error(Step& step) {
  for_each_caller(step, "cudaGetLastError", [](const BuiltinCall& call, const Actor&) {
    const cudaError_t error = std::exchange(last_error_of(call), clears ? cudaSuccess : last_error_of(call));
    if (error != cudaSuccess) runtime().device.announce(&Observer::on_error_noticed, error);
    call.give(error);
  });
}

template <const char* (*text_of)(cudaError_t)>
void describe_error(Step& step) {
  for_each_caller(step, "cudaGetErrorString", [](const BuiltinCall& call, const Actor&) {
    static auto& addresses = *new std::map<const char*, uint64_t>;
    const char* text = text_of(call.argument<cudaError_t>(0));
    Memory& memory = runtime().device.memory;
    if (!addresses.contains(text)) {
      Region* region = memory.allocate({.name = "an error's description"}, std::strlen(text) + 1);
      if (region == nullptr) throw std::bad_alloc();
      region->is_variable = true;
      region->taints.set(0, region->size, defined);
      addresses[text] = region->address;
    }
    std::memcpy(memory.find(addresses[text])->data, text, std::strlen(text));  // A reset clears variables.
    call.give(addresses[text]);
  });
}

void create_device_stream(Step& step) {
  for_each_caller(step, "cudaStreamCreateWithFlags", [](const BuiltinCall& call, const Actor&) {
    require(call.argument<unsigned>(1) <= cudaStreamNonBlocking, "the flags are unknown");
    const uint64_t handle = new_device_handle();
    grid_runtime(call).streams[handle] = runtime().queue.descendants().new_stream();
    call.store(0, handle, sizeof handle);
  });
}

void destroy_device_stream(Step& step) {
  for_each_caller(step, "cudaStreamDestroy", [](const BuiltinCall& call, const Actor&) {
    require(grid_runtime(call).streams.erase(call.argument(0)) != 0, "this grid has no such stream");
  });
}

void create_device_event(Step& step) {
  for_each_caller(step, "cudaEventCreateWithFlags", [](const BuiltinCall& call, const Actor&) {
    require(call.argument<unsigned>(1) == cudaEventDisableTiming,
            "in a kernel the flags must be cudaEventDisableTiming");
    const uint64_t handle = new_device_handle();
    grid_runtime(call).events[handle] = {};
    call.store(0, handle, sizeof handle);
  });
}

void destroy_device_event(Step& step) {
  for_each_caller(step, "cudaEventDestroy", [](const BuiltinCall& call, const Actor&) {
    require(grid_runtime(call).events.erase(call.argument(0)) != 0, "this grid has no such event");
  });
}

void record_device_event(Step& step) {
  for_each_caller(step, "cudaEventRecord", [](const BuiltinCall& call, const Actor&) {
    device_event(call, call.argument(0)).ends = device_stream(call, call.argument(1)).ends;
  });
}

void wait_for_device_event(Step& step) {
  for_each_caller(step, "cudaStreamWaitEvent", [](const BuiltinCall& call, const Actor&) {
    std::vector<WorkNumber>& ends = device_stream(call, call.argument(0)).ends;
    for (const WorkNumber work : device_event(call, call.argument(1)).ends) {
      if (std::ranges::count(ends, work) == 0) ends.push_back(work);
    }
  });
}

/// The address in an argument, which a copy or fill may use only if it is of memory that the whole card can
/// reach.
Rows reachable_rows(const BuiltinCall& call, size_t n) {
  const Region* region = runtime().device.memory.find(call.argument(n));
  require(region != nullptr && !region->is_freed, "a pointer is not to global memory");
  const size_t room = region->address + region->label.end - call.argument(n);
  require(room <= region->size && call.argument(2) <= room, "the range goes past the end of its buffer");
  return {call.argument<void*>(n)};
}

void copy_on_device(Step& step) {
  for_each_caller(step, "cudaMemcpyAsync", [](const BuiltinCall& call, const Actor& actor) {
    const auto kind = call.argument<int>(3);
    if (kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
      throw Failure{cudaErrorInvalidMemcpyDirection, "a kernel can copy only from device to device"};
    if (call.argument(2) == 0) return;
    queue_child(call, call.argument(4), work_for(actor, nullptr),
                Copy{reachable_rows(call, 0), reachable_rows(call, 1), {call.argument(2)}});
  });
}

void fill_on_device(Step& step) {
  for_each_caller(step, "cudaMemsetAsync", [](const BuiltinCall& call, const Actor& actor) {
    if (call.argument(2) == 0) return;
    queue_child(call, call.argument(3), work_for(actor, nullptr),
                Fill{reachable_rows(call, 0), call.argument<int>(1), {call.argument(2)}});
  });
}

void malloc_on_device(Step& step) {
  for_each_caller(step, "cudaMalloc", [](const BuiltinCall& call, const Actor&) {
    require(call.argument(1) != 0, "it asks for no bytes");
    const uint64_t address = call.allocate_on_heap(call.argument(1));
    call.store(0, address, sizeof address);
    if (address == 0)
      throw Failure{cudaErrorMemoryAllocation, "the heap, which cudaLimitMallocHeapSize sets, is full"};
  });
}

void free_on_device(Step& step) {
  for_each_caller(step, "cudaFree",
                  [](const BuiltinCall& call, const Actor&) { call.free_on_heap(call.argument(0)); });
}

template <int answer>
void give_constant(Step& step) {
  for_each_caller(step, "",
                  [](const BuiltinCall& call, const Actor&) { call.store(0, answer, sizeof(int)); });
}

const Builtins device_runtime_builtins = {
    {"__cudaCDP2GetParameterBufferV2", get_parameter_buffer},
    {"__cudaCDP2LaunchDeviceV2", launch_device},
    {"__cudaCDP2GetLastError", fetch_last_error<true>},
    {"__cudaCDP2PeekAtLastError", fetch_last_error<false>},
    {"__cudaCDP2GetErrorString", describe_error<cudaGetErrorString>},
    {"__cudaCDP2GetErrorName", describe_error<cudaGetErrorName>},
    {"__cudaCDP2StreamCreateWithFlags", create_device_stream},
    {"__cudaCDP2StreamDestroy", destroy_device_stream},
    {"__cudaCDP2StreamWaitEvent", wait_for_device_event},
    {"__cudaCDP2EventCreateWithFlags", create_device_event},
    {"__cudaCDP2EventDestroy", destroy_device_event},
    {"__cudaCDP2EventRecord", record_device_event},
    {"__cudaCDP2EventRecordWithFlags", record_device_event},
    {"__cudaCDP2MemcpyAsync", copy_on_device},
    {"__cudaCDP2MemsetAsync", fill_on_device},
    {"__cudaCDP2Malloc", malloc_on_device},
    {"__cudaCDP2Free", free_on_device},
    {"__cudaCDP2GetDevice", give_constant<0>},
    {"__cudaCDP2GetDeviceCount", give_constant<1>},
};

}  // namespace
}  // namespace warpschool::sim
