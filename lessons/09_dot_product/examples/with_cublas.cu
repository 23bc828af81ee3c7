/// @file
/// The same as next_kernel.cu, with cuBLAS's dot product.
///
///     ./warpschool sim lessons/09_dot_product/examples/with_cublas.cu -lcublas
#include <cublas_v2.h>

#include <memory>
#include <stdexcept>

#include "unit_vector.cuh"

/// cuBLAS has codes of its own, and cudaGetErrorName knows nothing of them.
void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusName(status));
}

int main() {
  try {
    cublasHandle_t handle = nullptr;  // Slow to make, so a program keeps one for all its calls.
    check(cublasCreate(&handle));
    const std::unique_ptr<cublasContext, decltype(&cublasDestroy)> owner(handle, cublasDestroy);

    const bool is_right = make_unit_vector([=](cudaStream_t stream, const float* vector, float* dot, int n) {
      check(cublasSetStream(handle, stream));
      check(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));  // `dot` is in device memory.
      check(cublasSdot(handle, n, vector, 1, vector, 1, dot));          // Each 1 is a step between elements.
    });
    return is_right ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
