/// @file
/// Races between streams, and between the device and the host.
#include "scenario.hpp"

__global__ void produce(int* data) {
  data[threadIdx.x] = 7;  // blame: two_streams non_blocking wrong_event host_reads_early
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

int* managed(size_t count) {
  int* memory = nullptr;
  cudaMallocManaged(&memory, count * sizeof(int));
  return memory;
}

int read_managed(int index, bool waits) {
  int* data = managed(64);
  data[index] = 1;
  produce<<<1, 32>>>(data);
  if (waits) cudaDeviceSynchronize();
  return data[index];  // blame: host_reads_early
}
SCENARIO(host_reads_early, "data-race") { read_managed(5, false); }
SCENARIO(host_reads_after_waiting, "pass") { EXPECT(read_managed(5, true) == 7); }
SCENARIO(host_reads_another_part, "pass") { EXPECT(read_managed(40, false) == 1); }

SCENARIO(host_reuses_source, "data-race") {
  int* source = pinned(32);
  cudaMemcpyAsync(unwritten(32), source, 128, cudaMemcpyHostToDevice);  // blame: host_reuses_source
  source[3] = 1;                                                        // blame: host_reuses_source
}
SCENARIO(host_only_reads_source, "pass") {
  int* source = pinned(32);
  source[3] = 1;
  cudaMemcpyAsync(unwritten(32), source, 128, cudaMemcpyHostToDevice);
  EXPECT(source[3] == 1);
}
SCENARIO(pageable_source_is_taken_at_once, "pass") {
  std::vector source(32, 1);
  int* data = unwritten(32);
  cudaMemcpyAsync(data, source.data(), 128, cudaMemcpyHostToDevice, new_stream());
  source[3] = 2;
  EXPECT(on_host(data, 32) == std::vector(32, 1));
}
