/// @file
/// The simulator's own memory. Filling a large array must take at most twice its size, whether or not the
/// warps are aligned with it. With an argument: ten times the streams must take at most twelve times the
/// memory.
#include <sys/resource.h>

#include <cstdio>
#include <vector>

__global__ void fill(int* data) { data[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

/// The most memory that the process has had, in bytes.
size_t peak_memory() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * size_t{1024};
}

/// Launches in so many new streams, lets the default stream join them, and launches in each again.
void use_streams(int count) {
  int* data = nullptr;
  cudaMalloc(&data, count * sizeof(int));
  std::vector<cudaStream_t> streams(count);
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  for (int round = 0; round < 2; ++round) {
    for (int i = 0; i < count; ++i) fill<<<1, 1, 0, streams[i]>>>(data + i);
    fill<<<1, 1>>>(data);
  }
  cudaDeviceSynchronize();
}

int check_streams() {
  use_streams(1000);
  const size_t for_few = peak_memory();
  use_streams(10'000);
  std::printf("%zu bytes for 1,000 streams, and %zu for 10,000\n", for_few, peak_memory());
  return peak_memory() <= 12 * for_few ? 0 : 1;
}

int check_array() {
  constexpr size_t count = size_t{1} << 24;
  constexpr size_t bytes = count * sizeof(int);
  constexpr int block_size = 256;
  const size_t at_start = peak_memory();
  for (const int shift : {0, 1}) {
    int* data = nullptr;
    if (cudaMalloc(&data, bytes + sizeof(int)) != cudaSuccess) return 1;
    fill<<<count / block_size, block_size>>>(data + shift);
    if (cudaDeviceSynchronize() != cudaSuccess || cudaFree(data) != cudaSuccess) return 1;
  }
  const size_t growth = peak_memory() - at_start;
  std::printf("%zu bytes for an array of %zu\n", growth, bytes);
  return growth >= bytes && growth <= 2 * bytes ? 0 : 1;
}

int main(int argc, char** /*argv*/) { return argc > 1 ? check_streams() : check_array(); }
