/// @file
/// Lesson 02 for n a multiple of 32: one warp, and three stages that bulk copies fill.
#include <cuda/ptx>

constexpr int stages = 3;

__global__ void leaky_relu(const float* input, float* output, float alpha, int n) {
  namespace ptx = cuda::ptx;
  __shared__ alignas(16) float tiles[stages][32];
  __shared__ uint64_t full[stages];
  const int lane = threadIdx.x;
  const auto fill = [&](int tile) {
    if (lane != 0 || 32 * tile >= n) return;
    uint64_t* barrier = &full[tile % stages];
    ptx::fence_proxy_async();
    ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, barrier, 128);
    ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, tiles[tile % stages], input + 32 * tile, 128,
                       barrier);
  };

  if (lane < stages) ptx::mbarrier_init(&full[lane], 1);
  __syncwarp();  // Lane 0 uses the barriers that others have made.
  for (int tile = 0; tile < stages; ++tile) fill(tile);
  for (int tile = 0; 32 * tile < n; ++tile) {
    while (!ptx::mbarrier_try_wait_parity(&full[tile % stages], tile / stages % 2)) {
    }
    const float x = tiles[tile % stages][lane];
    output[32 * tile + lane] = x < 0 ? alpha * x : x;
    __syncwarp();  // The next copy overwrites this stage.
    fill(tile + stages);
  }
}

extern "C" void solve(const float* input, float* output, float alpha, int n) {
  leaky_relu<<<1, 32>>>(input, output, alpha, n);
}
