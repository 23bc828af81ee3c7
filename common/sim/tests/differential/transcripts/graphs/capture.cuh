/// @file
/// The scenes on stream capture.
#pragma once

#include <thread>

#include "set_up.cuh"

/// Prints what a call answers in the middle of a capture, and what the capture's end then answers.
template <class Call>
void show_during(const char* text, cudaStream_t origin, cudaStreamCaptureMode mode, Call call) {
  cudaMalloc(&memory, bytes);
  cudaEventRecord(earlier, other);
  cudaStreamBeginCapture(origin, mode);
  launch(origin);
  cudaEventRecord(event, origin);
  const cudaError_t result = call();
  const cudaError_t end = cudaStreamEndCapture(origin, &graph);
  std::printf("%s: %s, then %s\n", text, cudaGetErrorName(result), cudaGetErrorName(end));
  cudaDeviceSynchronize();
  cudaGetLastError();
}
#define DURING(...) show_during(#__VA_ARGS__, origin, mode, [&] { return __VA_ARGS__; })

template <class Call>
cudaError_t on_another_thread(Call call) {
  cudaError_t result = cudaSuccess;
  std::thread([&] { result = call(); }).join();
  return result;
}

cudaError_t relaxed_malloc() {
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  cudaThreadExchangeStreamCaptureMode(&mode);
  const cudaError_t result = cudaMalloc(&memory, bytes);
  cudaThreadExchangeStreamCaptureMode(&mode);
  return result;
}

void calls_during_capture(cudaStream_t origin, cudaStreamCaptureMode mode) {
  float time = 0;
  void* host = nullptr;
  DURING(cudaStreamSynchronize(origin));
  DURING(cudaStreamQuery(origin));
  DURING(cudaStreamSynchronize(other));
  DURING(cudaStreamSynchronize(nullptr));
  DURING(cudaDeviceSynchronize());
  DURING(cudaEventSynchronize(event));
  DURING(cudaEventQuery(event));
  DURING(cudaEventSynchronize(earlier));
  DURING(cudaEventElapsedTime(&time, earlier, event));
  DURING(cudaMalloc(&memory, bytes));
  DURING(cudaMallocManaged(&memory, bytes));
  DURING(cudaMallocHost(&host, bytes));
  DURING(cudaHostRegister(std::malloc(bytes), bytes, 0));
  DURING(cudaFree(memory));
  DURING(cudaFree(nullptr));
  DURING(cudaMallocAsync(&memory, bytes, other));
  DURING(cudaFreeAsync(memory, other));
  DURING(cudaFreeAsync(memory, origin));
  DURING(relaxed_malloc());
  DURING(on_another_thread([] { return cudaMalloc(&memory, bytes); }));
  DURING(on_another_thread([] { return cudaDeviceSynchronize(); }));
  DURING(launch(nullptr));
  DURING(launch(other));
  DURING(cudaMemcpy(device + 8, pageable, 4, cudaMemcpyHostToDevice));
  DURING(cudaMemcpy(pageable, device + 8, 4, cudaMemcpyDeviceToHost));
  DURING(cudaMemcpyAsync(pageable, device + 8, 4, cudaMemcpyDeviceToHost, other));
  DURING(cudaMemset(device + 8, 0, 4));
  DURING(cudaStreamIsCapturing(nullptr, &status));
  DURING(cudaStreamWaitEvent(nullptr, event));
}

void global_capture() { set_up(), calls_during_capture(stream, cudaStreamCaptureModeGlobal); }
void thread_local_capture() {
  set_up(), calls_during_capture(non_blocking, cudaStreamCaptureModeThreadLocal);
}
void relaxed_capture() { set_up(), calls_during_capture(non_blocking, cudaStreamCaptureModeRelaxed); }

void what_can_be_captured() {
  set_up();
  const cudaStream_t origin = stream;
  const cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  DURING(cudaMemcpyAsync(device, pageable, 4, cudaMemcpyHostToDevice, origin));
  DURING(cudaMemcpyAsync(pageable, device, 4, cudaMemcpyDeviceToHost, origin));
  DURING(cudaMemcpyAsync(pageable, pinned, 4, cudaMemcpyHostToHost, origin));
  DURING(cudaMemcpyAsync(device, pinned, 2 * bytes, cudaMemcpyHostToDevice, origin));
  DURING(cudaLaunchHostFunc(origin, on_host, nullptr));
  cudaGraphInstantiate(&runnable, graph, 0);
  DURING(cudaGraphLaunch(runnable, origin));
  DURING(cudaGraphLaunch(runnable, other));
  DURING(cudaStreamAddCallback(origin, callback, nullptr, 0));
  DURING(cudaStreamWaitEvent(origin, earlier));
  DURING(cudaStreamWaitEvent(origin, earlier, cudaEventWaitExternal));
  DURING(cudaEventRecordWithFlags(earlier, origin, cudaEventRecordExternal));
  DURING(cudaStreamBeginCapture(origin, mode));
  DURING(cudaStreamWaitEvent(other, event));
  DURING(cudaStreamWaitEvent(other, event), launch(other));
  DURING(cudaStreamWaitEvent(other, event), cudaStreamEndCapture(other, &graph));
  DURING(cudaStreamWaitEvent(other, event), cudaStreamSynchronize(other));
  DURING(on_another_thread([&] { return cudaStreamEndCapture(origin, &graph); }));
  cudaEvent_t fresh = nullptr;
  cudaEventCreate(&fresh);
  DURING(cudaStreamWaitEvent(origin, fresh));
  cudaMallocManaged(&managed, bytes);
  DURING(cudaStreamAttachMemAsync(origin, managed));
}

void course_of_a_capture() {
  set_up();
  SHOW(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamEndCapture(stream, &graph));
  SHOW(cudaEventRecordWithFlags(event, stream, cudaEventRecordExternal));
  SHOW(cudaStreamWaitEvent(stream, earlier, cudaEventWaitExternal));
  SHOW(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  VALUE(nodes());

  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  launch(stream, 1);
  cudaEventRecord(event, stream);
  cudaStreamWaitEvent(other, event);
  VALUE(status_of(other));
  launch(other, 2);
  launch(stream, 4);
  cudaEventRecord(event, other);
  cudaStreamWaitEvent(stream, event);
  launch(stream, 8);
  SHOW(cudaStreamEndCapture(stream, &graph));
  VALUE(status_of(other));
  VALUE(nodes());
  VALUE(edges());
  VALUE(roots());
  SHOW(cudaGraphInstantiate(&runnable, graph, 0));
  VALUE(sum_of_launch());
  float time = 0;
  SHOW(cudaEventQuery(event));
  SHOW(cudaEventSynchronize(event));
  SHOW(cudaEventElapsedTime(&time, earlier, event));
  SHOW(cudaStreamWaitEvent(other, event));

  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaStreamSynchronize(stream);
  VALUE(status_of(stream));
  SHOW(launch(stream));
  SHOW(cudaEventRecord(event, stream));
  SHOW(cudaStreamSynchronize(stream));
  SHOW(cudaMalloc(&memory, bytes));
  SHOW(cudaStreamEndCapture(stream, &graph));
  VALUE(graph == nullptr);
  VALUE(status_of(stream));
  SHOW(cudaGraphInstantiate(&runnable, graph, 0));

  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaStreamBeginCapture(other, cudaStreamCaptureModeGlobal);
  launch(other);
  cudaEventRecord(event, other);
  SHOW(cudaStreamWaitEvent(stream, event));
  SHOW(cudaStreamEndCapture(stream, &graph));
  SHOW(cudaStreamEndCapture(other, &graph));

  cudaStreamBeginCapture(other, cudaStreamCaptureModeGlobal);
  SHOW(cudaStreamDestroy(other));
  SHOW(cudaMalloc(&memory, bytes));
}
