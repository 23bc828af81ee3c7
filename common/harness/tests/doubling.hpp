/// @file
/// A tiny lesson for the harness's tests, and the means to answer it from the host.
#pragma once

#include <cuda_runtime_api.h>

#include <string>
#include <vector>

#include "harness/problem.hpp"

namespace warpschool::harness::testing {

/// The type of the lesson's solve().
using Solve = void(const float* input, float* output, int n);

/// The problem of doubling these values.
inline Problem doubling(const std::vector<float>& input, const ArrayOptions& options = {}) {
  std::vector<float> expected = input;
  for (float& value : expected) value *= 2;
  return call_to<Solve>(in("input", input, options), out("output", expected, options),
                        scalar("n", length(input)));
}

/// Stores one value at a device address, wherever that is.
inline void store(const float* address, float value) {
  cudaMemcpy(const_cast<float*>(address), &value, sizeof(value), cudaMemcpyHostToDevice);
}

/// Loads one value from a device address.
inline float load(const float* address) {
  float value = 0;
  cudaMemcpy(&value, address, sizeof(value), cudaMemcpyDeviceToHost);
  return value;
}

/// A right answer.
inline void solve_rightly(const float* input, float* output, int n) {
  for (int i = 0; i < n; ++i) store(output + i, 2 * load(input + i));
}

/// A solve() in the form in which dlsym would return it.
inline void* as_symbol(Solve* solve) { return reinterpret_cast<void*>(solve); }

/// Whether `part` occurs in `text`.
inline bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

}  // namespace warpschool::harness::testing
