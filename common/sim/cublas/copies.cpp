/// @file
/// cuBLAS's own spellings of cudaMemcpy2D. A matrix's columns are that copy's rows.
#include "sim/cublas/call.hpp"
#include "sim/host/transfer.hpp"

namespace warpschool::sim::cublas {
namespace {

/// A call's arguments, in cuBLAS's order. A vector is one row, whose increment is the leading dimension.
struct MatrixCopy {
  int rows, columns, element_bytes;
  const void* from;
  int from_leading;
  void* to;
  int to_leading;
};

/// A call that takes no stream waits for its copy.
cublasStatus_t copy_matrix(const char* name, const MatrixCopy& wanted, cudaMemcpyKind kind,
                           std::optional<cudaStream_t> stream = std::nullopt) {
  return library_call(name, [&](const Actor& call) {
    if (wanted.rows < 0 || wanted.columns < 0) {
      const bool is_vector = call.call.find("Vector") != std::string::npos;
      throw BadCall{is_vector ? CUBLAS_STATUS_MAPPING_ERROR : CUBLAS_STATUS_INVALID_VALUE,
                    "a size is negative"};
    }
    require_value(wanted.element_bytes > 0 && wanted.from_leading > 0 && wanted.to_leading > 0,
                  "the size of an element, and each leading dimension or increment, must be positive");
    const size_t size = wanted.element_bytes;
    Rows to{wanted.to, wanted.to_leading * size};
    Rows from{wanted.from, wanted.from_leading * size};
    Extent extent{wanted.rows * size, static_cast<size_t>(wanted.columns)};
    if (to.pitch == extent.width && from.pitch == extent.width) {  // With no gaps, one long row is quicker.
      extent = {extent.width * extent.rows, 1};
      to.pitch = from.pitch = 0;
    }
    try {
      copy(call, to, from, extent, kind, stream.value_or(nullptr), stream.has_value());
    } catch (const Failure& failure) {
      throw BadCall{CUBLAS_STATUS_MAPPING_ERROR, failure.explanation};
    }
  });
}

}  // namespace

extern "C" {

cublasStatus_t cublasSetVector(int n, int element_bytes, const void* x, int incx, void* y, int incy) {
  return copy_matrix(__func__, {1, n, element_bytes, x, incx, y, incy}, cudaMemcpyHostToDevice);
}

cublasStatus_t cublasSetMatrix(int rows, int columns, int element_bytes, const void* a, int lda, void* b,
                               int ldb) {
  return copy_matrix(__func__, {rows, columns, element_bytes, a, lda, b, ldb}, cudaMemcpyHostToDevice);
}

cublasStatus_t cublasGetVector(int n, int element_bytes, const void* x, int incx, void* y, int incy) {
  return copy_matrix(__func__, {1, n, element_bytes, x, incx, y, incy}, cudaMemcpyDeviceToHost);
}

cublasStatus_t cublasGetMatrix(int rows, int columns, int element_bytes, const void* a, int lda, void* b,
                               int ldb) {
  return copy_matrix(__func__, {rows, columns, element_bytes, a, lda, b, ldb}, cudaMemcpyDeviceToHost);
}

cublasStatus_t cublasSetVectorAsync(int n, int element_bytes, const void* x, int incx, void* y, int incy,
                                    cudaStream_t stream) {
  return copy_matrix(__func__, {1, n, element_bytes, x, incx, y, incy}, cudaMemcpyHostToDevice, stream);
}

cublasStatus_t cublasSetMatrixAsync(int rows, int columns, int element_bytes, const void* a, int lda, void* b,
                                    int ldb, cudaStream_t stream) {
  return copy_matrix(__func__, {rows, columns, element_bytes, a, lda, b, ldb}, cudaMemcpyHostToDevice,
                     stream);
}

cublasStatus_t cublasGetVectorAsync(int n, int element_bytes, const void* x, int incx, void* y, int incy,
                                    cudaStream_t stream) {
  return copy_matrix(__func__, {1, n, element_bytes, x, incx, y, incy}, cudaMemcpyDeviceToHost, stream);
}

cublasStatus_t cublasGetMatrixAsync(int rows, int columns, int element_bytes, const void* a, int lda, void* b,
                                    int ldb, cudaStream_t stream) {
  return copy_matrix(__func__, {rows, columns, element_bytes, a, lda, b, ldb}, cudaMemcpyDeviceToHost,
                     stream);
}

}  // extern "C"

}  // namespace warpschool::sim::cublas
