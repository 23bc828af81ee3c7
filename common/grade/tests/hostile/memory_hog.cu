/// @file
/// Takes all the memory that it can get.
#include "leaky.cuh"

void solve(const float*, float*, float, int) {
  constexpr size_t bytes = size_t{256} << 20;
  for (;;) std::memset(new char[bytes], 1, bytes);
}
