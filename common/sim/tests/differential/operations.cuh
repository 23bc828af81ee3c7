/// @file
/// The device's side of a differential program. A kernel takes a `Sheet sheet` and lists its operations:
///
///     const auto [a, b, c] = operands<float>(sheet);
///     EXACT(fmaf(a, b, c));
///     NEAR(ulps(2), powf(a, b));
///     EXACT_PTX(32, 32, "add.rz.ftz.f32 d, a, b");
#pragma once

#include <cassert>

#include "sheet.hpp"

using differential::Sheet;
using differential::Tolerance;

/// The case that this thread computes.
inline __device__ int own_case() { return blockIdx.x * blockDim.x + threadIdx.x; }

/// A value's bits, with zeros above them.
template <class T>
__device__ uint64_t bits_of(T value) {
  static_assert(sizeof value <= sizeof(uint64_t));
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof value);
  return bits;
}

/// The T that has these low bits.
template <class T>
__device__ T with_bits(uint64_t bits) {
  T value;
  memcpy(static_cast<void*>(&value), &bits, sizeof value);
  return value;
}

/// One case's operands.
template <class T>
struct Triple {
  T a, b, c;
};

/// This thread's operands.
template <class T>
__device__ Triple<T> operands(const Sheet& sheet) {
  const differential::Operands& bits = sheet.heading->operands[own_case()];
  return {with_bits<T>(bits.a), with_bits<T>(bits.b), with_bits<T>(bits.c)};
}

/// Puts this thread's result into a table. The first thread also labels the table.
inline __device__ __noinline__ void write_bits(Sheet sheet, const char* operation, uint64_t bits, int bytes,
                                               Tolerance tolerance) {
  assert(sheet.used < differential::most_tables);
  differential::Table& table = sheet.tables[sheet.used];
  table.results[own_case()] = bits;
  if (own_case() != 0) return;
  for (int i = 0; operation[i] != 0 && i + 1 < sizeof table.operation; ++i) table.operation[i] = operation[i];
  table.result_bytes = bytes;
  table.tolerance = tolerance;
  sheet.heading->table_count = sheet.used + 1;
}

/// Puts this thread's result into the next table. Every thread must write the same operations in turn.
template <class T>
__device__ void write(Sheet& sheet, const char* operation, T result, Tolerance tolerance = {}) {
  write_bits(sheet, operation, bits_of(result), sizeof result, tolerance);
  ++sheet.used;
}

/// So many units in the last place, plus an absolute error.
inline __device__ Tolerance ulps(float count, float absolute = 0) { return {count, absolute}; }

/// An expression whose every bit must match the GPU's.
#define EXACT(...) write(sheet, #__VA_ARGS__, (__VA_ARGS__))

/// A float or double expression whose last bits depend on the toolkit, or on which products are fused.
#define NEAR(tolerance, ...) write(sheet, #__VA_ARGS__, (__VA_ARGS__), tolerance)

/// An intrinsic with each of its four rounding suffixes.
#define EXACT_IN_EACH_MODE(function, ...) \
  EXACT(function##_rn(__VA_ARGS__));      \
  EXACT(function##_rz(__VA_ARGS__));      \
  EXACT(function##_rd(__VA_ARGS__));      \
  EXACT(function##_ru(__VA_ARGS__))

/// PTX that computes `d`, of `out` bits, from the operands `a`, `b` and `c`, of `in` bits. It may use the
/// predicates `p` and `q` on its way. Every bit must match the GPU's.
#define EXACT_PTX(out, in, code)                                                                       \
  do {                                                                                                 \
    uint64_t result;                                                                                   \
    asm volatile("{ .reg .b" #in " a, b, c; .reg .b" #out " d; .reg .pred p, q; cvt.u" #in             \
                 ".u64 a, %1;"                                                                         \
                 "cvt.u" #in ".u64 b, %2; cvt.u" #in ".u64 c, %3;" code "; cvt.u64.u" #out " %0, d; }" \
                 : "=l"(result)                                                                        \
                 : "l"(bits_of(a)), "l"(bits_of(b)), "l"(bits_of(c)));                                 \
    write(sheet, code, static_cast<uint##out##_t>(result));                                            \
  } while (false)

/// An instruction with each of the four rounding modifiers between `opcode` and `rest`.
#define EXACT_PTX_IN_EACH_MODE(out, in, opcode, rest) \
  EXACT_PTX(out, in, opcode ".rn" rest);              \
  EXACT_PTX(out, in, opcode ".rz" rest);              \
  EXACT_PTX(out, in, opcode ".rm" rest);              \
  EXACT_PTX(out, in, opcode ".rp" rest)
