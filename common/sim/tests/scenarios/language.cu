/// @file
/// Features of CUDA C++ and its runtime that programs from books use. All must run, and give the right
/// result.
#include <algorithm>
#include <numeric>

#include "scenario.hpp"

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__global__ void fibonacci_table(int* out) { out[threadIdx.x] = fibonacci(threadIdx.x); }
SCENARIO(recursion, "pass") {
  int* out = unwritten(8);
  fibonacci_table<<<1, 8>>>(out);
  EXPECT(on_host(out, 8) == std::vector{0, 1, 1, 2, 3, 5, 8, 13});
}

struct Shape {
  virtual __device__ ~Shape() {}
  [[nodiscard]] virtual __device__ int corners() const { return 0; }
};
struct Square : Shape {
  [[nodiscard]] __device__ int corners() const override { return 4; }
};
__device__ int negate(int x) { return -x; }
__device__ int square(int x) { return x * x; }
__device__ int (*operations[])(int) = {negate, square};

__global__ void dispatch(int* out) {
  Shape* shape = threadIdx.x < 2 ? new Shape : new Square;
  out[threadIdx.x] = operations[threadIdx.x % 2](shape->corners() + 1);
  delete shape;
}
SCENARIO(virtual_functions_and_pointers, "pass") {
  int* out = unwritten(4);
  dispatch<<<1, 4>>>(out);
  EXPECT(on_host(out, 4) == std::vector{-1, 1, -5, 25});
}

struct Table {
  char tag;
  double scale;
  short values[5];
};
__device__ __noinline__ Table doubled(Table table, int index) {
  table.values[index] *= 2;
  return table;
}
__global__ void look_up(bool negates, Table table, double* out) {
  const Table changed = doubled(table, threadIdx.x);
  out[threadIdx.x] =
      (negates ? -1 : 1) * changed.scale * (changed.values[threadIdx.x] + table.values[4 - threadIdx.x]);
}
SCENARIO(structs_by_value, "pass") {
  auto* out = unwritten<double>(3);
  look_up<<<1, 3>>>(true, {'t', 0.5, {1, -2, 3, 4, 5}}, out);
  EXPECT(on_host(out, 3) == std::vector{-3.5, -0.0, -4.5});
}

__global__ void number_threads(int* out) {
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const unsigned i = block * blockDim.x * blockDim.y * blockDim.z + thread;
  switch (thread % warpSize) {
    case 0: out[i] = i; break;
    case 1: out[i] = i | 0; break;
    default: out[i] = __shfl_sync(__activemask(), i, thread % warpSize);
  }
}
SCENARIO(three_dimensions, "pass") {
  std::vector<int> expected(2 * 3 * 4 * 5 * 3 * 3);
  std::iota(expected.begin(), expected.end(), 0);
  int* out = unwritten(expected.size());
  number_threads<<<{2, 3, 4}, {5, 3, 3}>>>(out);
  EXPECT(on_host(out, expected.size()) == expected);
}

__constant__ int factors[2];
__device__ int offset = 100;
__managed__ int result = 1;
__global__ void use_variables() {
  result += factors[0] * factors[1] + offset;
  offset = 0;
}
SCENARIO(variables, "pass") {
  const int six_sevens[] = {6, 7};
  EXPECT(cudaMemcpyToSymbol(factors, six_sevens, sizeof six_sevens) == cudaSuccess);
  result += 1;
  use_variables<<<1, 1>>>();
  int left = -1;
  EXPECT(cudaMemcpyFromSymbol(&left, offset, sizeof left) == cudaSuccess);
  EXPECT(left == 0);
  EXPECT(result == 144);
}

__global__ void add_row_number(int* matrix, size_t pitch) {
  reinterpret_cast<int*>(reinterpret_cast<char*>(matrix) + threadIdx.y * pitch)[threadIdx.x] += threadIdx.y;
}
SCENARIO(pitched_memory, "pass") {
  std::vector values{1, 2, 3, 4, 5, 6};
  constexpr size_t row = 3 * sizeof(int);
  int* matrix = nullptr;
  size_t pitch = 0;
  cudaMallocPitch(&matrix, &pitch, row, 2);
  cudaMemcpy2D(matrix, pitch, values.data(), row, row, 2, cudaMemcpyHostToDevice);
  add_row_number<<<1, {3, 2}>>>(matrix, pitch);
  cudaMemcpy2D(values.data(), row, matrix, pitch, row, 2, cudaMemcpyDeviceToHost);
  EXPECT(values == std::vector{1, 2, 3, 5, 6, 7});
}

__global__ void increment(int* data) { ++data[threadIdx.x]; }
SCENARIO(mapped_host_memory, "pass") {
  int* host = nullptr;
  int* device = nullptr;
  cudaHostAlloc(&host, sizeof(int), cudaHostAllocMapped);
  cudaHostGetDevicePointer(&device, host, 0);
  *host = 4;
  increment<<<1, 1>>>(device);
  cudaDeviceSynchronize();
  EXPECT(*host == 5);
  EXPECT(cudaFreeHost(host) == cudaSuccess);
}

SCENARIO(pipeline_of_streams, "pass") {
  constexpr int chunk = 1024;
  constexpr int chunks = 4;
  int* host = nullptr;
  cudaMallocHost(&host, chunks * chunk * sizeof(int));
  int finished = 0;
  for (int i = 0; i < chunks; ++i) {
    int* part = host + i * chunk;
    std::fill_n(part, chunk, i);
    cudaStream_t stream = nullptr;
    int* device = nullptr;
    cudaStreamCreate(&stream);
    cudaMallocAsync(&device, chunk * sizeof(int), stream);
    cudaMemcpyAsync(device, part, chunk * sizeof(int), cudaMemcpyHostToDevice, stream);
    increment<<<1, chunk, 0, stream>>>(device);
    cudaMemcpyAsync(part, device, chunk * sizeof(int), cudaMemcpyDeviceToHost, stream);
    cudaFreeAsync(device, stream);
    if (i == 0)
      cudaLaunchHostFunc(
          stream, [](void* count) { ++*static_cast<int*>(count); }, &finished);
    cudaStreamDestroy(stream);
  }
  cudaDeviceSynchronize();
  EXPECT(finished == 1);
  for (int i = 0; i < chunks * chunk; ++i) EXPECT(host[i] == i / chunk + 1);
}

SCENARIO(more_launches_than_the_queue_holds, "pass") {
  int* count = filled(1);
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  for (int i = 0; i < 3000; ++i) increment<<<1, 1>>>(count);
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  float milliseconds = -1;
  EXPECT(cudaEventElapsedTime(&milliseconds, start, stop) == cudaSuccess && milliseconds >= 0);
  EXPECT(on_host(count, 1)[0] == 3000);
}
