/// @file
/// The calls of cuBLAS.
#include "bench/peers.hpp"

#ifdef WARPSCHOOL_HAS_CUBLAS
#include <cublas_v2.h>

#include <numeric>
#include <stdexcept>

namespace warpschool::bench {
namespace {

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

/// Made in the first call, which is not timed.
cublasHandle_t handle() {
  static cublasHandle_t kept = nullptr;
  if (kept == nullptr) check(cublasCreate(&kept));
  return kept;
}

}  // namespace

void add_cublas_vector_add(Work& work, const float* a, const float* b, float* c, int n) {
  const auto add = [=] {
    const int rows = std::gcd(n, 1024);  // cuBLAS works in tiles, which one long column would not fill.
    const float one = 1;
    check(cublasSgeam(handle(), CUBLAS_OP_N, CUBLAS_OP_N, rows, n / rows, &one, a, rows, &one, b, rows, c,
                      rows));
  };
  work.peers.push_back({versioned("cuBLAS", CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR), add});
}

}  // namespace warpschool::bench
#else
void warpschool::bench::add_cublas_vector_add(Work&, const float*, const float*, float*, int) {}
#endif
