/// @file
/// Lesson 14 for m = 16, n = 8 and k a multiple of 8: one warp, two stages of `cp.async`, and `mma` on TF32.
#include <cuda_pipeline_primitives.h>

__global__ void multiply(const float* a, const float* b, float* c, int k) {
  __shared__ alignas(16) float tiles[2][16][8];
  const int lane = threadIdx.x;
  const auto fill = [&](int tile) {
    if (8 * tile < k)
      __pipeline_memcpy_async(&tiles[tile % 2][lane / 2][lane % 2 * 4],
                              &a[lane / 2 * k + 8 * tile + lane % 2 * 4], 16);
    __pipeline_commit();
  };

  float sums[4] = {};
  fill(0);
  for (int tile = 0; 8 * tile < k; ++tile) {
    fill(tile + 1);
    __pipeline_wait_prior(1);
    __syncwarp();  // Each lane reads what others have copied.
    const unsigned row = __cvta_generic_to_shared(&tiles[tile % 2][lane % 16][lane / 16 * 4]);
    unsigned x[4];
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3])
                 : "r"(row));
    const float* y = &b[(8 * tile + lane % 4) * 8 + lane / 4];
    asm volatile(
        "mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
        "{%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(__float_as_uint(y[0])),
          "r"(__float_as_uint(y[32])));
    __syncwarp();  // The next copy overwrites this stage.
  }
  for (int i = 0; i < 4; ++i) c[i / 2 * 64 + 2 * lane + i % 2] = sums[i];
}

extern "C" void solve(const float* a, const float* b, float* c, int, int, int k) {
  multiply<<<1, 32>>>(a, b, c, k);
}
