/// @file
/// How a runtime call fails.
#pragma once

#include <cuda_runtime_api.h>

#include <string>

namespace warpschool::sim {

/// Thrown inside a runtime call to make it fail.
struct Failure {
  cudaError_t code;         ///< What the call returns.
  std::string explanation;  ///< What was wrong with it.
  bool is_launch = false;   ///< Whether it refuses to launch a kernel.
};

/// Fails with cudaErrorInvalidValue unless the condition holds.
inline void require(bool condition, const char* explanation) {
  if (!condition) throw Failure{cudaErrorInvalidValue, explanation};
}

/// Stores a call's result, and fails if there is nowhere to store it.
template <class T, class Value>
void give(T* result, const Value& value) {
  require(result != nullptr, "the pointer for its result is null");
  *result = value;
}

}  // namespace warpschool::sim
