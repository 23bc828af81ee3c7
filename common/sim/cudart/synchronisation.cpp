/// @file
/// The runtime calls for streams and events.
#include <chrono>

#include "sim/host/capture.hpp"

namespace warpschool::sim {
namespace {

/// The priorities of the simulated card's streams run from this, the highest, up to 0.
constexpr int highest_priority = -5;

cudaError_t create_stream(const char* name, cudaStream_t* stream, unsigned flags, int priority) {
  return api(name, [&](const Actor&) {
    require(flags <= cudaStreamNonBlocking, "the flags are unknown");
    give(stream, nullptr);
    const size_t number = runtime().queue.streams().create(flags != cudaStreamNonBlocking);
    *stream = runtime().streams.add({number, flags, std::clamp(priority, highest_priority, 0)});
  });
}

StreamHandle settings_of(cudaStream_t stream) {
  const bool is_built_in = stream == nullptr || stream == cudaStreamLegacy || stream == cudaStreamPerThread;
  return is_built_in ? StreamHandle{} : runtime().streams[stream];
}

/// What the host waits for, or asks about, when it names a stream.
std::vector<WorkNumber> ends_of(cudaStream_t stream) {
  check_not_capturing(stream_of(stream),
                      "the stream is being captured, so no work runs in it to be waited for");
  check_unsafe_call();
  return runtime().queue.streams().ends_of(stream_of(stream));
}

/// Likewise for an event.
std::vector<WorkNumber> ends_of(cudaEvent_t handle) {
  const Event& event = runtime().events[handle];
  check_not_captured(event, true);
  check_unsafe_call();
  return {event.record};
}

cudaError_t record_with_flags(const char* name, cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return api(name, [&](const Actor& call) {
    require(flags <= cudaEventRecordExternal, "the flags are unknown");
    record_event(work_for(call, stream), event, flags == cudaEventRecordExternal);
  });
}

cudaError_t call_in_stream(const char* name, const HostFunction& function, unsigned flags) {
  return api(name, [&](const Actor& call) {
    require(function.function != nullptr || function.callback != nullptr, "the function is null");
    require(flags == 0, "the flags must be 0");
    const Work work = work_for(call, function.stream);
    if (function.callback != nullptr)
      check_not_capturing(work.stream, "a callback cannot be captured, though cudaLaunchHostFunc can");
    submit(work, function);
  });
}

/// To be told that work has not finished is no fault, so it is not announced as one.
template <class Targets>
cudaError_t query(const char* name, Targets targets) {
  bool has_finished = false;
  const cudaError_t result =
      api(name, [&](const Actor& call) { has_finished = runtime().queue.query(targets(), call.line); });
  return result == cudaSuccess && !has_finished ? cudaErrorNotReady : result;
}

}  // namespace

extern "C" {

cudaError_t cudaDeviceSynchronize() {
  return api(__func__, [](const Actor&) {
    check_no_capture();
    runtime().queue.wait_for_all();
  });
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return create_stream(__func__, stream, cudaStreamDefault, 0);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return create_stream(__func__, stream, flags, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return create_stream(__func__, stream, flags, priority);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return api(__func__, [&](const Actor&) {
    const size_t number = runtime().streams.remove(stream).number;
    abandon_capture(number);
    runtime().queue.streams().destroy(number);
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return api(__func__, [&](const Actor&) { give(flags, settings_of(stream).flags); });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return api(__func__, [&](const Actor&) { give(priority, settings_of(stream).priority); });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return api(__func__, [&](const Actor&) {
    if (least != nullptr) *least = 0;
    if (greatest != nullptr) *greatest = highest_priority;
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api(__func__, [&](const Actor&) { runtime().queue.wait_for(ends_of(stream)); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return query(__func__, [&] { return ends_of(stream); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return api(__func__, [&](const Actor& call) {
    require(flags <= cudaEventWaitExternal, "the flags are unknown");
    wait_for_event(work_for(call, stream), event, flags == cudaEventWaitExternal);
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return call_in_stream(__func__, {.function = function, .stream = stream, .data = data}, 0);
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
  return call_in_stream(__func__, {.callback = callback, .stream = stream, .data = data}, flags);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return api(__func__, [&](const Actor&) {
    require((flags & ~(cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess)) == 0,
            "the flags are unknown");
    require((flags & cudaEventInterprocess) == 0 || (flags & cudaEventDisableTiming) != 0,
            "an event for other processes needs cudaEventDisableTiming too");
    give(event, runtime().events.add({flags}));
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api(__func__, [&](const Actor&) { runtime().events.remove(event); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return record_with_flags(__func__, event, stream, 0);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return record_with_flags(__func__, event, stream, flags);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api(__func__, [&](const Actor&) { runtime().queue.wait_for(ends_of(event)); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return query(__func__, [&] { return ends_of(event); });
}

/// The time is what the simulator took, which says nothing about a GPU.
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return api(__func__, [&](const Actor&) {
    for (cudaEvent_t handle : {start, end}) check_not_captured(runtime().events[handle], false);
    const auto time_of = [](cudaEvent_t handle) {
      const Event& event = runtime().events[handle];
      if (event.record == 0 || (event.flags & cudaEventDisableTiming) != 0) {
        throw Failure{cudaErrorInvalidResourceHandle,
                      "an event was never recorded, or was made without timing"};
      }
      if (!runtime().queue.order().is_waited_for(event.record))
        throw Failure{cudaErrorNotReady,
                      "nothing has waited for the events; call cudaEventSynchronize first"};
      return *event.time;
    };
    give(milliseconds, std::chrono::duration<float, std::milli>(time_of(end) - time_of(start)).count());
  });
}

}  // extern "C"

}  // namespace warpschool::sim
