// expect: wrong-answer
/// @file
/// The look-back walks past the tiles that have only an aggregate, and forgets to add them. It is right
/// whenever the tile before has finished, and on a GPU that is seldom so.
#include <cuda/atomic>

#include "gpu/device_buffer.hpp"

constexpr int tile_size = 2048;  ///< One thread takes them all, to keep this file short.

/// What a tile has published. Both members move in one access.
struct alignas(8) Status {
  enum : int { nothing, aggregate, prefix } kind;
  float sum;
};

__global__ void scan_with_look_back(const float* input, float* output, int* next_tile, Status* statuses,
                                    int n) {
  using AtomicStatus = cuda::atomic_ref<Status, cuda::thread_scope_device>;
  const int tile = atomicAdd(next_tile, 1);
  const int end = min(n, (tile + 1) * tile_size);
  float own = 0.0f;
  for (int i = tile * tile_size; i < end; ++i) own += input[i];
  AtomicStatus(statuses[tile]).store({Status::aggregate, own}, cuda::memory_order_relaxed);

  float before = 0.0f;
  for (int earlier = tile - 1; earlier >= 0;) {
    const Status status = AtomicStatus(statuses[earlier]).load(cuda::memory_order_relaxed);
    if (status.kind == Status::nothing) continue;
    before = status.sum;  // This must be +=.
    earlier = status.kind == Status::prefix ? -1 : earlier - 1;
  }
  AtomicStatus(statuses[tile]).store({Status::prefix, before + own}, cuda::memory_order_relaxed);

  for (int i = tile * tile_size; i < end; ++i) {
    output[i] = before;
    before += input[i];
  }
}

extern "C" void solve(const float* input, float* output, int n) {
  const int tiles = (n - 1) / tile_size + 1;
  warpschool::DeviceBuffer<int> next_tile(1);
  warpschool::DeviceBuffer<Status> statuses(tiles);
  cudaMemsetAsync(next_tile.data(), 0, next_tile.bytes());
  cudaMemsetAsync(statuses.data(), 0, statuses.bytes());
  scan_with_look_back<<<tiles, 1>>>(input, output, next_tile.data(), statuses.data(), n);
}
