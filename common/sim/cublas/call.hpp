/// @file
/// What a cuBLAS handle stands for, and the frame that each function of the stand-in for cuBLAS runs in.
#pragma once

#include <cublas_v2.h>

#include "sim/host/capture.hpp"
#include "sim/host/runtime.hpp"

namespace warpschool::sim::cublas {

/// Thrown inside a call to make it fail.
struct BadCall {
  cublasStatus_t status;    ///< What the call returns.
  std::string explanation;  ///< What was wrong with it.
};

/// Fails with CUBLAS_STATUS_INVALID_VALUE unless the condition holds.
inline void require_value(bool condition, const std::string& explanation) {
  if (!condition) throw BadCall{CUBLAS_STATUS_INVALID_VALUE, explanation};
}

/// The number of an enumerator. A C program may pass any int for one, which C++ must not load as the enum.
template <class Enum>
int number_of(const Enum& value) {
  return std::bit_cast<int>(value);
}

/// The state behind a handle.
struct Context {
  cudaStream_t stream = nullptr;                                ///< Where its work is queued.
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;  ///< Where single numbers lie.
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;                 ///< It changes no result here.
};

/// Runs the body of a cuBLAS function, as api() does that of a runtime function, and returns its status.
/// @param name The function's symbol. Findings leave out its `_v2`, as programs do.
/// @param body May throw BadCall, and all that the body of a runtime function may.
cublasStatus_t library_call(const char* name, const std::function<void(const Actor&)>& body);

/// As that, for a function that takes a handle. It fails unless the handle is live.
cublasStatus_t library_call(const char* name, cublasHandle_t handle,
                            const std::function<void(const Actor&, Context&)>& body);

/// Describes a call's work in its handle's stream.
/// @throws BadCall if that stream has been destroyed.
Work work_in(const Context& context, const Actor& call);

}  // namespace warpschool::sim::cublas
