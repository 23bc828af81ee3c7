/// @file
/// Shuffles, votes, matches and counting barriers. Within a warp, `b` and `c` differ from lane to lane.
#include "operations.cuh"

constexpr unsigned everyone = 0xffffffff;

/// A shuffle's result, with the predicate that says whether its source was in range mixed in. Its third
/// operand, which holds the segments' size and edge, takes every value here and not only those of CUDA C++.
#define RAW_SHUFFLE(mode) EXACT_PTX(32, 32, "shfl.sync." mode ".b32 d|p, b, a, c, -1; @p not.b32 d, d")

__global__ void shuffles(Sheet sheet) {
  const auto [a, b, c] = operands<unsigned>(sheet);
  const int width = 1 << blockIdx.x % 6;
  EXACT(__shfl_sync(everyone, b, c));
  EXACT(__shfl_sync(everyone, b, c, width));
  EXACT(__shfl_up_sync(everyone, b, c % 32, width));
  EXACT(__shfl_down_sync(everyone, b, c % 32, width));
  EXACT(__shfl_xor_sync(everyone, b, c % 32, width));
  EXACT(__shfl_up_sync(everyone, b, blockIdx.x));
  EXACT(__shfl_down_sync(everyone, double(b), blockIdx.x));
  RAW_SHUFFLE("up");
  RAW_SHUFFLE("down");
  RAW_SHUFFLE("bfly");
  RAW_SHUFFLE("idx");
}

__global__ void votes(Sheet sheet) {
  const auto [a, b, c] = operands<uint64_t>(sheet);
  const bool odd = a % 2 == 1;
  EXACT(__ballot_sync(everyone, b < c));
  EXACT(__all_sync(everyone, odd));
  EXACT(__any_sync(everyone, odd));
  EXACT(__uni_sync(everyone, odd));
  EXACT(__match_any_sync(everyone, unsigned(c)));
  EXACT(__match_any_sync(everyone, c));
  int all_alike = 0;
  EXACT(__match_all_sync(everyone, a, &all_alike));
  EXACT(all_alike);
  EXACT(__syncthreads_count(b < c));
  EXACT(__syncthreads_and(odd));
  EXACT(__syncthreads_or(odd));

  // Lanes that agree on `c % 3` form a group, and the three groups work side by side.
  const unsigned group = __match_any_sync(everyone, c % 3);
  EXACT(__ballot_sync(group, b % 2));
  EXACT(__all_sync(group, b > 1));
  EXACT(__match_any_sync(group, b % 2));
  EXACT(__shfl_sync(group, b, __ffs(group) - 1));
}

int main() {
  RUN(shuffles, int32);
  RUN(votes, int64);
}
