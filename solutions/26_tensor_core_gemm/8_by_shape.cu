/// @file
/// Choose the tile by the shape, and cut long sums into parts where there are too few tiles.
///
/// A larger tile copies less for each product, but there are fewer of them. So this step estimates the
/// busiest SM's time with each of five tiles, and picks the quickest. With fewer tiles than SMs it also
/// considers split-K. The parts' sums stay floats, and a second kernel adds them in a fixed order and rounds
/// once.
///
/// Marks: async-loads, mma-sync, no-bank-conflicts, pipelined, register-blocking, reuse, tensor-cores.
#include <cmath>

#include "gpu/device_buffer.hpp"
#include "gpu/resident_blocks.hpp"
#include "tile_product.cuh"

// Rows and columns of a block's tile, and of a warp's part; buffers.
constexpr Tiling large_tile{128, 256, 64, 64, 3};  ///< Its 144 KiB do not fit on every card.
constexpr Tiling tall_tile{192, 128, 48, 64, 3};   ///< For when the large one's last wave is nearly empty.
constexpr Tiling medium_tile{128, 64, 32, 64, 4};  ///< For about a wave of tiles.
constexpr Tiling small_tile{64, 64, 32, 32, 6};    ///< Its k-steps are short, so more must be in flight.
constexpr Tiling thin_tile{32, 32, 16, 32, 12};    ///< For a side of c up to 32, which is memory-bound.

// The costs are microseconds on an H100.
constexpr double adding_cost = 3;      ///< Of launching add_parts().
constexpr double partial_cost = 3e-6;  ///< Of storing and loading a part's sum.

/// Adds the parts of c, and rounds. Each thread takes four neighbouring elements.
/// @param gemm  The product, with its partial sums.
/// @param parts How many each element has.
__global__ void add_parts(Gemm gemm, unsigned parts) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned count = gemm.m * gemm.n / 4;
  if (i >= count) return;
  Floats<4> sums{};
#pragma unroll 16
  for (unsigned part = 0; part < parts; ++part) {
    const float4 more = gemm.partials[part * count + i];
    sums = {sums.at[0] + more.x, sums.at[1] + more.y, sums.at[2] + more.z, sums.at[3] + more.w};
  }
  as_vectors<4>(gemm.c)[i] = to_bf16(sums);
}

/// One way to launch the tiled kernel.
struct Plan {
  void (*kernel)(Gemm);  ///< With one of the tilings.
  Tiling tiling;         ///< That one.
  unsigned tiles;        ///< How many c has.
  unsigned part_steps;   ///< The k-steps in each part of a sum.
  double cost;           ///< The estimated time.
};

/// The plan that costs less, or else the first.
Plan better(const Plan& one, const Plan& other) { return other.cost < one.cost ? other : one; }

/// The best plan for the tiling `T`.
/// @param gemm      The product.
/// @param step_cost Of a k-step of one tile.
/// @param tile_cost Of its prologue and epilogue.
template <Tiling T>
Plan plan_for(const Gemm& gemm, double step_cost, double tile_cost) {
  static const unsigned sms = device_attribute(cudaDevAttrMultiProcessorCount);
  static const unsigned room = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  if (T.shared_bytes() > room) return {.cost = INFINITY};

  const unsigned tiles = ceil_div(gemm.m, T.rows) * ceil_div(gemm.n, T.cols);
  const unsigned steps = ceil_div(gemm.k, depth);
  const Plan whole{multiply<T>, T, tiles, steps, ceil_div(tiles, sms) * (steps * step_cost + tile_cost)};
  const unsigned parts = min(sms / tiles, steps);
  if (parts < 2) return whole;
  const unsigned part_steps = ceil_div(steps, parts);
  const double cost =
      part_steps * step_cost + tile_cost + adding_cost + partial_cost * parts * gemm.m * gemm.n;
  return better(whole, {multiply<T>, T, tiles, part_steps, cost});
}

extern "C" void solve(const bf16* a, const bf16* b, bf16* c, int m, int n, int k) {
  Gemm gemm{a, b, c, static_cast<unsigned>(m), static_cast<unsigned>(n), static_cast<unsigned>(k)};
  Plan plan = plan_for<large_tile>(gemm, 0.99, 3);
  plan = better(plan, plan_for<tall_tile>(gemm, 0.81, 2.5));
  plan = better(plan, plan_for<medium_tile>(gemm, 0.35, 1));
  plan = better(plan, plan_for<small_tile>(gemm, 0.22, 0.7));
  if (min(m, n) <= 32) plan = better(plan, plan_for<thin_tile>(gemm, 0.13, 0.7));

  gemm.part_depth = plan.part_steps * depth;
  const unsigned parts = ceil_div(gemm.k, gemm.part_depth);
  static DeviceBuffer<float4> partials;  // Kept for the next call. It holds at most a tile for each SM.
  const unsigned count = parts > 1 ? gemm.m * gemm.n / 4 : 0;
  if (partials.size() < size_t{parts} * count) partials = DeviceBuffer<float4>(size_t{parts} * count);
  gemm.partials = partials.data();

  const unsigned bytes = plan.tiling.shared_bytes();
  CUDA_CHECK(cudaFuncSetAttribute(plan.kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  plan.kernel<<<dim3(plan.tiles, parts), plan.tiling.threads(), bytes>>>(gemm);
  if (parts > 1) add_parts<<<ceil_div(count, 64), 64>>>(gemm, parts);
}
