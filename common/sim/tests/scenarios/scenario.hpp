/// @file
/// Scenarios: small programs, each of which must draw exactly one finding, or none.
///
///     SCENARIO(missing_barrier, "data-race") { reverse<false><<<1, 64>>>(filled(64)); }
///     SCENARIO(with_barrier, "pass") { reverse<true><<<1, 64>>>(filled(64)); }
///
/// "pass" allows no warning either, and "warning:data-race" asks for one warning of that kind and no finding.
/// A comment `// blame: missing_barrier` marks each line that the finding or warning must name, and a comment
/// `// says: WORDS` right above a scenario gives words that its message must hold. Each scenario runs in a
/// process of its own, which waits for the device at its end.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

/// Adds a scenario to the program's list, and returns true.
bool add_scenario(const char* name, const char* expected, void (*run)());

/// Defines a scenario that must draw this kind of finding, or "warning:KIND", or "pass".
#define SCENARIO(name, expected)                                                   \
  static void scenario_##name();                                                   \
  static const bool added_##name = add_scenario(#name, expected, scenario_##name); \
  static void scenario_##name()

/// Fails the scenario unless the condition holds.
#define EXPECT(...) expect(__VA_ARGS__, #__VA_ARGS__, __LINE__)

/// What EXPECT calls.
inline void expect(bool holds, const char* condition, int line) {
  if (holds) return;
  std::fprintf(stderr, "line %d: %s is false\n", line, condition);
  std::exit(3);
}

/// Device memory that nothing has written.
template <class T = int>
T* unwritten(size_t count) {
  void* memory = nullptr;
  EXPECT(cudaMalloc(&memory, count * sizeof(T)) == cudaSuccess);
  return static_cast<T*>(memory);
}

/// A copy of the values in device memory.
template <class T>
T* on_device(const std::vector<T>& values) {
  T* memory = unwritten<T>(values.size());
  EXPECT(cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice) == cudaSuccess);
  return memory;
}

/// Device memory full of one value.
template <class T = int>
T* filled(size_t count, T value = {}) {
  return on_device(std::vector<T>(count, value));
}

/// A copy of device memory.
template <class T>
std::vector<T> on_host(const T* memory, size_t count) {
  std::vector<T> values(count);
  EXPECT(cudaMemcpy(values.data(), memory, count * sizeof(T), cudaMemcpyDeviceToHost) == cudaSuccess);
  return values;
}

/// Numbers from 0 up to `limit` in no order, the same on every machine.
inline std::vector<int> scrambled(size_t count, unsigned limit) {
  std::vector<int> values(count);
  unsigned long long state = 1;
  for (int& value : values) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    value = static_cast<int>((state >> 33) % limit);
  }
  return values;
}
