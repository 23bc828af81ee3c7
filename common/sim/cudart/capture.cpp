/// @file
/// The runtime calls that begin, end and describe a stream capture.
#include "sim/host/capture.hpp"

#include "sim/cudart/edge_data.hpp"

namespace warpschool::sim {
namespace {

cudaStreamCaptureStatus status_of(const Capture* capture) {
  if (capture == nullptr) return cudaStreamCaptureStatusNone;
  return capture->invalidated_at ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive;
}

}  // namespace

extern "C" {

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return api(__func__, [&](const Actor& call) { begin_capture(work_for(call, stream), mode, nullptr, {}); });
}

#if CUDART_VERSION >= 12030
cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t* dependencies, const cudaGraphEdgeData* data,
                                          size_t count, cudaStreamCaptureMode mode) {
  return api(__func__, [&](const Actor& call) {
    require_plain_edges(data, count);
    begin_capture(work_for(call, stream), mode, graph, nodes_of(graph, dependencies, count));
  });
}
#endif

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* result) {
  return api(__func__, [&](const Actor& call) {
    if (result != nullptr) *result = nullptr;
    cudaGraph_t graph = end_capture(stream_of(stream));
    if (!graphs()[graph].is_child) graph_leaks().add(reinterpret_cast<uint64_t>(graph), call.line);
    if (result != nullptr) *result = graph;
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return api(__func__, [&](const Actor&) {
    require(mode != nullptr, "the pointer to the mode is null");
    require_among(*mode, cudaStreamCaptureModeGlobal, cudaStreamCaptureModeRelaxed, "the mode is unknown");
    std::swap(*mode, thread_capture_mode);
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return api(__func__, [&](const Actor&) { give(status, status_of(capture_of(stream_of(stream)))); });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** dependencies,
                                     WITH_EDGE_DATA(const cudaGraphEdgeData** data, ) size_t* count) {
  return api("cudaStreamGetCaptureInfo", [&](const Actor&) {
    const Capture* capture = capture_of(stream_of(stream));
    give(status, status_of(capture));
    if (*status != cudaStreamCaptureStatusActive) return;
    const NodeList& nodes = capture->dependencies.at(stream_of(stream));
    if (id != nullptr) *id = capture->id;
    if (graph != nullptr) *graph = capture->graph;
    if (dependencies != nullptr) *dependencies = nodes.data();
    if (count != nullptr) *count = nodes.size();
#if CUDART_VERSION >= 13000
    thread_local std::vector<cudaGraphEdgeData> plain_edges;
    plain_edges.resize(std::max(plain_edges.size(), nodes.size()));
    if (data != nullptr) *data = plain_edges.data();
#endif
  });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* dependencies,
                                                WITH_EDGE_DATA(const cudaGraphEdgeData* data, ) size_t count,
                                                unsigned flags) {
  return api(__func__, [&](const Actor&) {
    WITH_EDGE_DATA(require_plain_edges(data, count));
    require(flags <= cudaStreamSetCaptureDependencies, "the flags are unknown");
    if (!is_capturing(stream_of(stream)))
      throw Failure{cudaErrorIllegalState, "the stream is not being captured"};
    Capture& capture = *capture_of(stream_of(stream));
    const NodeList given = nodes_of(capture.graph, dependencies, count);
    NodeList& nodes = capture.dependencies[stream_of(stream)];
    std::erase_if(nodes, [&](cudaGraphNode_t node) {
      return flags == cudaStreamSetCaptureDependencies || std::ranges::count(given, node) != 0;
    });
    nodes.insert(nodes.end(), given.begin(), given.end());
  });
}

}  // extern "C"

}  // namespace warpschool::sim
