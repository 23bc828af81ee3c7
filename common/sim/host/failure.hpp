/// @file
/// How a runtime call fails.
#pragma once

#include <cuda_runtime_api.h>

#include <cstring>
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

/// Fails likewise unless an enumerator lies from `first` to `last`. A C program may pass any int for one.
template <class Enum>
void require_among(const Enum& value, int first, int last, const char* explanation) {
  int number = 0;
  static_assert(sizeof number == sizeof value);
  std::memcpy(&number, &value, sizeof number);
  require(first <= number && number <= last, explanation);
}

/// What a parameter points to. It fails if that is null.
template <class T>
T& given(T* parameter) {
  require(parameter != nullptr, "the pointer to its parameters is null");
  return *parameter;
}

/// Stores a call's result, and fails if there is nowhere to store it.
template <class T, class Value>
void give(T* result, const Value& value) {
  require(result != nullptr, "the pointer for its result is null");
  *result = value;
}

}  // namespace warpschool::sim
