/// @file
/// Turns the error code of a CUDA call into an exception that names the call, the place and the error.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdio>
#include <exception>

namespace warpschool {

/// A CUDA call that failed, or one that was not made because its sizes were wrong.
///
/// The message lives in a plain array, which spares nvcc from reading `<string>` on every save.
class CudaError : public std::exception {
 public:
  /// @param code What went wrong.
  /// @param call The call, as it is written in the source.
  /// @param file The file that holds the call.
  /// @param line Its line.
  CudaError(cudaError_t code, const char* call, const char* file, int line) : code_(code) {
    std::snprintf(message_, sizeof(message_), "%s:%d: %s failed with %s (%s)", file, line, call,
                  cudaGetErrorName(code), cudaGetErrorString(code));
  }

  /// The runtime's code for the error.
  [[nodiscard]] cudaError_t code() const { return code_; }

  /// Such as "sum.cu:12: cudaMalloc(&data, bytes) failed with cudaErrorMemoryAllocation (out of memory)".
  [[nodiscard]] const char* what() const noexcept override { return message_; }

 private:
  cudaError_t code_;
  char message_[1024];
};

/// Throws a CudaError unless `code` is cudaSuccess. CUDA_CHECK fills in the other arguments.
inline void throw_if_failed(cudaError_t code, const char* call, const char* file, int line) {
  if (code != cudaSuccess) throw CudaError(code, call, file, line);
}

}  // namespace warpschool

/// Makes a CUDA call, and throws a warpschool::CudaError if it fails.
///
/// A launch returns nothing, so follow it with `CUDA_CHECK(cudaGetLastError())`. A fault inside a kernel
/// comes later still, from the next call that waits for the kernel.
#define CUDA_CHECK(...) ::warpschool::throw_if_failed((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
