/// @file
/// The runtime's answers about stream capture, graphs and memory pools. The scenes are in headers, since each
/// further program would take two more runs of nvcc.
#include "graphs/capture.cuh"
#include "graphs/memory.cuh"
#include "graphs/nodes.cuh"

void descriptions() {
  for (int code = cudaErrorStreamCaptureUnsupported; code <= cudaErrorGraphExecUpdateFailure; ++code) {
    if (code != cudaErrorTimeout) std::puts(cudaGetErrorString(static_cast<cudaError_t>(code)));
  }
  std::puts(cudaGetErrorString(cudaErrorIllegalState));
  std::puts(cudaGetErrorString(cudaErrorLaunchPendingCountExceeded));
}

int main() {
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  PLAY(global_capture);
  PLAY(thread_local_capture);
  PLAY(relaxed_capture);
  PLAY(what_can_be_captured);
  PLAY(course_of_a_capture);
  PLAY(building);
  PLAY(updating);
  PLAY(memory_nodes);
  PLAY(pools);
  PLAY(descriptions);
}
