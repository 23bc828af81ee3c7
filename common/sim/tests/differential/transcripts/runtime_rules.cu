/// @file
/// Which runtime calls wait for the device, and which arguments they refuse.
#include "transcript.hpp"

constexpr size_t bytes = 1024;
char pageable[4 * bytes];
char *device, *pinned, *managed;
cudaStream_t stream, other;
__device__ int variable[4];

__global__ void nothing() {}

/// Takes tens of milliseconds, which is far longer than any call that does not wait for it.
__global__ void slow() {
  for (int i = 0; i < 60; ++i) __nanosleep(1'000'000);
}

__global__ void allocate_on_heap(char** result, size_t size) { *result = static_cast<char*>(malloc(size)); }
__global__ void free_on_heap(char* memory) { free(memory); }

void set_up() {
  cudaMalloc(&device, 4 * bytes);
  cudaMemset(device, 0, 4 * bytes);
  cudaMallocHost(&pinned, 4 * bytes);
  cudaMallocManaged(&managed, 4 * bytes);
  cudaStreamCreate(&stream);
  cudaStreamCreate(&other);
  slow<<<1, 1>>>();
  nothing<<<1, 1>>>();
  cudaMemcpyToSymbol(variable, pageable, 4);
  cudaDeviceSynchronize();
}

/// Prints whether a slow kernel in the stream `busy` has finished once a call has returned.
template <class Call>
void show_wait(const char* text, cudaStream_t busy, Call call) {
  cudaEvent_t done;
  cudaEventCreate(&done);
  slow<<<1, 1, 0, busy>>>();
  cudaEventRecord(done, busy);
  const cudaError_t result = call();
  const bool waits = cudaEventQuery(done) == cudaSuccess;
  std::printf("%s: %s, %s\n", text, cudaGetErrorName(result), waits ? "waits" : "does not wait");
  cudaDeviceSynchronize();
  cudaGetLastError();
}
#define WAITS(busy, ...) show_wait("behind " #busy ", " #__VA_ARGS__, busy, [&] { return __VA_ARGS__; })

void copies_that_wait() {
  set_up();
  const struct {
    const char* name;
    char* memory;
  } sides[] = {{"pageable", pageable}, {"pinned", pinned}, {"managed", managed}, {"device", device}};
  for (const auto& from : sides) {
    for (const auto& to : sides) {
      std::printf("from %s to %s\n", from.name, to.name);
      WAITS(0, cudaMemcpy(to.memory, from.memory + bytes, bytes, cudaMemcpyDefault));
      WAITS(0, cudaMemcpyAsync(to.memory, from.memory + bytes, bytes, cudaMemcpyDefault));
    }
  }
  WAITS(0, cudaMemcpy(managed, device, bytes, cudaMemcpyDeviceToDevice));
  WAITS(0, cudaMemcpy(managed, device, bytes, cudaMemcpyDeviceToHost));
  WAITS(0, cudaMemcpy(managed, managed + bytes, bytes, cudaMemcpyDeviceToDevice));
  WAITS(0, cudaMemcpy(pinned, device, bytes, cudaMemcpyDeviceToDevice));
  WAITS(0, cudaMemcpy(device, device + bytes, bytes, cudaMemcpyDeviceToHost));
  WAITS(0, cudaMemcpyAsync(pinned, pinned + bytes, bytes, cudaMemcpyHostToHost));
  WAITS(0, cudaMemcpyAsync(pinned, pinned + bytes, bytes, cudaMemcpyDeviceToHost));
  WAITS(0, cudaMemcpyAsync(managed, pinned, bytes, cudaMemcpyHostToHost));
  WAITS(0, cudaMemcpyAsync(managed, managed + bytes, bytes, cudaMemcpyHostToHost));
  WAITS(0, cudaMemcpy(pageable, device, 0, cudaMemcpyDeviceToHost));
  WAITS(0, cudaMemcpyToSymbol(variable, pageable, 4));
  WAITS(0, cudaMemset(device, 0, bytes));
  WAITS(0, cudaMemset(pinned, 0, bytes));
  WAITS(0, cudaMemset(managed, 0, bytes));
  WAITS(0, cudaMemsetAsync(pinned, 0, bytes));
  WAITS(0, cudaMemsetAsync(managed, 0, bytes));
}

void other_calls_that_wait() {
  set_up();
  char* memory = nullptr;
  WAITS(0, cudaStreamSynchronize(stream));
  WAITS(0, cudaStreamQuery(stream));
  WAITS(stream, cudaStreamSynchronize(0));
  WAITS(stream, cudaStreamQuery(0));
  WAITS(stream, cudaStreamSynchronize(other));
  WAITS(stream, cudaMalloc(&memory, bytes));
  WAITS(stream, cudaFree(memory));
  WAITS(stream, cudaFree(nullptr));
  WAITS(stream, cudaMallocHost(&memory, bytes));
  WAITS(stream, cudaFreeHost(memory));
  WAITS(stream, cudaMallocManaged(&memory, bytes));
  WAITS(stream, cudaFree(memory));
  WAITS(stream, cudaHostRegister(pageable, bytes, 0));
  WAITS(stream, cudaHostUnregister(pageable));
  cudaMallocAsync(&memory, bytes, other);
  cudaStreamSynchronize(other);
  WAITS(stream, cudaFree(memory));
  cudaMalloc(&memory, bytes);
  WAITS(stream, cudaFreeAsync(memory, stream));
  WAITS(stream, cudaDeviceSetLimit(cudaLimitStackSize, 2048));
  WAITS(other, cudaStreamDestroy(other));
}

cudaError_t prefetch(const void* memory, size_t size, int card = 0) {
#if CUDART_VERSION >= 13000
  return cudaMemPrefetchAsync(memory, size, {cudaMemLocationTypeDevice, card}, 0);
#else
  return cudaMemPrefetchAsync(memory, size, card);
#endif
}

cudaError_t advise(const void* memory, size_t size, int card = 0) {
#if CUDART_VERSION >= 13000
  return cudaMemAdvise(memory, size, cudaMemAdviseSetPreferredLocation, {cudaMemLocationTypeDevice, card});
#else
  return cudaMemAdvise(memory, size, cudaMemAdviseSetPreferredLocation, card);
#endif
}

void memory_arguments() {
  set_up();
  char* memory = nullptr;
  size_t pitch = 0;
  unsigned flags = 0;
  SHOW(prefetch(managed, bytes));
  SHOW(prefetch(managed, 0));
  SHOW(prefetch(managed, 1 << 24));
  SHOW(prefetch(managed, bytes, 99));
  SHOW(prefetch(device, bytes));
  SHOW(prefetch(pinned, bytes));
  SHOW(prefetch(nullptr, bytes));
  SHOW(advise(managed, bytes));
  SHOW(advise(managed, 0));
  SHOW(advise(managed, bytes, 99));
  SHOW(advise(device, bytes));
  SHOW(cudaStreamAttachMemAsync(stream, managed, 0, cudaMemAttachSingle));
  SHOW(cudaStreamAttachMemAsync(stream, managed, 4 * bytes, cudaMemAttachGlobal));
  SHOW(cudaStreamAttachMemAsync(stream, managed, bytes, cudaMemAttachGlobal));
  SHOW(cudaStreamAttachMemAsync(stream, managed + bytes, 0, cudaMemAttachGlobal));
  SHOW(cudaStreamAttachMemAsync(stream, device, 0, cudaMemAttachSingle));
  SHOW(cudaHostAlloc(&memory, bytes, 0x100));
  SHOW(cudaHostRegister(pageable, bytes, 0x100));
  SHOW(cudaHostRegister(pageable, 0, 0));
  SHOW(cudaHostRegister(device, bytes, 0));
  SHOW(cudaHostRegister(pinned, bytes, 0));
  SHOW(cudaHostRegister(managed, bytes, 0));
  SHOW(cudaHostRegister(pageable + bytes, bytes, 0));
  SHOW(cudaHostRegister(pageable, 2 * bytes, 0));
  SHOW(cudaMemcpy(device, pageable + bytes, 2 * bytes, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, pageable, 2 * bytes, cudaMemcpyHostToDevice));
  SHOW(cudaHostUnregister(pageable + bytes + 4));
  SHOW(cudaHostUnregister(pageable + bytes));
  SHOW(cudaHostUnregister(pinned));
  SHOW(cudaHostUnregister(nullptr));
  SHOW(cudaHostGetDevicePointer(&memory, pinned, 1));
  SHOW(cudaHostGetDevicePointer(&memory, pageable, 0));
  SHOW(cudaHostGetDevicePointer(&memory, managed, 0));
  SHOW(cudaMallocPitch(&memory, &pitch, 0, 2));
  SHOW(cudaMallocPitch(&memory, nullptr, 4, 2));
  SHOW(cudaMemcpy2D(device, 16, pageable, 32, 32, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemset2D(device, 16, 0, 32, 1));
  SHOW(cudaMemcpyToSymbol(pageable, pageable, 0));
  SHOW(cudaMemcpyToSymbol(variable, pageable, 4, 1 << 20));
  SHOW(cudaMemcpyToSymbol(variable, device, 4, 0, cudaMemcpyDeviceToDevice));
  cudaMemcpy3DParms volume{};
  volume.srcPtr = {pageable, 64, 64, 4};
  volume.dstPtr = {device, 64, 64, 4};
  volume.kind = cudaMemcpyHostToDevice;
  SHOW((volume.extent = {64, 4, 2}, cudaMemcpy3D(&volume)));
  SHOW((volume.extent = {65, 4, 2}, cudaMemcpy3D(&volume)));
  SHOW((volume.extent = {64, 5, 2}, cudaMemcpy3D(&volume)));
  SHOW((volume.extent = {64, 5, 1}, cudaMemcpy3D(&volume)));
  SHOW((volume.extent = {64, 4, 2}, volume.dstPos = {1, 0, 0}, cudaMemcpy3D(&volume)));
  SHOW((volume.dstPos = {0, 1, 0}, cudaMemcpy3D(&volume)));
  SHOW(cudaFreeAsync(managed, stream));
  SHOW(cudaFreeAsync(pinned, stream));
  SHOW(cudaMallocAsync(&memory, bytes, stream));
  SHOW(cudaFreeAsync(memory, stream));
  SHOW(cudaFreeAsync(memory, stream));
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaSetDeviceFlags(0x1000));
  SHOW(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
  SHOW(cudaGetDeviceFlags(&flags));
  VALUE(flags);
}

cudaError_t result_in_host_function;

void stream_arguments() {
  set_up();
  cudaEvent_t start, end;
  float milliseconds = 0;
  int number = 0;
  size_t size = 0;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  cudaEventRecord(start);
  slow<<<1, 1>>>();
  cudaEventRecord(end);
  KEEP(cudaEventQuery(end));
  KEEP(cudaGetLastError());
  KEEP(cudaStreamQuery(nullptr));
  KEEP(cudaGetLastError());
  KEEP(cudaEventElapsedTime(&milliseconds, start, end));
  KEEP(cudaGetLastError());
  SHOW(cudaEventCreateWithFlags(&start, cudaEventInterprocess));
  SHOW(cudaEventRecordWithFlags(end, stream, 0x100));
  SHOW(cudaStreamWaitEvent(stream, end, 0x100));
  const cudaStreamCallback_t callback = [](cudaStream_t, cudaError_t, void*) {};
  SHOW(cudaStreamAddCallback(stream, callback, nullptr, 1));
  SHOW(cudaStreamAddCallback(stream, nullptr, nullptr, 0));
  SHOW(cudaStreamDestroy(cudaStreamPerThread));
  SHOW(cudaStreamCreateWithPriority(&other, 0, -1));
  SHOW(cudaStreamGetPriority(other, &number));
  VALUE(number);
  SHOW(cudaDeviceGetAttribute(&number, cudaDeviceAttr(9999), 0));
  SHOW(cudaDeviceGetAttribute(&number, cudaDeviceAttr(0), 0));
  SHOW(cudaDeviceGetLimit(&size, cudaLimit(99)));
  SHOW(cudaDeviceSetLimit(cudaLimit(99), 1));
  SHOW(cudaDeviceSetCacheConfig(cudaFuncCache(9)));
  SHOW(cudaFuncSetCacheConfig(nothing, cudaFuncCache(9)));
  SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
  SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttribute(99), 0));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, nothing, 128, 49 * 1024));
  VALUE(number);
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, nothing, 1025, 0));
  VALUE(number);
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, nothing, 0, 0));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&number, nothing, 128, 0, 0x100));
  cudaDeviceSynchronize();
  cudaLaunchHostFunc(
      stream, [](void*) { result_in_host_function = cudaStreamQuery(other); }, nullptr);
  SHOW(cudaDeviceSynchronize());
  SHOW(result_in_host_function);
  SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 * 1024));
  SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
  SHOW(cudaDeviceReset());
  LAUNCH(nothing<<<1, 1, 64 * 1024>>>());
  SHOW(cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize));
  VALUE(size);
}

char* from_heap(size_t size) {
  allocate_on_heap<<<1, 1>>>(reinterpret_cast<char**>(pinned), size);
  cudaDeviceSynchronize();
  return *reinterpret_cast<char**>(pinned);
}

void device_heap() {
  set_up();
  VALUE(from_heap(16 << 20) != nullptr);
  VALUE(from_heap(9 << 20) != nullptr);
  char* memory = from_heap(5 << 20);
  VALUE(memory != nullptr);
  VALUE(from_heap(5 << 20) != nullptr);
  SHOW(cudaMemcpy(pageable, memory, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(device, memory, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemset(memory, 0, 4));
  SHOW(cudaFree(memory));
  SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
  free_on_heap<<<1, 1>>>(memory);
  VALUE(from_heap(5 << 20) != nullptr);
}

void larger_device_heap() {
  SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
  set_up();
  VALUE(from_heap(32 << 20) != nullptr);
}

int main() {
  std::setbuf(stdout, nullptr);
  PLAY(copies_that_wait);
  PLAY(other_calls_that_wait);
  PLAY(memory_arguments);
  PLAY(stream_arguments);
  PLAY(device_heap);
  PLAY(larger_device_heap);
}
