/// @file
/// Host code that touches memory before it has waited, and host code that waits in other ways than by a call.
#include <fcntl.h>
#include <semaphore.h>
#include <unistd.h>

#include <cuda/atomic>

#include "scenario.hpp"

__global__ void produce(int* data) {
  data[threadIdx.x] = 7;  // blame: host_reads_early wrong_stream query_is_ignored empty_stream
}

cudaStream_t new_stream() {
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  return stream;
}

int* pinned(size_t count) {
  int* memory = nullptr;
  cudaMallocHost(&memory, count * sizeof(int));
  return memory;
}

int* managed(size_t count) {
  int* memory = nullptr;
  cudaMallocManaged(&memory, count * sizeof(int));
  return memory;
}

/// Launches in a stream, calls `wait` with that stream, and reads one element.
template <class Wait>
int read_after(Wait wait, int index = 5, cudaStream_t stream = new_stream()) {
  int* data = managed(64);
  data[index] = 1;
  produce<<<1, 32, 0, stream>>>(data);
  wait(stream);
  return data[index];  // blame: host_reads_early wrong_stream query_is_ignored empty_stream
}

void run_on(cudaStream_t /*stream*/) {}

void wait_for_another(cudaStream_t /*stream*/) {
  cudaStream_t other = new_stream();
  produce<<<1, 32, 0, other>>>(managed(32));
  cudaStreamSynchronize(other);
}

void poll(cudaStream_t stream) {
  while (cudaStreamQuery(stream) == cudaErrorNotReady) {
  }
}

SCENARIO(host_reads_early, "data-race") { read_after(run_on); }
SCENARIO(host_reads_another_part, "pass") { EXPECT(read_after(run_on, 40) == 1); }
SCENARIO(right_stream, "pass") { EXPECT(read_after(cudaStreamSynchronize) == 7); }
SCENARIO(wrong_stream, "data-race") { read_after(wait_for_another); }
SCENARIO(query_is_ignored, "data-race") { read_after(cudaStreamQuery); }
SCENARIO(query_in_a_loop, "pass") { EXPECT(read_after(poll) == 7); }
SCENARIO(empty_stream, "data-race") {
  read_after([](auto) { cudaStreamSynchronize(new_stream()); }, 5, nullptr);
}

__global__ void count(int* total) {
  atomicAdd(total, 1);  // blame: host_reads_counter
}
int read_counter(bool waits) {
  int* total = managed(1);
  *total = 0;
  count<<<2, 32>>>(total);
  if (waits) cudaDeviceSynchronize();
  return *total;  // blame: host_reads_counter
}
SCENARIO(host_reads_counter, "data-race") { read_counter(false); }
SCENARIO(host_reads_finished_counter, "pass") { EXPECT(read_counter(true) == 64); }

__global__ void produce_through(int** holder) {
  (*holder)[threadIdx.x] = 7;  // blame: pointer_in_memory
}
SCENARIO(pointer_in_memory, "data-race") {
  int* data = managed(32);
  produce_through<<<1, 32>>>(on_device(std::vector{data}));
  data[1] = 0;  // blame: pointer_in_memory
}

/// Copies the middle third of 96 elements, and then writes the first third and one more element.
void write_during_upload(int* source, int last) {
  int* to = unwritten(32);
  cudaMemcpyAsync(to, source + 32, 128, cudaMemcpyDefault);  // blame: second_touch registered_source
  for (int i = 0; i < 32; ++i) source[i] = source[32 + i];
  source[last] = 1;  // blame: second_touch registered_source
  cudaDeviceSynchronize();
}
SCENARIO(touches_beside_the_source, "pass") { write_during_upload(pinned(96), 64); }
#ifdef __x86_64__
SCENARIO(second_touch, "data-race") { write_during_upload(pinned(96), 63); }
SCENARIO(registered_source, "data-race") {
  std::vector<int> source(96);
  cudaHostRegister(source.data(), 96 * sizeof(int), 0);
  write_during_upload(source.data(), 63);
}
#endif

int read_registered(int* memory, size_t count, bool waits) {
  const int* data = filled(count, 7);
  cudaHostRegister(memory, count * sizeof(int), 0);
  cudaMemcpyAsync(memory, data, count * sizeof(int), cudaMemcpyDeviceToHost);  // blame: registered_vector
  if (waits) std::printf("%zu\n", std::vector<int>(100).size());  // The heap is in use on the same page.
  if (waits) cudaDeviceSynchronize();
  const int first = memory[0];  // blame: registered_vector
  cudaHostUnregister(memory);
  return first;
}
SCENARIO(registered_vector, "data-race") { read_registered(std::vector<int>(50).data(), 50, false); }
SCENARIO(registered_vector_after_waiting, "pass") {
  EXPECT(read_registered(std::vector<int>(50).data(), 50, true) == 7);
}
SCENARIO(registered_stack, "pass") {
  int array[5000];
  EXPECT(read_registered(array, 5000, true) == 7);
}

/// Downloads one element to each of 2,000 places, and reads the first of them.
int read_first_of_many(bool waits) {
  constexpr size_t copies = 2000;
  int* results = pinned(copies);
  const int* data = filled(1, 7);
  for (size_t i = 0; i < copies; ++i)
    cudaMemcpyAsync(results + i, data, 4, cudaMemcpyDeviceToHost);  // blame: first_of_many_copies
  if (waits) cudaDeviceSynchronize();
  return results[0];  // blame: first_of_many_copies
}
SCENARIO(first_of_many_copies, "data-race") { read_first_of_many(false); }
SCENARIO(many_copies_and_one_wait, "pass") { EXPECT(read_first_of_many(true) == 7); }

constexpr size_t tall = 5000;
constexpr size_t wide = 4096;
__global__ void fill_column(int* matrix) {
  matrix[blockIdx.x * wide] = 7;  // blame: last_of_many_pages
}
int read_last_row(size_t column) {
  int* matrix = managed(tall * wide);
  fill_column<<<tall, 1>>>(matrix);
  const int between_the_rows = matrix[wide / 2];
  return between_the_rows + matrix[(tall - 1) * wide + column];  // blame: last_of_many_pages
}
SCENARIO(last_of_many_pages, "data-race") { read_last_row(0); }
SCENARIO(beside_many_pages, "pass") { EXPECT(read_last_row(wide / 2) == 0); }

int read_last_of_many_registered(bool waits) {
  constexpr size_t buffers = 40;
  constexpr size_t stride = 2048;
  std::vector<int> memory(buffers * stride + 1);
  const int* data = filled(1, 7);
  for (size_t i = 1; i <= buffers; ++i) {
    cudaHostRegister(&memory[i * stride], sizeof(int), 0);
    cudaMemcpyAsync(&memory[i * stride], data, 4, cudaMemcpyDeviceToHost);  // blame: many_registered
  }
  if (waits) cudaDeviceSynchronize();
  const int last = memory.back();  // blame: many_registered
  for (size_t i = 1; i <= buffers; ++i) cudaHostUnregister(&memory[i * stride]);
  return last;
}
SCENARIO(many_registered, "data-race") { read_last_of_many_registered(false); }
SCENARIO(many_registered_after_waiting, "pass") { EXPECT(read_last_of_many_registered(true) == 7); }

void read_file_during_upload(int first) {
  int* chunks = pinned(64);
  const int file = open("/dev/zero", O_RDONLY);
  cudaMemcpyAsync(unwritten(32), chunks, 128, cudaMemcpyHostToDevice);  // blame: file_read_into_source
  EXPECT(read(file, chunks + first, 128) == 128);                       // blame: file_read_into_source
}
SCENARIO(file_read_into_next_chunk, "pass") { read_file_during_upload(32); }
SCENARIO(file_read_into_source, "data-race") { read_file_during_upload(16); }

SCENARIO(pageable_source_is_taken_at_once, "pass") {
  std::vector source(32, 1);
  int* data = unwritten(32);
  cudaMemcpyAsync(data, source.data(), 128, cudaMemcpyHostToDevice, new_stream());
  source[3] = 2;
  EXPECT(on_host(data, 32) == std::vector(32, 1));
}

int fill_in_stream_and_copy(int* source) {
  int* data = unwritten(1);
  *source = 0;
  const auto fill = [](void* memory) { *static_cast<int*>(memory) = 7; };
  cudaLaunchHostFunc(nullptr, fill, source);                           // blame: function_fills_pageable
  cudaMemcpyAsync(data, source, sizeof(int), cudaMemcpyHostToDevice);  // blame: function_fills_pageable
  return on_host(data, 1)[0];
}
SCENARIO(function_fills_pinned, "pass") { EXPECT(fill_in_stream_and_copy(pinned(1)) == 7); }
SCENARIO(function_fills_pageable, "data-race") { fill_in_stream_and_copy(std::vector<int>(1).data()); }

SCENARIO(copy_behind_a_function, "data-race") {
  int* result = pinned(1);
  const int* data = filled(1);
  cudaLaunchHostFunc(
      nullptr, [](void*) {}, nullptr);
  cudaMemcpyAsync(result, data, sizeof(int), cudaMemcpyDeviceToHost);  // blame: copy_behind_a_function
  *result = 1;                                                         // blame: copy_behind_a_function
}

SCENARIO(fill_behind_a_function, "data-race") {
  int* result = pinned(1);
  cudaLaunchHostFunc(
      nullptr, [](void*) {}, nullptr);
  cudaMemsetAsync(result, 0, sizeof(int));  // blame: fill_behind_a_function
  *result = 1;                              // blame: fill_behind_a_function
}

__global__ void copy_volatile(volatile int* on_device, int* result) {
  *result = *on_device;  // blame: volatile_is_not_for_the_host
}
SCENARIO(volatile_is_not_for_the_host, "data-race") {
  int* result = managed(1);
  copy_volatile<<<1, 1>>>(filled(1), result);
  *result = 1;  // blame: volatile_is_not_for_the_host
}

SCENARIO(function_wakes_the_host, "pass") {
  static sem_t finished;
  sem_init(&finished, 0, 0);
  int* data = pinned(32);
  produce<<<1, 32>>>(data);
  cudaLaunchHostFunc(
      nullptr, [](void*) { sem_post(&finished); }, nullptr);
  sem_wait(&finished);
  EXPECT(data[3] == 7);
}

using Flag = cuda::atomic_ref<int, cuda::thread_scope_system>;

__global__ void answer_the_host(int* question, int* answer, int* data) {
  while (Flag(*question).load(cuda::memory_order_acquire) == 0) {
  }
  *data += 1;
  Flag(*answer).store(1, cuda::memory_order_release);
}
SCENARIO(kernel_talks_to_the_host, "pass") {
  int* memory = pinned(3);
  memory[0] = memory[1] = 0;
  answer_the_host<<<1, 1>>>(memory, memory + 1, memory + 2);
  usleep(20'000);  // The kernel starts, and polls.
  memory[2] = 6;
  Flag(memory[0]).store(1);
  while (Flag(memory[1]).load() == 0) {
  }
  EXPECT(memory[2] == 7);
}
