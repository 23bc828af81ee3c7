/// @file
/// The runtime calls for streams and events.
#include <chrono>

#include "sim/cudart/runtime.hpp"

namespace warpschool::sim {
namespace {

using Clock = std::chrono::steady_clock;

struct StreamHandle {
  size_t number = 0;
  unsigned flags = 0;
};

struct Event {
  unsigned flags = 0;
  StreamClock clock;  ///< Empty until it is recorded.
  std::shared_ptr<std::optional<Clock::time_point>> reached;
};

/// Handles count up and are never used twice, so that a destroyed one is always recognised.
template <class Handle, class Object>
class Handles {
 public:
  explicit Handles(const char* noun) : noun_(noun) {}

  Handle add(const Object& object) {
    return objects_.emplace(reinterpret_cast<Handle>(++last_), object).first->first;
  }

  Object& operator[](Handle handle) {
    const auto found = objects_.find(handle);
    if (found == objects_.end())
      throw Failure{cudaErrorInvalidResourceHandle,
                    fmt::format("the {} was never created, or has been destroyed", noun_)};
    return found->second;
  }

  Object remove(Handle handle) {
    Object object = (*this)[handle];
    objects_.erase(handle);
    return object;
  }

 private:
  const char* noun_;
  std::map<Handle, Object> objects_;
  uintptr_t last_ = 0x5000;
};

auto& stream_handles = *new Handles<cudaStream_t, StreamHandle>("stream");
auto& events = *new Handles<cudaEvent_t, Event>("event");

cudaError_t create_stream(const char* name, cudaStream_t* stream, unsigned flags) {
  return api(name, [&](const Actor&) {
    require(flags <= cudaStreamNonBlocking, "the flags are unknown");
    give(stream, nullptr);
    *stream = stream_handles.add({runtime().streams.create(flags != cudaStreamNonBlocking), flags});
  });
}

cudaError_t record_event(const char* name, cudaEvent_t handle, cudaStream_t stream) {
  return api(name, [&](const Actor& call) {
    Event& event = events[handle];
    const auto reached = std::make_shared<std::optional<Clock::time_point>>();
    event.clock = enqueue(call, stream, [reached](const Work&) { *reached = Clock::now(); });
    event.reached = reached;
  });
}

cudaError_t call_in_stream(const char* name, cudaStream_t stream, const std::function<void()>& function) {
  return api(name, [&](const Actor& call) {
    enqueue(call, stream, [function](const Work&) {
      if (!runtime().is_exiting) function();
    });
  });
}

}  // namespace

size_t stream_of(cudaStream_t handle) {
  if (handle == nullptr || handle == cudaStreamLegacy) return Streams::default_stream;
  if (handle != cudaStreamPerThread) return stream_handles[handle].number;
  thread_local const size_t own = runtime().streams.create(true);
  return own;
}

extern "C" {

cudaError_t cudaDeviceSynchronize() {
  return api(__func__, [](const Actor&) { runtime().streams.wait_for_all(); });
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return create_stream(__func__, stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return create_stream(__func__, stream, flags);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int) {
  return create_stream(__func__, stream, flags);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return api(__func__,
             [&](const Actor&) { runtime().streams.destroy(stream_handles.remove(stream).number); });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return api(__func__, [&](const Actor&) {
    give(flags, stream_of(stream) == Streams::default_stream || stream == cudaStreamPerThread
                    ? 0
                    : stream_handles[stream].flags);
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t, cudaStreamCaptureStatus* status) {
  return api(__func__, [&](const Actor&) { give(status, cudaStreamCaptureStatusNone); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api(__func__, [&](const Actor&) { runtime().streams.wait_for(stream_of(stream)); });
}

/// Nothing runs in the background, so a loop that asks would never end unless asking ran the work.
cudaError_t cudaStreamQuery(cudaStream_t stream) { return cudaStreamSynchronize(stream); }

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
  return api(__func__,
             [&](const Actor&) { runtime().streams.order_after(stream_of(stream), events[event].clock); });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return call_in_stream(__func__, stream, [=] { function(data); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned) {
  return call_in_stream(__func__, stream, [=] { callback(stream, cudaSuccess, data); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return api(__func__, [&](const Actor&) {
    require((flags & ~(cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess)) == 0,
            "the flags are unknown");
    give(event, events.add({flags}));
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api(__func__, [&](const Actor&) { events.remove(event); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return record_event(__func__, event, stream);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned) {
  return record_event(__func__, event, stream);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api(__func__, [&](const Actor&) { runtime().streams.wait_for(events[event].clock); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) { return cudaEventSynchronize(event); }

/// The time is what the simulator took, which says nothing about a GPU.
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return api(__func__, [&](const Actor&) {
    const auto time_of = [](const Event& event) {
      if (!event.reached || (event.flags & cudaEventDisableTiming) != 0) {
        throw Failure{cudaErrorInvalidResourceHandle,
                      "an event was never recorded, or was made without timing"};
      }
      if (!*event.reached)
        throw Failure{cudaErrorNotReady,
                      "nothing has waited for the events; call cudaEventSynchronize first"};
      return **event.reached;
    };
    give(milliseconds,
         std::chrono::duration<float, std::milli>(time_of(events[end]) - time_of(events[start])).count());
  });
}

}  // extern "C"

}  // namespace warpschool::sim
