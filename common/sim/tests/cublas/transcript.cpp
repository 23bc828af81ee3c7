/// @file
/// cuBLAS's answers to right and wrong calls. transcript.txt has the real library's, and is recorded with
///
///     nvcc -std=c++20 -Icommon common/sim/tests/cublas/transcript.cpp -lcublas && ./a.out | grep -v 'On
///     entry'
///
/// The numbers are small integers, whose sums are the same in any order.
#include <cublas_v2.h>
#include <cuda_runtime_api.h>

#include <cstdint>
#include <vector>

#include "sim/tests/differential/transcript.hpp"

/// Prints a call with the status that it returns.
#define STATUS(...) std::printf("%s: %s\n", #__VA_ARGS__, cublasGetStatusName(__VA_ARGS__))

namespace {

constexpr auto plain = CUBLAS_OP_N;
constexpr auto transposed = CUBLAS_OP_T;
constexpr int count = 512;  ///< The numbers in each buffer.
constexpr float one = 1;
constexpr float zero = 0;
cublasHandle_t handle;

template <class T>
T* small_integers(unsigned seed) {
  std::vector<T> values;
  for (unsigned i = 0; i < count; ++i)
    values.push_back(static_cast<T>(static_cast<float>((i * i + seed * i + i / 7) % 5) - 2));
  void* memory = nullptr;
  cudaMalloc(&memory, count * sizeof(T));
  cublasSetVector(count, sizeof(T), values.data(), 1, memory, 1);
  return static_cast<T*>(memory);
}

/// Prints a status, and a sum that depends on each number of a buffer and on its place.
template <class T>
void show(cublasStatus_t status, const T* memory) {
  std::vector<T> values(count);
  cublasGetVector(count, sizeof(T), memory, 1, values.data(), 1);
  double sum = 0;
  for (int i = 0; i < count; ++i) sum += static_cast<float>(values[i]) * (i * i % 1009 + 1.0);
  std::printf(" %d:%.0f", status, sum);
}

/// Prints the results of a product of 8 by 12 and 12 by 5, with each choice of transposes.
template <class In, class Out, class Scalar, class Call>
void show_products(const char* name, Call call) {
  std::printf("%s:", name);
  const auto alpha = static_cast<Scalar>(2.0F);
  const auto beta = static_cast<Scalar>(-3.0F);
  for (const cublasOperation_t a : {plain, transposed}) {
    for (const cublasOperation_t b : {plain, CUBLAS_OP_C}) {
      Out* c = small_integers<Out>(3);
      show(call(a, b, &alpha, small_integers<In>(1), small_integers<In>(2), &beta, c), c);
    }
  }
  std::puts("");
}

template <class T, class Single, class Strided, class Batched>
void show_typed(const char* name, Single single, Strided strided, Batched batched) {
  show_products<T, T, T>(name, [&](auto ta, auto tb, auto* alpha, T* a, T* b, auto* beta, T* c) {
    return single(handle, ta, tb, 8, 5, 12, alpha, a, 13, b, 14, beta, c, 9);
  });
  show_products<T, T, T>("  strided", [&](auto ta, auto tb, auto* alpha, T* a, T* b, auto* beta, T* c) {
    return strided(handle, ta, tb, 8, 5, 12, alpha, a, 13, 160, b, 14, 0, beta, c, 9, 50, 3);
  });
  show_products<T, T, T>("  batched", [&](auto ta, auto tb, auto* alpha, T* a, T* b, auto* beta, T* c) {
    const std::vector<T*> pointers{a + 64, a, b, b + 128, c + 256, c};
    T** list = reinterpret_cast<T**>(small_integers<double>(0));
    cublasSetVector(6, sizeof(T*), pointers.data(), 1, list, 1);
    return batched(handle, ta, tb, 8, 5, 12, alpha, list, 13, list + 2, 14, beta, list + 4, 9, 2);
  });
}

template <class In, class Out, class Scalar>
void show_mixed(const char* name, cudaDataType in, cudaDataType out, cublasComputeType_t compute) {
  show_products<In, Out, Scalar>(name, [&](auto ta, auto tb, auto* alpha, In* a, In* b, auto* beta, Out* c) {
    return cublasGemmEx(handle, ta, tb, 8, 4, 12, alpha, a, in, 12, b, in, 16, beta, c, out, 12, compute,
                        CUBLAS_GEMM_DEFAULT);
  });
  show_products<In, Out, Scalar>(
      "  strided", [&](auto ta, auto tb, auto* alpha, In* a, In* b, auto* beta, Out* c) {
        return cublasGemmStridedBatchedEx(handle, ta, tb, 8, 4, 12, alpha, a, in, 12, 160, b, in, 16, 192,
                                          beta, c, out, 12, 64, 2, compute, CUBLAS_GEMM_DEFAULT);
      });
}

void products() {
  cublasCreate(&handle);
  show_typed<float>("float", cublasSgemm, cublasSgemmStridedBatched, cublasSgemmBatched);
  show_typed<double>("double", cublasDgemm, cublasDgemmStridedBatched, cublasDgemmBatched);
  show_typed<__half>("half", cublasHgemm, cublasHgemmStridedBatched, cublasHgemmBatched);
  show_mixed<__half, float, float>("half to float", CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
  show_mixed<__nv_bfloat16, __nv_bfloat16, float>("bfloat16", CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F);
  show_mixed<float, float, float>("tf32", CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32);
  show_mixed<int8_t, int, int>("int8", CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I);
  show_mixed<float, __half, float>("float to half", CUDA_R_32F, CUDA_R_16F, CUBLAS_COMPUTE_32F);
  show_mixed<float, float, double>("float in double", CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_64F);
}

void vectors() {
  cublasCreate(&handle);
  float* x = small_integers<float>(1);
  float* y = small_integers<float>(2);
  for (const int n : {-1, 0, 50}) {
    for (const int increment : {-2, 0, 3}) {
      float dot = -1;
      int largest = -1;
      cublasSdot(handle, n, x, increment, y, 1, &dot);
      cublasIsamax(handle, n, x + 1, increment, &largest);
      std::printf("n = %d, incx = %d: %g %d", n, increment, dot, largest);
      float* scaled = small_integers<float>(4);
      const float three = 3;
      show(cublasSscal(handle, n, &three, scaled, increment), scaled);
      std::puts("");
    }
  }
  std::printf("a result on the device, in the host's mode:");
  show(cublasSdot(handle, 9, x, 1, x, 1, y), y);
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  std::printf("\nin the device's mode:");
  show(cublasSdot(handle, 20, x, 1, x, 1, y + 1), y);
  show(cublasSgemm(handle, plain, plain, 4, 5, 6, y + 1, x, 4, x, 6, x, y + 8, 4), y);
  std::puts("");
}

void wrong_calls() {
  cublasCreate(&handle);
  float* a = small_integers<float>(1);
  float* c = small_integers<float>(2);
  std::vector<float> host(4 * count);
  STATUS(cublasSgemm(nullptr, plain, plain, 4, 5, 6, &one, a, 4, a, 6, &zero, c, 4));
  STATUS(cublasSgemm(handle, plain, plain, 4, 5, 6, &one, a, 3, a, 6, &zero, c, 4));
  STATUS(cublasSgemm(handle, transposed, plain, 4, 5, 6, &one, a, 4, a, 6, &zero, c, 4));
  STATUS(cublasSgemm(handle, plain, plain, 4, 5, 6, &one, a, 4, a, 5, &zero, c, 4));
  STATUS(cublasSgemm(handle, plain, plain, 4, 5, 6, &one, a, 4, a, 6, &zero, c, 3));
  STATUS(cublasSgemm(handle, plain, plain, -1, 5, 6, &one, a, 4, a, 6, &zero, c, 4));
  STATUS(cublasSgemm(handle, plain, plain, 0, 5, 6, &one, nullptr, 1, nullptr, 6, &zero, nullptr, 1));
  STATUS(cublasSgemm(handle, plain, plain, 4, 5, 0, &one, nullptr, 4, nullptr, 1, &zero, c, 4));
  STATUS(cublasSgemm(handle, plain, plain, 4, 5, 6, &zero, nullptr, 4, nullptr, 6, &zero, c, 4));
  STATUS(cublasSgemm(handle, plain, plain, 4, 5, 6, &one, nullptr, 4, a, 6, &zero, c, 4));
  STATUS(cublasSgemm(handle, plain, plain, 4, 5, 6, &one, a, 4, a, 6, &zero, nullptr, 4));
  STATUS(cublasSgemm(handle, plain, plain, 4, 5, 6, nullptr, a, 4, a, 6, &zero, c, 4));
  STATUS(cublasSgemm(handle, CUBLAS_OP_CONJG, plain, 4, 5, 6, &one, a, 6, a, 6, &zero, c, 4));
  STATUS(
      cublasSgemmStridedBatched(handle, plain, plain, 4, 5, 6, &one, a, 4, 0, a, 6, 0, &zero, c, 4, 20, -1));
  STATUS(cublasSdot(handle, 3, a, 1, a, 1, nullptr));
  STATUS(cublasGetStream(handle, nullptr));
  STATUS(cublasDestroy(nullptr));
  STATUS(cublasSetVector(4, 4, host.data(), 0, c, 1));
  STATUS(cublasSetVector(4, 0, host.data(), 1, c, 1));
  STATUS(cublasSetVector(-1, 4, host.data(), 1, c, 1));
  STATUS(cublasSetVector(0, 4, nullptr, 1, nullptr, 1));
  STATUS(cublasSetVector(4, 4, a, 1, host.data(), 1));
  STATUS(cublasSetVector(count + 1, 4, host.data(), 1, c, 1));
  STATUS(cublasSetMatrix(4, 4, 4, host.data(), 3, c, 4));
  STATUS(cublasSetMatrix(4, 1, 4, host.data(), 3, c, 4));
  STATUS(cublasSetMatrix(-4, 4, 4, host.data(), 4, c, 4));
  STATUS(cublasGetMatrix(4, 3, 4, a, 5, host.data(), 4));
  VALUE(host[9]);
}

void host_pointer_in_device_mode() {
  cublasCreate(&handle);
  float* a = small_integers<float>(1);
  float* c = small_integers<float>(2);
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  STATUS(cublasSgemm(handle, plain, plain, 4, 5, 6, &one, a, 4, a, 6, &zero, c, 4));
  SHOW(cudaDeviceSynchronize());
  STATUS(cublasSgemm(handle, plain, plain, 4, 5, 6, a, a, 4, a, 6, a, c, 4));
}

}  // namespace

int main() {
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  PLAY(products);
  PLAY(vectors);
  PLAY(wrong_calls);
  PLAY(host_pointer_in_device_mode);
}
