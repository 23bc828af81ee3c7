/// @file
/// The operations on vectors that the lessons speak of: the dot product, scaling, and the largest magnitude.
#include <cmath>

#include "sim/cublas/operands.hpp"

namespace warpschool::sim::cublas {
namespace {

/// A vector as BLAS gives it. With a negative increment, the last of its elements in memory comes first.
struct Vector {
  Vector(const char* name, const void* start, cudaDataType type, int n, int increment)
      : matrix{name,
               start,
               type,
               1,
               static_cast<size_t>(std::max(n, 0)),
               static_cast<size_t>(std::abs(int64_t{increment})),
               fmt::format("n = {} numbers with inc{} = {}", n, name, increment),
               "n counts elements, not bytes, and the increment is the step from one to the next."},
        is_reversed(increment < 0) {}

  /// Where its element i lies among those that are loaded.
  [[nodiscard]] size_t place_of(size_t i) const { return is_reversed ? matrix.columns - 1 - i : i; }

  Matrix matrix;
  bool is_reversed;
};

/// Queues the work that gives a single result. For one on the host, the call waits.
void reduce(const Actor& call, const Context& context, void* result, cudaDataType type,
            const std::function<Number(const Operands&)>& compute) {
  if (result == nullptr) throw BadCall{CUBLAS_STATUS_MAPPING_ERROR, "the pointer for its result is null"};
  const bool is_for_host = context.pointer_mode == CUBLAS_POINTER_MODE_HOST;
  const Matrix place{.name = "the result", .start = result, .type = type, .shape = "one number"};
  const Computation computation{[=](Device&, const Actor& running) {
    const Operands operands(running);
    operands.store_result(place, compute(operands), is_for_host);
  }};
  const Work work = work_in(context, call);
  if (!is_for_host) return submit(work, computation);
  check_not_capturing(work.stream,
                      "a result in the host's memory cannot be captured. Use CUBLAS_POINTER_MODE_DEVICE");
  submit_and_wait(work, computation);
}

cublasStatus_t dot(const char* name, cublasHandle_t handle, const Vector& x, const Vector& y, void* result) {
  return library_call(name, handle, [&](const Actor& call, Context& context) {
    reduce(call, context, result, x.matrix.type, [x, y](const Operands& operands) {
      Number sum;
      if (x.matrix.columns == 0) return sum;
      const Numbers xs = operands.load(x.matrix);
      const Numbers ys = operands.load(y.matrix);
      for (size_t i = 0; i < x.matrix.columns; ++i) {
        sum.value += xs.values[x.place_of(i)] * ys.values[y.place_of(i)];
        sum.taint = joined(sum.taint, joined(xs.taints[i], ys.taints[i]));
      }
      return sum;
    });
  });
}

/// BLAS lets a function of one vector do nothing unless both its length and its increment are positive.
bool is_empty(const Vector& x) { return x.matrix.columns == 0 || x.matrix.leading == 0 || x.is_reversed; }

cublasStatus_t largest_magnitude(const char* name, cublasHandle_t handle, const Vector& x, int* result) {
  return library_call(name, handle, [&](const Actor& call, Context& context) {
    reduce(call, context, result, CUDA_R_32I, [x](const Operands& operands) {
      if (is_empty(x)) return Number();
      const Numbers xs = operands.load(x.matrix);
      size_t best = 0;
      Taint taint = defined;
      for (size_t i = 0; i < xs.values.size(); ++i) {
        if (std::abs(xs.values[i]) > std::abs(xs.values[best])) best = i;
        taint = joined(taint, xs.taints[i]);
      }
      return Number{static_cast<double>(best + 1), taint};  // BLAS counts from 1, as Fortran does.
    });
  });
}

cublasStatus_t scale(const char* name, cublasHandle_t handle, const void* alpha, const Vector& x) {
  return library_call(name, handle, [&](const Actor& call, Context& context) {
    if (is_empty(x)) return;
    const Scalar scalar = Operands(call).take_scalar(context, "alpha", alpha, x.matrix.type);
    submit(work_in(context, call), Computation{[scalar, x](Device&, const Actor& running) {
             const Operands operands(running);
             const Number factor = operands.load(scalar);
             Numbers xs = operands.load(x.matrix);
             for (double& value : xs.values) value *= factor.value;
             for (Taint& taint : xs.taints) taint = joined(taint, factor.taint);
             operands.store(x.matrix, xs);
           }});
  });
}

}  // namespace

extern "C" {

cublasStatus_t cublasSdot_v2(cublasHandle_t handle, int n, const float* x, int incx, const float* y, int incy,
                             float* result) {
  return dot(__func__, handle, {"x", x, CUDA_R_32F, n, incx}, {"y", y, CUDA_R_32F, n, incy}, result);
}

cublasStatus_t cublasDdot_v2(cublasHandle_t handle, int n, const double* x, int incx, const double* y,
                             int incy, double* result) {
  return dot(__func__, handle, {"x", x, CUDA_R_64F, n, incx}, {"y", y, CUDA_R_64F, n, incy}, result);
}

cublasStatus_t cublasIsamax_v2(cublasHandle_t handle, int n, const float* x, int incx, int* result) {
  return largest_magnitude(__func__, handle, {"x", x, CUDA_R_32F, n, incx}, result);
}

cublasStatus_t cublasIdamax_v2(cublasHandle_t handle, int n, const double* x, int incx, int* result) {
  return largest_magnitude(__func__, handle, {"x", x, CUDA_R_64F, n, incx}, result);
}

cublasStatus_t cublasSscal_v2(cublasHandle_t handle, int n, const float* alpha, float* x, int incx) {
  return scale(__func__, handle, alpha, {"x", x, CUDA_R_32F, n, incx});
}

cublasStatus_t cublasDscal_v2(cublasHandle_t handle, int n, const double* alpha, double* x, int incx) {
  return scale(__func__, handle, alpha, {"x", x, CUDA_R_64F, n, incx});
}

}  // extern "C"

}  // namespace warpschool::sim::cublas
