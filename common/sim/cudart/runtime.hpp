/// @file
/// The state behind the stand-in for libcudart, and the frame that each of its functions runs in.
#pragma once

#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <atomic>
#include <mutex>

#include "sim/checkers/checker.hpp"
#include "sim/cudart/host_watch.hpp"
#include "sim/exec/program.hpp"
#include "sim/observers/technique.hpp"
#include "sim/queue/streams.hpp"

namespace warpschool::sim {

/// Everything that the simulator knows. There is one, and it is never destroyed, because a program may make
/// runtime calls from its own destructors at exit.
struct Runtime {
  Runtime();

  Device device{turing};                           ///< The card.
  Program program{device};                         ///< Its code.
  Streams streams{device};                         ///< Its queued work.
  Diagnostics diagnostics{device.lines};           ///< The findings.
  HostWatch host_watch;                            ///< Notices what the host touches too early.
  Technique technique;                             ///< Tallies for the test harness.
  std::vector<std::unique_ptr<Checker>> checkers;  ///< One of each.

  std::recursive_mutex mutex;         ///< Held during each runtime call.
  std::atomic<int> depth = 0;         ///< How many runtime calls are under way.
  bool is_exiting = false;            ///< Whether the program has ended, and only its queued work is left.
  bool has_refused = false;           ///< Whether something was unsupported. What follows is a symptom.
  bool is_reset_after_fault = false;  ///< A reset does not cure a fault; it only changes the error.
};

/// The one Runtime.
Runtime& runtime();

/// The limits of its card.
inline const DeviceSpec& spec() { return runtime().device.spec; }

/// Thrown inside a runtime call to make it fail.
struct Failure {
  cudaError_t code;         ///< What the call returns.
  std::string explanation;  ///< What was wrong with it.
  bool is_launch = false;   ///< Whether it refuses to launch a kernel.
};

/// Fails with cudaErrorInvalidValue unless the condition holds.
inline void require(bool condition, const char* explanation) {
  if (!condition) throw Failure{cudaErrorInvalidValue, explanation};
}

/// Stores a call's result, and fails if there is nowhere to store it.
template <class T, class Value>
void give(T* result, const Value& value) {
  require(result != nullptr, "the pointer for its result is null");
  *result = value;
}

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

/// The number of the stream that a handle names.
/// @throws Failure if it names none.
size_t stream_of(cudaStream_t handle);

/// Queues work for a runtime call, and returns a clock that includes it.
inline StreamClock enqueue(const Actor& call, cudaStream_t stream, std::function<void(const Work&)> run) {
  return runtime().streams.enqueue({.name = call.call, .line = call.line, .stream = stream_of(stream)},
                                   std::move(run));
}

}  // namespace warpschool::sim
