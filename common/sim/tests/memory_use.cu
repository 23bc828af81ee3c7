/// @file
/// Filling a large array must take at most twice its size, whether or not the warps are aligned with it.
#include <sys/resource.h>

#include <cstdio>

__global__ void fill(int* data) { data[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

/// The most memory that the process has had, in bytes.
size_t peak_memory() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * size_t{1024};
}

int main() {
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
