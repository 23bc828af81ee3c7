/// @file
/// Races between streams.
#include "scenario.hpp"

__global__ void produce(int* data) {
  data[threadIdx.x] = 7;  // blame: two_streams non_blocking wrong_event data_after_the_flag
}

__global__ void consume(const int* data, int* copy) {
  const int t = threadIdx.x;
  copy[t] = data[t];  // blame: two_streams non_blocking wrong_event copy_in_flight data_after_the_flag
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

/// The fences on the two sides of a flag.
enum class Fences { both, none_to_acquire, only_for_the_block };

__global__ void publish(int* data, int* flag, Fences fences) {
  if (data != nullptr) *data = 7;  // blame: flag_not_acquired flag_for_one_block flag_of_another_kernel
  fences == Fences::only_for_the_block ? __threadfence_block() : __threadfence();
  atomicExch(flag, 1);
}

__global__ void await(const int* data, int* flag, Fences fences) {
  while (atomicAdd(flag, 0) == 0) {
  }
  if (fences != Fences::none_to_acquire) __threadfence();
  if (data != nullptr) flag[1] = *data;  // blame: flag_not_acquired flag_for_one_block flag_of_another_kernel
}

void pass_by_flag(Fences fences) {
  int* data = filled(1);
  int* flag = filled(2);
  publish<<<1, 1, 0, new_stream()>>>(data, flag, fences);
  await<<<1, 1, 0, new_stream()>>>(data, flag, fences);
  EXPECT(on_host(flag, 2)[1] == 7);
}
SCENARIO(flag_between_streams, "pass") { pass_by_flag(Fences::both); }
SCENARIO(flag_not_acquired, "data-race") { pass_by_flag(Fences::none_to_acquire); }
SCENARIO(flag_for_one_block, "data-race") { pass_by_flag(Fences::only_for_the_block); }

// The flag comes from a thread with the same numbers as the writer's, but in another kernel.
SCENARIO(flag_of_another_kernel, "data-race") {
  int* data = filled(1);
  int* unused_flag = filled(1);
  int* flag = filled(2);
  publish<<<1, 1, 0, new_stream()>>>(data, unused_flag, Fences::both);
  publish<<<1, 1, 0, new_stream()>>>(nullptr, flag, Fences::both);
  await<<<1, 1, 0, new_stream()>>>(data, flag, Fences::both);
}

/// Kernels of their own set the flag and wait for it, and the streams order the data with those.
void signal_between(bool is_data_first) {
  int* data = filled(32);
  int* copy = filled(32);
  int* flag = filled(1);
  cudaStream_t first = new_stream();
  cudaStream_t second = new_stream();
  if (is_data_first) produce<<<1, 32, 0, first>>>(data);
  publish<<<1, 1, 0, first>>>(nullptr, flag, Fences::both);
  if (!is_data_first) produce<<<1, 32, 0, first>>>(data);
  await<<<1, 1, 0, second>>>(nullptr, flag, Fences::both);
  consume<<<1, 32, 0, second>>>(data, copy);
}
SCENARIO(data_before_the_flag, "pass") { signal_between(true); }
SCENARIO(data_after_the_flag, "data-race") { signal_between(false); }
