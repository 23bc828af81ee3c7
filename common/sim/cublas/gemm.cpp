/// @file
/// The many spellings of the matrix product.
#include <type_traits>

#include "sim/cublas/products.hpp"

namespace warpschool::sim::cublas {
namespace {

/// A matrix, or an array of pointers to matrices, whose type is that of the function's parameter.
template <class Pointee>
GemmArgument typed(const Pointee* start, int leading, long long stride = 0) {
  using Element = std::remove_const_t<std::remove_pointer_t<Pointee>>;
  const cudaDataType type = std::is_same_v<Element, double>  ? CUDA_R_64F
                            : std::is_same_v<Element, float> ? CUDA_R_32F
                                                             : CUDA_R_16F;
  return {start, type, leading, stride};
}

/// For the functions whose name gives the one type of all their numbers.
cublasStatus_t multiply(const char* name, cublasHandle_t handle, Gemm gemm) {
  gemm.scalar_type = gemm.c.type;
  return library_call(name, handle,
                      [&](const Actor& call, Context& context) { queue_products(call, context, gemm); });
}

/// The type of alpha and beta, if cuBLAS can compute in this way with these matrices.
/// @throws BadCall, Unsupported
cudaDataType scalar_type_for(const cublasComputeType_t& compute, const Gemm& gemm) {
  const cudaDataType in = gemm.a.type;
  const cudaDataType out = gemm.c.type;
  if (in == CUDA_C_32F || in == CUDA_C_64F || in == CUDA_C_8I)
    throw Unsupported("cuBLAS's products of complex numbers");
  const auto if_so = [&](bool fits, cudaDataType type) {
    if (fits && gemm.b.type == in) return type;
    throw BadCall{
        CUBLAS_STATUS_NOT_SUPPORTED,
        "cuBLAS has no product with these types. A and B must have one type. C has that too, or is float if "
        "they are narrower, and the compute type must be at least as wide as C"};
  };
  const bool is_narrow = in == CUDA_R_16F || in == CUDA_R_16BF;
  switch (number_of(compute)) {
    case CUDA_R_16F:  // Before CUDA 11, a data type stood for the compute type.
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC: return if_so(in == CUDA_R_16F && out == in, CUDA_R_16F);
    case CUDA_R_64F:
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC: return if_so(in == CUDA_R_64F && out == in, CUDA_R_64F);
    case CUDA_R_32I:
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC: return if_so(in == CUDA_R_8I && out == CUDA_R_32I, CUDA_R_32I);
    case CUDA_R_32F:
    case CUBLAS_COMPUTE_32F:
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32:
      return if_so(out == CUDA_R_32F ? in == out || is_narrow || in == CUDA_R_8I : is_narrow && out == in,
                   CUDA_R_32F);
    default: throw Unsupported(fmt::format("cuBLAS's compute type {}", number_of(compute)));
  }
}

/// For the functions that are told the types.
cublasStatus_t multiply(const char* name, cublasHandle_t handle, Gemm gemm, cublasComputeType_t compute) {
  return library_call(name, handle, [&](const Actor& call, Context& context) {
    gemm.scalar_type = scalar_type_for(compute, gemm);
    queue_products(call, context, gemm);
  });
}

}  // namespace

extern "C" {

cublasStatus_t cublasSgemm_v2(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                              int m, int n, int k, const float* alpha, const float* a, int lda,
                              const float* b, int ldb, const float* beta, float* c, int ldc) {
  return multiply(__func__, handle,
                  {transa, transb, m, n, k, alpha, typed(a, lda), typed(b, ldb), beta, typed(c, ldc)});
}

cublasStatus_t cublasSgemmStridedBatched(cublasHandle_t handle, cublasOperation_t transa,
                                         cublasOperation_t transb, int m, int n, int k, const float* alpha,
                                         const float* a, int lda, long long a_stride, const float* b, int ldb,
                                         long long b_stride, const float* beta, float* c, int ldc,
                                         long long c_stride, int batch) {
  return multiply(__func__, handle,
                  {transa, transb, m, n, k, alpha, typed(a, lda, a_stride), typed(b, ldb, b_stride), beta,
                   typed(c, ldc, c_stride), batch});
}

cublasStatus_t cublasSgemmBatched(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                                  int m, int n, int k, const float* alpha, const float* const a[], int lda,
                                  const float* const b[], int ldb, const float* beta, float* const c[],
                                  int ldc, int batch) {
  return multiply(
      __func__, handle,
      {transa, transb, m, n, k, alpha, typed(a, lda), typed(b, ldb), beta, typed(c, ldc), batch, true});
}

cublasStatus_t cublasDgemm_v2(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                              int m, int n, int k, const double* alpha, const double* a, int lda,
                              const double* b, int ldb, const double* beta, double* c, int ldc) {
  return multiply(__func__, handle,
                  {transa, transb, m, n, k, alpha, typed(a, lda), typed(b, ldb), beta, typed(c, ldc)});
}

cublasStatus_t cublasDgemmStridedBatched(cublasHandle_t handle, cublasOperation_t transa,
                                         cublasOperation_t transb, int m, int n, int k, const double* alpha,
                                         const double* a, int lda, long long a_stride, const double* b,
                                         int ldb, long long b_stride, const double* beta, double* c, int ldc,
                                         long long c_stride, int batch) {
  return multiply(__func__, handle,
                  {transa, transb, m, n, k, alpha, typed(a, lda, a_stride), typed(b, ldb, b_stride), beta,
                   typed(c, ldc, c_stride), batch});
}

cublasStatus_t cublasDgemmBatched(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                                  int m, int n, int k, const double* alpha, const double* const a[], int lda,
                                  const double* const b[], int ldb, const double* beta, double* const c[],
                                  int ldc, int batch) {
  return multiply(
      __func__, handle,
      {transa, transb, m, n, k, alpha, typed(a, lda), typed(b, ldb), beta, typed(c, ldc), batch, true});
}

cublasStatus_t cublasHgemm(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m,
                           int n, int k, const __half* alpha, const __half* a, int lda, const __half* b,
                           int ldb, const __half* beta, __half* c, int ldc) {
  return multiply(__func__, handle,
                  {transa, transb, m, n, k, alpha, typed(a, lda), typed(b, ldb), beta, typed(c, ldc)});
}

cublasStatus_t cublasHgemmStridedBatched(cublasHandle_t handle, cublasOperation_t transa,
                                         cublasOperation_t transb, int m, int n, int k, const __half* alpha,
                                         const __half* a, int lda, long long a_stride, const __half* b,
                                         int ldb, long long b_stride, const __half* beta, __half* c, int ldc,
                                         long long c_stride, int batch) {
  return multiply(__func__, handle,
                  {transa, transb, m, n, k, alpha, typed(a, lda, a_stride), typed(b, ldb, b_stride), beta,
                   typed(c, ldc, c_stride), batch});
}

cublasStatus_t cublasHgemmBatched(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                                  int m, int n, int k, const __half* alpha, const __half* const a[], int lda,
                                  const __half* const b[], int ldb, const __half* beta, __half* const c[],
                                  int ldc, int batch) {
  return multiply(
      __func__, handle,
      {transa, transb, m, n, k, alpha, typed(a, lda), typed(b, ldb), beta, typed(c, ldc), batch, true});
}

cublasStatus_t cublasSgemmEx(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m,
                             int n, int k, const float* alpha, const void* a, cudaDataType a_type, int lda,
                             const void* b, cudaDataType b_type, int ldb, const float* beta, void* c,
                             cudaDataType c_type, int ldc) {
  return multiply(
      __func__, handle,
      {transa, transb, m, n, k, alpha, {a, a_type, lda}, {b, b_type, ldb}, beta, {c, c_type, ldc}},
      CUBLAS_COMPUTE_32F);
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m,
                            int n, int k, const void* alpha, const void* a, cudaDataType a_type, int lda,
                            const void* b, cudaDataType b_type, int ldb, const void* beta, void* c,
                            cudaDataType c_type, int ldc, cublasComputeType_t compute,
                            cublasGemmAlgo_t /*algorithm*/) {
  return multiply(
      __func__, handle,
      {transa, transb, m, n, k, alpha, {a, a_type, lda}, {b, b_type, ldb}, beta, {c, c_type, ldc}}, compute);
}

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t transa,
                                          cublasOperation_t transb, int m, int n, int k, const void* alpha,
                                          const void* a, cudaDataType a_type, int lda, long long a_stride,
                                          const void* b, cudaDataType b_type, int ldb, long long b_stride,
                                          const void* beta, void* c, cudaDataType c_type, int ldc,
                                          long long c_stride, int batch, cublasComputeType_t compute,
                                          cublasGemmAlgo_t /*algorithm*/) {
  return multiply(__func__, handle,
                  {transa,
                   transb,
                   m,
                   n,
                   k,
                   alpha,
                   {a, a_type, lda, a_stride},
                   {b, b_type, ldb, b_stride},
                   beta,
                   {c, c_type, ldc, c_stride},
                   batch},
                  compute);
}

cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                                   int m, int n, int k, const void* alpha, const void* const a[],
                                   cudaDataType a_type, int lda, const void* const b[], cudaDataType b_type,
                                   int ldb, const void* beta, void* const c[], cudaDataType c_type, int ldc,
                                   int batch, cublasComputeType_t compute, cublasGemmAlgo_t /*algorithm*/) {
  return multiply(__func__, handle,
                  {transa,
                   transb,
                   m,
                   n,
                   k,
                   alpha,
                   {a, a_type, lda},
                   {b, b_type, ldb},
                   beta,
                   {c, c_type, ldc},
                   batch,
                   true},
                  compute);
}

}  // extern "C"

}  // namespace warpschool::sim::cublas
