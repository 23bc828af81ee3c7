/// @file
/// Where a runtime call's work goes: into the queue, or into a graph while its stream is being captured.
///
/// A call that a capture cannot allow fails, and *invalidates* the capture, which then gives no graph.
/// tests/differential has a GPU's answer for each rule. Every function here may throw Failure.
#pragma once

#include <thread>

#include "sim/host/graph.hpp"

namespace warpschool::sim {

/// One capture, from cudaStreamBeginCapture to its end. Events draw more streams into it.
struct Capture {
  uint64_t id = 0;                          ///< Never used twice.
  cudaStreamCaptureMode mode;               ///< Whose unsafe calls it forbids.
  size_t origin = 0;                        ///< The stream that began it.
  std::thread::id thread;                   ///< The thread that did.
  LineId began_at = no_line;                ///< The line that did.
  cudaGraph_t graph = nullptr;              ///< What it has captured.
  bool owns_graph = true;                   ///< False if the program has given it that graph.
  std::optional<LineId> invalidated_at;     ///< The first call that it could not allow.
  std::map<size_t, NodeList> dependencies;  ///< For each of its streams: those of the next node.
};

/// Queues an operation in the stream that `work` names, or captures it.
void submit(Work work, Operation operation);

/// As submit(), and waits for the operation unless it has been captured.
void submit_and_wait(Work work, Operation operation);

/// Whether submit() would capture work in this stream.
bool is_capturing(size_t stream);

/// Calls a function, and returns a node for all that it has submitted. None of that is queued.
NodeContent captured_from(const std::function<void()>& function);

/// The capture that a stream is in, or null. It fails for the legacy default stream if that could not be
/// used.
Capture* capture_of(size_t stream);

/// Begins a capture, into a graph and after some of its nodes if one is given.
void begin_capture(const Work& work, cudaStreamCaptureMode mode, cudaGraph_t graph, NodeList dependencies);

/// Ends the capture that began in this stream, and returns its graph.
cudaGraph_t end_capture(size_t stream);

/// Ends a capture that began in a stream which is being destroyed, or takes that stream out of another's.
void abandon_capture(size_t stream);

/// Whether a capture is filling this graph.
bool is_being_captured(cudaGraph_t graph);

/// Records an event. In a capture that only marks a place, unless it is external and so becomes a node.
void record_event(const Work& work, cudaEvent_t handle, bool is_external);

/// Makes a stream wait for an event. One that was recorded in a capture draws the stream into that.
void wait_for_event(const Work& work, cudaEvent_t handle, bool is_external);

/// Fails unless an event's last record was outside any capture, as is needed to wait for it or to time it.
void check_not_captured(const Event& event, bool invalidates);

/// Fails a call that cannot be captured if this stream is being captured, or would wait for one that is.
void check_not_capturing(size_t stream, const char* explanation);

/// Fails a call that waits for the whole device if any stream is being captured.
void check_no_capture();

/// Fails a call that would take effect now, and not in a graph's launches, if the captures' modes forbid it.
void check_unsafe_call();

/// Which captures forbid this thread's unsafe calls. cudaThreadExchangeStreamCaptureMode sets it.
inline thread_local cudaStreamCaptureMode thread_capture_mode = cudaStreamCaptureModeGlobal;

/// "line 12 of sum.cu", for the explanation of a failure.
std::string line_name(LineId line);

}  // namespace warpschool::sim
