/// @file
/// Faults in calls of cuBLAS, and their right twins.
#include <cublas_v2.h>

#include "sim/tests/scenarios/scenario.hpp"

namespace {

constexpr float one = 1;
constexpr float zero = 0;

cublasHandle_t new_handle() {
  cublasHandle_t handle = nullptr;
  cublasCreate(&handle);  // blame: handle_in_a_loop
  return handle;
}

/// A right product of 4 by 6 and 6 by 5, of which each scenario changes something.
struct Product {
  cublasHandle_t handle = new_handle();
  const float* alpha = &one;
  const float* beta = &zero;
  float* a = filled<float>(24, 2);
  float* b = filled<float>(30, 3);
  float* c = unwritten<float>(20);
  int lda = 4;
  int ldc = 4;

  void queue() const {
    // clang-format off
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 4, 5, 6, alpha, a, lda, b, 6, beta, c, ldc);  // blame: short_leading_dimension row_major_leading_dimension output_too_small matrix_on_host freed_matrix misaligned_matrix alpha_on_device alpha_on_host unwritten_sum unwritten_factor in_place other_stream managed_too_early destroyed_handle destroyed_stream
    // clang-format on
  }

  void run(size_t results = 20) const {
    queue();
    std::vector<float> values(results);
    cudaMemcpy(values.data(), c, results * sizeof(float), cudaMemcpyDeviceToHost);
  }
};

cudaStream_t new_stream() {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

void clear_then_multiply(bool is_in_one_stream) {
  const Product product;
  cudaDeviceSynchronize();
  cudaStream_t stream = new_stream();
  cudaMemsetAsync(product.b, 0, 30 * sizeof(float), stream);  // blame: other_stream
  cublasSetStream(product.handle, is_in_one_stream ? stream : new_stream());
  product.queue();
}

void read_managed_result(bool waits) {
  Product product;
  cudaMallocManaged(reinterpret_cast<void**>(&product.c), 20 * sizeof(float));
  product.queue();
  if (waits) cudaDeviceSynchronize();
  EXPECT(product.c[7] == 36);  // blame: managed_too_early
}

/// A factor whose last column nothing has written.
float* partly_written() {
  auto* b = unwritten<float>(30);
  cudaMemset(b, 0, 24 * sizeof(float));
  return b;
}

cublasHandle_t in_device_mode() {
  cublasHandle_t handle = new_handle();
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  return handle;
}

float dot_of(cublasHandle_t handle, const float* x, int n, int increment) {
  float dot = 0;
  cublasSdot(handle, n, x, increment, x, increment, &dot);  // blame: long_stride unwritten_dot result_on_host
  return dot;
}

void multiply_batch(long long c_stride) {
  const Product p{.c = unwritten<float>(40)};
  // clang-format off
  cublasSgemmStridedBatched(p.handle, CUBLAS_OP_N, CUBLAS_OP_N, 4, 5, 6, &one, p.a, 4, 0, p.b, 6, 0, &zero, p.c, 4, c_stride, 2);  // blame: batch_overlaps batch_overruns
  // clang-format on
}

}  // namespace

SCENARIO(right_product, "pass") {
  const Product product;
  product.queue();
  EXPECT(on_host(product.c, 20) == std::vector<float>(20, 36));
}
// says: CUBLAS_STATUS_INVALID_VALUE
// says: lda must be at least 4, and it is 3
SCENARIO(short_leading_dimension, "api-error") { Product{.lda = 3}.run(); }
// says: 4 by 6 with lda = 6, which spans 34 elements
// says: column-major
SCENARIO(row_major_leading_dimension, "out-of-bounds") { Product{.lda = 6}.run(); }
SCENARIO(padded_columns, "pass") { Product{.a = filled<float>(34), .lda = 6}.run(); }
SCENARIO(output_too_small, "out-of-bounds") { Product{.c = unwritten<float>(19)}.run(19); }

SCENARIO(matrix_on_host, "bad-pointer") {
  std::vector<float> host(24);
  Product{.a = host.data()}.run();
}
// says: freed
SCENARIO(freed_matrix, "bad-pointer") {
  const Product product;
  cudaFree(product.b);
  product.run();
}
SCENARIO(misaligned_matrix, "misaligned") {
  Product{.a = reinterpret_cast<float*>(filled<char>(100) + 2)}.run();
}

// says: pointer mode
SCENARIO(alpha_on_device, "bad-pointer") { Product{.alpha = filled<float>(1)}.run(); }
// says: pointer mode
SCENARIO(alpha_on_host, "bad-pointer") { Product{.handle = in_device_mode()}.run(); }
SCENARIO(scalars_on_device, "pass") {
  Product{in_device_mode(), filled<float>(1, 1), filled<float>(1, 0)}.run();
}
SCENARIO(result_on_host, "bad-pointer") { dot_of(in_device_mode(), filled<float>(8), 8, 1); }

SCENARIO(unwritten_sum, "uninitialized-read") { Product{.beta = &one}.run(); }
SCENARIO(unwritten_factor, "uninitialized-read") { Product{.b = partly_written()}.run(); }
SCENARIO(unwritten_column_unused, "pass") { Product{.b = partly_written()}.run(16); }
SCENARIO(unwritten_dot, "uninitialized-read") { dot_of(new_handle(), partly_written(), 25, 1); }
SCENARIO(long_stride, "out-of-bounds") { dot_of(new_handle(), filled<float>(9), 4, 3); }
SCENARIO(stride_fits, "pass") { EXPECT(dot_of(new_handle(), filled<float>(10, 2), 4, 3) == 16); }

// says: C shares memory with A
SCENARIO(in_place, "data-race") {
  auto* both = filled<float>(24);
  Product{.a = both, .c = both}.run();
}
SCENARIO(blocks_of_one_matrix, "pass") {
  auto* both = filled<float>(48);
  Product{.a = both, .c = both + 4, .lda = 8, .ldc = 8}.run();
}
SCENARIO(batch_overlaps, "data-race") { multiply_batch(16); }
// says: C[1]
SCENARIO(batch_overruns, "out-of-bounds") { multiply_batch(24); }
SCENARIO(batch_fits, "pass") { multiply_batch(20); }

SCENARIO(other_stream, "data-race") { clear_then_multiply(false); }
SCENARIO(same_stream, "pass") { clear_then_multiply(true); }
SCENARIO(managed_too_early, "data-race") { read_managed_result(false); }
SCENARIO(managed_after_wait, "pass") { read_managed_result(true); }

SCENARIO(in_a_graph, "pass") {
  const Product product{.beta = &one, .c = filled<float>(20)};
  cudaDeviceSynchronize();
  cudaStream_t stream = new_stream();
  cublasSetStream(product.handle, stream);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  product.queue();
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&executable, graph, 0);
  for (int i = 0; i < 2; ++i) cudaGraphLaunch(executable, stream);
  cudaStreamSynchronize(stream);
  EXPECT(on_host(product.c, 20) == std::vector<float>(20, 2 * 36));
}

// says: CUBLAS_STATUS_NOT_INITIALIZED
SCENARIO(destroyed_handle, "api-error") {
  const Product product;
  cublasDestroy(product.handle);
  product.run();
}
SCENARIO(destroyed_stream, "api-error") {
  const Product product;
  cudaStream_t stream = new_stream();
  cublasSetStream(product.handle, stream);
  cudaStreamDestroy(stream);
  product.run();
}
SCENARIO(handle_in_a_loop, "warning:leak") {
  for (int i = 0; i < 4; ++i) new_handle();
}
SCENARIO(array_of_handles, "pass") {
  cublasHandle_t handles[4];
  for (cublasHandle_t& handle : handles) cublasCreate(&handle);
}
SCENARIO(handle_destroyed_in_a_loop, "pass") {
  for (int i = 0; i < 4; ++i) cublasDestroy(new_handle());
}

// says: cuBLAS's `cublasSaxpy`
SCENARIO(other_function, "unsupported") {
  const Product product;
  cublasSaxpy(product.handle, 4, &one, product.a, 1, product.b, 1);  // blame: other_function
}
