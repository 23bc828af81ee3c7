/// @file
/// Races between streams.
#include "scenario.hpp"

__global__ void produce(int* data) {
  data[threadIdx.x] = 7;  // blame: two_streams non_blocking wrong_event
}

__global__ void consume(const int* data, int* copy) {
  copy[threadIdx.x] = data[threadIdx.x];  // blame: two_streams non_blocking wrong_event copy_in_flight
}

cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, flags);
  return stream;
}

/// Produces in one stream and consumes in another, with `between` called between the two.
template <class Between>
void hand_over(cudaStream_t first, cudaStream_t second, Between between) {
  int* data = unwritten(32);
  int* copy = unwritten(32);
  produce<<<1, 32, 0, first>>>(data);
  between(first, second);
  consume<<<1, 32, 0, second>>>(data, copy);
  cudaStreamSynchronize(second);
  on_host(copy, 32);
}

void nothing(cudaStream_t, cudaStream_t) {}

void order_by_event(cudaStream_t first, cudaStream_t second) {
  cudaEvent_t done = nullptr;
  cudaEventCreate(&done);
  cudaEventRecord(done, first);
  cudaStreamWaitEvent(second, done);
}

SCENARIO(two_streams, "data-race") { hand_over(new_stream(), new_stream(), nothing); }
SCENARIO(non_blocking, "data-race") { hand_over(nullptr, new_stream(cudaStreamNonBlocking), nothing); }
SCENARIO(wrong_event, "data-race") {
  hand_over(new_stream(), new_stream(), [](auto, auto second) { order_by_event(new_stream(), second); });
}
SCENARIO(event_between, "pass") { hand_over(new_stream(), new_stream(), order_by_event); }
SCENARIO(after_default_stream, "pass") { hand_over(nullptr, new_stream(), nothing); }
SCENARIO(before_default_stream, "pass") { hand_over(new_stream(), nullptr, nothing); }
SCENARIO(host_waits_between, "pass") {
  hand_over(new_stream(), new_stream(), [](auto first, auto) { cudaStreamSynchronize(first); });
}
SCENARIO(default_stream_between, "pass") {
  hand_over(new_stream(), new_stream(), [](auto, auto) { cudaMemsetAsync(unwritten(1), 0, sizeof(int)); });
}

SCENARIO(separate_halves, "pass") {
  int* data = unwritten(64);
  produce<<<1, 32, 0, new_stream()>>>(data);
  produce<<<1, 32, 0, new_stream()>>>(data + 32);
  EXPECT(on_host(data, 64) == std::vector(64, 7));
}

int* pinned(size_t count) {
  int* memory = nullptr;
  cudaMallocHost(&memory, count * sizeof(int));
  return memory;
}

SCENARIO(copy_in_flight, "data-race") {
  int* data = filled(32);
  int* copy = filled(32);
  cudaMemcpyAsync(data, pinned(32), 128, cudaMemcpyHostToDevice, new_stream());  // blame: copy_in_flight
  consume<<<1, 32, 0, new_stream()>>>(data, copy);
}
