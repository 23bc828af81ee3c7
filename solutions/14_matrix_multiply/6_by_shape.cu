/// @file
/// Choose the tile by the shape.
///
/// A larger tile loads less for each product, but there are fewer of them. At 1024 by 1024, tiles of 128 by
/// 128 give work to only 64 of an H100's 132 multiprocessors. So this step estimates how long the busiest
/// multiprocessor would take with each of three tiles, and picks the quickest. It also tries cutting the sums
/// into parts, which makes more and shorter blocks. The parts are added atomically, so the last digits of
/// such a result can vary between runs.
///
/// Marks: coalesced, no-bank-conflicts, wide.
#include <algorithm>

#include "double_buffer.cuh"
#include "thin.cuh"
#include "warp_tiles.cuh"

// Rows, columns and depth of a block's tile; a thread's rows and columns; blocks on a multiprocessor.

/// 128 products for every 6 loads from shared memory.
using LargeTile = WarpLayout<128, 256, 8, 8, 16, 1>;
/// 64 for 4. A block may be alone on its multiprocessor, so its turns are deeper, to outlast a load.
using MediumTile = WarpLayout<64, 128, 16, 8, 8, 2>;
/// 16 for 2.
using SmallTile = WarpLayout<32, 32, 16, 4, 4, 8>;

// The costs are fitted to an H100. Their unit is the time of one product in a large tile.
constexpr double medium_cost = 1.15;  ///< Of a product in a medium tile.
constexpr double small_cost = 1.6;    ///< Likewise in a small tile.
constexpr double atomic_cost = 50;    ///< Of adding a part to an element of c.

constexpr unsigned least_part = 64;  ///< A sum is not cut into parts of fewer products than this.
constexpr unsigned thin_side = 4;    ///< With a side of c up to this, any tile would be nearly empty.

/// One way to launch the tiled kernel.
struct TilePlan {
  void (*launch)(const Product&, unsigned parts);  ///< With one of the tiles.
  unsigned parts;                                  ///< Of each sum.
  double cost;                                     ///< The busiest multiprocessor's time, in products.
};

/// The plan that costs less, or else the first.
TilePlan better(const TilePlan& one, const TilePlan& other) { return other.cost < one.cost ? other : one; }

/// The best plan for the layout `L`, in which a product takes `product_cost`.
template <typename L>
TilePlan plan_for(const Product& product, unsigned multiprocessors, double product_cost) {
  const auto plan_with = [&](unsigned parts) {
    // A multiprocessor that is less than half full mostly waits, so fewer blocks than that save no time.
    const unsigned on_busiest = warpschool::ceil_div(L::tiles(product) * parts, multiprocessors);
    const double blocks = std::max(on_busiest, L::resident / 2);
    const double each_sum = product_cost * product.k / parts + (parts > 1 ? atomic_cost : 0);
    return TilePlan{multiply_with_two_buffers<L>, parts, blocks * L::rows * L::cols * each_sum};
  };

  TilePlan best = plan_with(1);
  const unsigned most_parts = min(product.k / least_part, L::resident * multiprocessors);
  for (unsigned parts = 2; parts <= most_parts; parts += max(parts / 3, 1U))
    best = better(best, plan_with(parts));
  return best;
}

extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  const Product product(a, b, c, m, n, k);
  if (min(product.m, product.n) <= thin_side) return multiply_thin(product);

  static const unsigned multiprocessors = warpschool::device_attribute(cudaDevAttrMultiProcessorCount);
  TilePlan best = plan_for<LargeTile>(product, multiprocessors, 1);
  best = better(best, plan_for<MediumTile>(product, multiprocessors, medium_cost));
  best = better(best, plan_for<SmallTile>(product, multiprocessors, small_cost));
  best.launch(product, best.parts);
}
