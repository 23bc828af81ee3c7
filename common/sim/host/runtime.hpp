/// @file
/// The state behind the stand-in for libcudart, and the frame that each of its functions runs in.
#pragma once

#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <mutex>

#include "sim/checkers/checker.hpp"
#include "sim/exec/program.hpp"
#include "sim/host/handles.hpp"
#include "sim/host/host_watch.hpp"
#include "sim/observers/technique.hpp"
#include "sim/queue/work_queue.hpp"

namespace warpschool::sim {

/// The lock that each runtime call holds. Pages of the host are locked as it is let go.
RuntimeLock& runtime_lock();

/// Those pages.
PageLocks& page_locks();

/// Everything that the simulator knows. There is one, and it is never destroyed, because a program may make
/// runtime calls from its own destructors at exit.
struct Runtime {
  Runtime();

  Device device;                                   ///< The card.
  Program program{device};                         ///< Its code.
  WorkQueue queue{program, runtime_lock()};        ///< Its queued work.
  Diagnostics diagnostics{device.lines};           ///< The findings.
  HostWatch host_watch{device, page_locks()};      ///< Notices what the host touches too early.
  Technique technique;                             ///< Tallies for the test harness.
  std::vector<std::unique_ptr<Checker>> checkers;  ///< One of each.

  Handles<cudaStream_t, StreamHandle> streams{"stream"};  ///< Those that the program has made.
  Handles<cudaEvent_t, Event> events{"event"};            ///< Likewise.

  bool has_refused = false;           ///< Whether something was unsupported. What follows is a symptom.
  bool is_reset_after_fault = false;  ///< A reset does not cure a fault; it only changes the error.
};

/// The one Runtime.
Runtime& runtime();

/// The limits of its card.
inline const DeviceSpec& spec() { return runtime().device.spec; }

/// Runs the body of a runtime function and returns its error code. The body learns which call it is and from
/// which line. After a kernel has faulted it does not run, and every call returns that kernel's error.
/// @param name The function's name.
/// @param body May throw Failure, Unsupported or ptx::ParseError.
/// @param line The user's line, if it is known better than from the stack.
cudaError_t api(const char* name, const std::function<void(const Actor&)>& body, LineId line = no_line);

/// As api(), for a call that only asks about the card, and so still works after a kernel has faulted.
cudaError_t inquiry(const char* name, const std::function<void(const Actor&)>& body);

/// This thread's last error, as cudaGetLastError() returns it.
cudaError_t& last_error();

/// The error that a faulted kernel has left behind, or cudaSuccess.
cudaError_t sticky_error();

/// The name of an error code, such as "cudaErrorInvalidValue".
const char* error_name(cudaError_t error);

/// What a null stream stands for in this thread's runtime call. `--default-stream per-thread` changes it.
inline thread_local cudaStream_t null_stream = cudaStreamLegacy;

/// The number of the stream that a handle names.
/// @throws Failure if it names none.
size_t stream_of(cudaStream_t handle);

/// Describes the work of a runtime call in a stream.
/// @throws Failure if the handle names none.
inline Work work_for(const Actor& call, cudaStream_t stream) {
  return {.name = call.call, .line = call.line, .stream = stream_of(stream)};
}

}  // namespace warpschool::sim
