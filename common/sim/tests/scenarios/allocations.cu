/// @file
/// Each kind of memory with the calls that are right and wrong for it.
#include "scenario.hpp"

__global__ void produce(int* data) {
  data[threadIdx.x] = 7;  // blame: freed_elsewhere free_does_not_wait used_elsewhere upload_lingers
}

cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, flags);
  return stream;
}

int* produce_in(cudaStream_t allocating, cudaStream_t producing) {
  int* data = nullptr;
  cudaMallocAsync(&data, 128, allocating);  // blame: used_elsewhere
  produce<<<1, 32, 0, producing>>>(data);
  return data;
}
SCENARIO(all_in_one_stream, "pass") {
  cudaStream_t stream = new_stream();
  cudaFreeAsync(produce_in(stream, stream), stream);
}
SCENARIO(used_elsewhere, "data-race") { produce_in(new_stream(), new_stream()); }
// says: cudaFreeAsync frees it
SCENARIO(freed_elsewhere, "data-race") {
  cudaStream_t stream = new_stream();
  cudaFreeAsync(produce_in(stream, stream), new_stream());  // blame: freed_elsewhere
}
SCENARIO(free_does_not_wait, "data-race") {
  cudaFree(produce_in(nullptr, nullptr));  // blame: free_does_not_wait
}
SCENARIO(free_after_waiting, "pass") {
  int* data = produce_in(nullptr, nullptr);
  cudaStreamSynchronize(nullptr);
  cudaFree(data);
}

void upload_and_use(cudaStream_t stream) {
  const int zeros[32] = {};
  int* data = unwritten(32);
  cudaMemcpy(data, zeros, sizeof zeros, cudaMemcpyHostToDevice);  // blame: upload_lingers
  produce<<<1, 32, 0, stream>>>(data);
}
SCENARIO(upload_lingers, "warning:data-race") { upload_and_use(new_stream(cudaStreamNonBlocking)); }
SCENARIO(blocking_stream_waits_for_upload, "pass") { upload_and_use(new_stream()); }

void shift_by(int elements) {
  int* data = filled(64);
  cudaMemcpy(data + elements, data, 128, cudaMemcpyDeviceToDevice);  // blame: copy_overlaps
}
SCENARIO(copy_overlaps, "api-error") { shift_by(31); }
SCENARIO(copy_is_beside_its_source, "pass") { shift_by(32); }
SCENARIO(columns_interleave, "pass") {
  int* data = filled(64);
  cudaMemcpy2D(data + 4, 32, data, 32, 16, 8, cudaMemcpyDeviceToDevice);
}

__global__ void use_heap(int** kept, size_t bytes) {
  *kept = static_cast<int*>(malloc(bytes));
  **kept = 7;  // blame: heap_is_full
}
int* from_heap(size_t bytes) {
  int** kept = unwritten<int*>(1);
  use_heap<<<1, 1>>>(kept, bytes);
  int* memory = nullptr;
  cudaMemcpy(&memory, kept, sizeof memory, cudaMemcpyDeviceToHost);
  return memory;
}
// says: cudaLimitMallocHeapSize
SCENARIO(heap_is_full, "bad-pointer") { from_heap(9 << 20); }
SCENARIO(heap_is_made_larger, "pass") {
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20);
  from_heap(9 << 20);
}
SCENARIO(copy_from_heap, "api-error") {
  int value = 0;
  cudaMemcpy(&value, from_heap(4), sizeof value, cudaMemcpyDeviceToHost);  // blame: copy_from_heap
}

__global__ void copy_image(const char* image, size_t row_distance, char* out) {
  const char pixel = image[blockIdx.x * row_distance + threadIdx.x];  // blame: width_as_pitch
  out[blockIdx.x * 100 + threadIdx.x] = pixel + 1;
}
void copy_pitched_image(bool uses_pitch) {
  char* image = nullptr;
  size_t pitch = 0;
  cudaMallocPitch(&image, &pitch, 100, 3);
  cudaMemset2D(image, pitch, 1, 100, 3);
  char* out = unwritten<char>(300);
  copy_image<<<3, 100>>>(image, uses_pitch ? pitch : 100, out);
  on_host(out, 300);
}
// says: y * pitch
SCENARIO(width_as_pitch, "uninitialized-read") { copy_pitched_image(false); }
SCENARIO(pitch_as_pitch, "pass") { copy_pitched_image(true); }
