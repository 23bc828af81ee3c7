/// @file
/// What the runtime answers to calls that are wrong, or nearly so. Most of these mistakes also draw a finding
/// on the simulator; only the program's own output is compared.
#include <cassert>
#include <initializer_list>

#include "transcript.hpp"

constexpr size_t bytes = 1024;
char host[4 * bytes];
__device__ int variable[4];

__global__ void nothing() {}
__global__ void __launch_bounds__(128) at_most_128_threads() {}
__global__ void store(int* target) { *target = 1; }
__global__ void require(bool condition) { assert(condition); }
__global__ void trap() { __trap(); }

/// Appends a digit to a number, after long enough for any work that need not wait to overtake it.
__global__ void append(int* number, int digit, long long ticks) {
  for (const long long start = clock64(); clock64() - start < ticks;) {
  }
  *number = *number * 10 + digit;
}

char* allocate() {
  char* memory = nullptr;
  cudaMalloc(&memory, bytes);
  cudaMemset(memory, 0, bytes);
  return memory;
}

void launches() {
  LAUNCH(nothing<<<1, 1024>>>());
  LAUNCH(nothing<<<1, 0>>>());
  LAUNCH(nothing<<<0, 1>>>());
  LAUNCH(nothing<<<1, 1025>>>());
  LAUNCH(nothing<<<1, dim3(32, 33)>>>());
  LAUNCH(nothing<<<1, dim3(1, 1, 65)>>>());
  LAUNCH(nothing<<<dim3(1, 65536), 1>>>());
  LAUNCH(nothing<<<dim3(1, 1, 65536), 1>>>());
  LAUNCH(nothing<<<0x80000000, 1>>>());
  LAUNCH(nothing<<<1, 1, 48 * 1024>>>());
  LAUNCH(nothing<<<1, 1, 48 * 1024 + 1>>>());
  SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 * 1024));
  LAUNCH(nothing<<<1, 1, 64 * 1024>>>());
  SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  LAUNCH(at_most_128_threads<<<1, 128>>>());
  LAUNCH(at_most_128_threads<<<1, 129>>>());
  SHOW(cudaLaunchKernel(nothing, 1, 1025, nullptr));
  SHOW(cudaLaunchKernel(allocate, 1, 1, nullptr));
  SHOW(cudaLaunchCooperativeKernel(nothing, 1 << 20, 32, nullptr));
  SHOW(cudaDeviceSynchronize());
}

void copies() {
  char* device = allocate();
  char* other = allocate();
  SHOW(cudaMemcpy(device, host, bytes, cudaMemcpyDefault));
  SHOW(cudaMemcpy(device, host, bytes, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(host, device, bytes, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, bytes, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(device, other, bytes, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, other, bytes, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(host, host + bytes, bytes, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, host + bytes, bytes, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(device, host, bytes, cudaMemcpyKind(7)));
  SHOW(cudaMemcpy(device, host, bytes + 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, device + 1, bytes, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(nullptr, host, bytes, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, nullptr, bytes, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(nullptr, device, bytes, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 16, host, 32, 32, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 512, host, 32, 32, 3, cudaMemcpyHostToDevice));
  SHOW(cudaMemset(device, 0, bytes + 1));
  SHOW(cudaMemset(host, 0, bytes));
  SHOW(cudaMemset(nullptr, 0, bytes));
  SHOW(cudaMemset(nullptr, 0, 0));
  SHOW(cudaMemset2D(device, 16, 0, 32, 2));
  SHOW(cudaFree(other));
  SHOW(cudaMemset(other, 0, bytes));
  SHOW(cudaMemcpy(other, host, bytes, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, other, bytes, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(host, device, bytes, cudaMemcpyHostToHost));
  SHOW(cudaDeviceSynchronize());
}

void allocations() {
  char* memory = host;
  SHOW(cudaMalloc(&memory, size_t{1} << 50));
  VALUE(memory == nullptr);
  memory = host;
  SHOW(cudaMalloc(&memory, 0));
  VALUE(memory == nullptr);
  SHOW(cudaMalloc(&memory, size_t(-4)));
  SHOW(cudaMalloc(nullptr, bytes));
  SHOW(cudaMallocHost(&memory, 0));
  SHOW(cudaMallocManaged(&memory, 0));
  SHOW(cudaMallocManaged(&memory, bytes, 0));
  size_t pitch = 0;
  SHOW(cudaMallocPitch(&memory, &pitch, 513, 2));
  VALUE(pitch);

  char* device = allocate();
  char* pinned = nullptr;
  SHOW(cudaMallocHost(&pinned, bytes));
  VALUE(reinterpret_cast<size_t>(device) % 256);
  SHOW(cudaFree(nullptr));
  SHOW(cudaFreeHost(nullptr));
  SHOW(cudaFree(host));
  SHOW(cudaFree(device + 4));
  SHOW(cudaFreeHost(device));
  SHOW(cudaFreeHost(host));
  SHOW(cudaFree(pinned));
  SHOW(cudaFreeHost(pinned));
  SHOW(cudaFreeHost(pinned));
  SHOW(cudaFree(device));
  SHOW(cudaFree(device));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostRegister(host, bytes, 0));
  SHOW(cudaHostRegister(host, bytes, 0));
  SHOW(cudaFreeHost(host));
  SHOW(cudaHostUnregister(host));
}

void symbols() {
  char* device = allocate();
  void* address = nullptr;
  size_t size = 0;
  SHOW(cudaMemcpyToSymbol(variable, host, 16));
  SHOW(cudaMemcpyToSymbol(variable, host, 17));
  SHOW(cudaMemcpyToSymbol(variable, host, 8, 12));
  SHOW(cudaMemcpyToSymbol(variable, host, 16, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyFromSymbol(host, variable, 16, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpyToSymbol("variable", host, 4));
  SHOW(cudaMemcpyToSymbol(device, host, 4));
  SHOW(cudaMemcpy(variable, host, 16, cudaMemcpyHostToDevice));
  SHOW(cudaGetSymbolAddress(&address, host));
  SHOW(cudaGetSymbolAddress(&address, variable));
  SHOW(cudaFree(address));
  SHOW(cudaGetSymbolSize(&size, variable));
  VALUE(size);
}

void events_and_streams() {
  cudaEvent_t recorded, unrecorded, untimed;
  cudaStream_t stream;
  float milliseconds = 0;
  cudaEventCreate(&recorded);
  cudaEventCreate(&unrecorded);
  cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
  SHOW(cudaEventRecord(recorded));
  SHOW(cudaEventRecord(untimed));
  SHOW(cudaEventSynchronize(untimed));
  SHOW(cudaEventQuery(recorded));
  SHOW(cudaEventQuery(unrecorded));
  SHOW(cudaEventSynchronize(unrecorded));
  SHOW(cudaStreamWaitEvent(nullptr, unrecorded));
  SHOW(cudaEventElapsedTime(&milliseconds, recorded, recorded));
  SHOW(cudaEventElapsedTime(&milliseconds, recorded, unrecorded));
  SHOW(cudaEventElapsedTime(&milliseconds, recorded, untimed));
  SHOW(cudaEventElapsedTime(nullptr, recorded, recorded));
  SHOW(cudaEventRecord(nullptr));
  SHOW(cudaEventDestroy(nullptr));
  SHOW(cudaEventCreateWithFlags(&untimed, 0x100));
  SHOW(cudaStreamCreateWithFlags(&stream, 0x100));
  SHOW(cudaStreamDestroy(nullptr));
  SHOW(cudaStreamQuery(nullptr));
  SHOW(cudaSetDevice(99));
  SHOW(cudaSetDevice(-1));
}

void last_error() {
  KEEP(cudaFree(host));
  KEEP(cudaPeekAtLastError());
  KEEP(cudaDeviceSynchronize());
  KEEP(cudaPeekAtLastError());
  KEEP(cudaSetDevice(99));
  KEEP(cudaGetLastError());
  KEEP(cudaGetLastError());
  for (const int code :
       {0, 1, 2, 9, 12, 13, 21, 101, 400, 600, 700, 702, 710, 712, 713, 716, 719, 720, 801, 12345}) {
    std::printf("%s: %s\n", cudaGetErrorName(cudaError_t(code)), cudaGetErrorString(cudaError_t(code)));
  }
}

/// The default stream waits for the blocking streams, and they for it. Others wait only for events.
void default_stream_order() {
  constexpr long long slow = 2'000'000;
  auto* number = reinterpret_cast<int*>(allocate());
  cudaStream_t first, second, independent;
  cudaEvent_t done;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cudaStreamCreateWithFlags(&independent, cudaStreamNonBlocking);
  cudaEventCreate(&done);
  append<<<1, 1, 0, first>>>(number, 1, slow);
  append<<<1, 1>>>(number, 2, slow / 2);
  append<<<1, 1, 0, second>>>(number, 3, slow / 4);
  cudaEventRecord(done, second);
  cudaStreamWaitEvent(independent, done);
  append<<<1, 1, 0, independent>>>(number, 4, 0);
  cudaStreamSynchronize(independent);
  append<<<1, 1, 0, cudaStreamPerThread>>>(number, 5, slow);
  int digits = 0;
  SHOW(cudaMemcpy(&digits, number, sizeof digits, cudaMemcpyDeviceToHost));
  VALUE(digits);
}

void reset() {
  char* device = allocate();
  char* pinned = nullptr;
  int value = 7;
  cudaMallocHost(&pinned, bytes);
  cudaMemcpyToSymbol(variable, &value, sizeof value);
  KEEP(cudaFree(host));
  KEEP(cudaDeviceReset());
  KEEP(cudaGetLastError());
  SHOW(cudaFree(device));
  SHOW(cudaFreeHost(pinned));
  SHOW(cudaMemcpyFromSymbol(&value, variable, sizeof value));
  VALUE(value);
}

/// Which calls repeat the error of a kernel that has faulted.
void after_fault(char* device) {
  int number = 0;
  size_t size = 0;
  char* memory = nullptr;
  cudaDeviceProp properties;
  cudaStream_t stream;
  cudaEvent_t event;
  KEEP(cudaDeviceSynchronize());
  KEEP(cudaPeekAtLastError());
  KEEP(cudaGetLastError());
  KEEP(cudaGetLastError());
  SHOW(cudaDeviceSynchronize());
  LAUNCH(nothing<<<1, 1>>>());
  SHOW(cudaMalloc(&memory, bytes));
  SHOW(cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost));
  SHOW(cudaFree(device));
  SHOW(cudaFree(nullptr));
  SHOW(cudaStreamCreate(&stream));
  SHOW(cudaEventCreate(&event));
  SHOW(cudaMemGetInfo(&size, &size));
  SHOW(cudaGetDeviceCount(&number));
  SHOW(cudaGetDevice(&number));
  SHOW(cudaSetDevice(0));
  SHOW(cudaGetDeviceProperties(&properties, 0));
  SHOW(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 0));
  SHOW(cudaRuntimeGetVersion(&number));
  SHOW(cudaDeviceReset());
  SHOW(cudaMalloc(&memory, bytes));
}

void failed_assert() {
  char* device = allocate();
  require<<<1, 1>>>(false);
  after_fault(device);
}

void illegal_address() {
  char* device = allocate();
  store<<<1, 1>>>(nullptr);
  after_fault(device);
}

void misaligned_address() {
  store<<<1, 1>>>(reinterpret_cast<int*>(allocate() + 1));
  SHOW(cudaDeviceSynchronize());
}

void trapped() {
  trap<<<1, 1>>>();
  SHOW(cudaDeviceSynchronize());
}

int main() {
  std::setbuf(stdout, nullptr);
  PLAY(launches);
  PLAY(copies);
  PLAY(allocations);
  PLAY(symbols);
  PLAY(events_and_streams);
  PLAY(last_error);
  PLAY(default_stream_order);
  PLAY(reset);
  PLAY(failed_assert);
  PLAY(illegal_address);
  PLAY(misaligned_address);
  PLAY(trapped);
}
