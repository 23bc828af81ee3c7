/// @file
/// Times the simulator on two products of 1024 by 1024 matrices: tiled in FP32, and by TMA and `wgmma` in
/// bf16.
///
///     ./warpschool sim common/sim/benchmarks/matrix_products.cu -arch=sm_90a [-- SIZE]
#include <cudaTypedefs.h>
#include <cuda_bf16.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int tile_size = 16;

/// c = a b^T, with one thread for each element.
__global__ void tiled_product(const float* a, const float* b, float* c, int n) {
  __shared__ float a_tile[tile_size][tile_size];
  __shared__ float b_tile[tile_size][tile_size];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  float sum = 0;
  for (int first = 0; first < n; first += tile_size) {
    a_tile[y][x] = a[(blockIdx.y * tile_size + y) * n + first + x];
    b_tile[x][y] = b[(blockIdx.x * tile_size + y) * n + first + x];
    __syncthreads();  // Each thread reads a whole row and column.
    for (int k = 0; k < tile_size; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();  // The next tiles overwrite these.
  }
  c[(blockIdx.y * tile_size + y) * n + blockIdx.x * tile_size + x] = sum;
}

constexpr int block_size = 128;  // The rows and columns of c for each block.
constexpr int depth = 64;        // A row of a tile has the swizzle's 128 bytes.
constexpr int stages = 3;
constexpr int warpgroup = 128;
constexpr int consumers = 2 * warpgroup;

struct Stage {
  alignas(1024) __nv_bfloat16 a[block_size][depth];
  alignas(1024) __nv_bfloat16 b[block_size][depth];
};

__device__ uint32_t shared(const void* pointer) { return __cvta_generic_to_shared(pointer); }

__device__ void wait(uint64_t& barrier, int parity) {
  asm volatile(
      "{ .reg .pred done; again: mbarrier.try_wait.parity.shared.b64 done, [%0], %1; @!done bra again; }" ::
          "r"(shared(&barrier)),
      "r"(parity)
      : "memory");
}

__device__ void load(void* tile, const CUtensorMap& map, int column, int row, uint64_t& barrier) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], "
      "[%4];" ::"r"(shared(tile)),
      "l"(&map), "r"(column), "r"(row), "r"(shared(&barrier))
      : "memory");
}

__device__ uint64_t describe(const void* start) {
  return shared(start) >> 4 | uint64_t{1024 >> 4} << 32 | uint64_t{1} << 62;
}

#define FOUR(i) "+f"(d[i]), "+f"(d[(i) + 1]), "+f"(d[(i) + 2]), "+f"(d[(i) + 3])
#define SIXTEEN(i) FOUR(i), FOUR((i) + 4), FOUR((i) + 8), FOUR((i) + 12)
#define ACCUMULATORS SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48)

__device__ void multiply_add(float (&d)[64], uint64_t a, uint64_t b) {
  asm volatile(
      "wgmma.mma_async.sync.aligned.m64n128k16.f32.bf16.bf16 {"
      "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
      "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "
      "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, "
      "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
      "}, %64, %65, 1, 1, 1, 0, 0;"
      : ACCUMULATORS
      : "l"(a), "l"(b)
      : "memory");
}

/// c = a b^T. Two warpgroups multiply, and one more thread keeps their stages full.
__global__ void wgmma_product(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b,
                              float* c, int n) {
  extern __shared__ Stage tiles[];
  __shared__ uint64_t full[stages];
  __shared__ uint64_t empty[stages];
  const int t = threadIdx.x;
  if (t < stages) {
    asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(shared(&full[t])) : "memory");
    asm volatile("mbarrier.init.shared.b64 [%0], 2;" ::"r"(shared(&empty[t])) : "memory");
    asm volatile("fence.proxy.async;" ::: "memory");
  }
  __syncthreads();  // No thread may use an mbarrier before it is initialised.

  if (t == consumers) {
    for (int step = 0; step < n / depth; ++step) {
      const int stage = step % stages;
      wait(empty[stage], (step / stages + 1) % 2);
      asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared(&full[stage])),
                   "n"(sizeof(Stage))
                   : "memory");
      load(tiles[stage].a, a, step * depth, blockIdx.y * block_size, full[stage]);
      load(tiles[stage].b, b, step * depth, blockIdx.x * block_size, full[stage]);
    }
    return;
  }

  const int top = t / warpgroup * 64;
  float d[64] = {};
  for (int step = 0; step < n / depth; ++step) {
    const int stage = step % stages;
    wait(full[stage], step / stages % 2);
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
    for (int k = 0; k < depth; k += 16)
      multiply_add(d, describe(&tiles[stage].a[top][k]), describe(&tiles[stage].b[0][k]));
    asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 1;" ::: "memory");
    if (step > 0 && t % warpgroup == 0)
      asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(shared(&empty[(step - 1) % stages]))
                   : "memory");
  }
  asm volatile("wgmma.wait_group.sync.aligned 0;" : ACCUMULATORS::"memory");
  c += (blockIdx.y * block_size + t / 32 * 16 + t % 32 / 4) * n + blockIdx.x * block_size + t % 4 * 2;
#pragma unroll
  for (int i = 0; i < 64; ++i) c[i / 2 % 2 * 8 * n + i / 4 * 8 + i % 2] = d[i];
}

/// A matrix of small whole numbers, whose products are exact in both types.
template <class T>
T* seeded_matrix(int n, unsigned seed) {
  std::vector<T> values(static_cast<size_t>(n) * n);
  for (T& value : values) value = static_cast<float>((seed = seed * 1664525 + 1013904223) >> 28) - 8;
  T* matrix = nullptr;
  cudaMalloc(&matrix, values.size() * sizeof(T));
  cudaMemcpy(matrix, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return matrix;
}

CUtensorMap map_of(__nv_bfloat16* matrix, cuuint64_t n) {
  PFN_cuTensorMapEncodeTiled_v12000 encode = nullptr;
  cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", reinterpret_cast<void**>(&encode), 12000,
                                   cudaEnableDefault);
  const cuuint64_t sizes[] = {n, n};
  const cuuint64_t pitch = n * sizeof *matrix;
  const cuuint32_t box[] = {depth, block_size};
  const cuuint32_t steps[] = {1, 1};
  CUtensorMap map;
  encode(&map, CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, 2, matrix, sizes, &pitch, box, steps,
         CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_NONE,
         CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  return map;
}

/// Prints how long `launch(a, b, c)` takes on matrices of T, and returns c.
template <class T, class Launch>
std::vector<float> timed(const char* name, int n, Launch launch) {
  T* a = seeded_matrix<T>(n, 1);
  T* b = seeded_matrix<T>(n, 2);
  std::vector<float> product(static_cast<size_t>(n) * n);
  float* c = nullptr;
  cudaMalloc(&c, product.size() * sizeof(float));
  const auto start = std::chrono::steady_clock::now();
  launch(a, b, c);
  cudaDeviceSynchronize();
  std::printf("%s: %.2f s\n", name,
              std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  cudaMemcpy(product.data(), c, product.size() * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(a);
  cudaFree(b);
  cudaFree(c);
  return product;
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? std::atoi(argv[1]) : 1024;
  if (n <= 0 || n % block_size != 0) {
    std::fprintf(stderr, "The size must be a multiple of %d.\n", block_size);
    return 2;
  }
  const auto tiled = timed<float>("tiled, FP32", n, [&](float* a, float* b, float* c) {
    tiled_product<<<dim3(n / tile_size, n / tile_size), dim3(tile_size, tile_size)>>>(a, b, c, n);
  });
  const auto by_wgmma = timed<__nv_bfloat16>("wgmma, bf16", n, [&](auto* a, auto* b, float* c) {
    constexpr int bytes = stages * sizeof(Stage);
    cudaFuncSetAttribute(wgmma_product, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    wgmma_product<<<dim3(n / block_size, n / block_size), consumers + 1, bytes>>>(map_of(a, n), map_of(b, n),
                                                                                  c, n);
  });
  if (tiled == by_wgmma) return 0;
  std::fprintf(stderr, "The two products differ.\n");
  return 1;
}
