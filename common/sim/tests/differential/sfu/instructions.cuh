/// @file
/// Runs one PTX instruction on a GPU, for many operands.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>

/// A device function of two operands' bits, `a` and `b`, which gives the bits that `code` leaves in `d`.
#define PTX(code)                                                                      \
  [] __device__(uint32_t a, uint32_t b) {                                              \
    uint32_t d;                                                                        \
    asm("{ .reg .b32 a, b, d; mov.b32 a, %1; mov.b32 b, %2;" code "; mov.b32 %0, d; }" \
        : "=r"(d)                                                                      \
        : "r"(a), "r"(b));                                                             \
    return d;                                                                          \
  }

/// Ends the program if a call to the runtime has failed.
inline void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
  std::exit(EXIT_FAILURE);
}
