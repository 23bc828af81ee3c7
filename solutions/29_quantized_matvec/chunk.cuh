/// @file
/// What a lane loads at once, a warp's sum, and single instructions of PTX.
#pragma once

#include "gpu/bf16_vector.cuh"
#include "gpu/ceil_div.hpp"

using namespace warpschool;
using bf16 = __nv_bfloat16;    ///< A float of 16 bits.
using Vector = Bf16Vector<8>;  ///< The values of x that belong to one word of weights.

/// 32 weights: a quarter of a group, and one 128-bit load. Every row begins at a multiple of 64 bytes.
struct alignas(16) Chunk {
  unsigned words[4];  ///< Each has eight nibbles, the lowest first.
};

/// Views the weights as chunks.
/// @param weights The whole matrix.
inline const Chunk* as_chunks(const unsigned* weights) { return reinterpret_cast<const Chunk*>(weights); }

/// Loads a chunk, and tells the caches that it will not be needed again.
/// @param from Its address.
__device__ inline Chunk load_once(const Chunk* from) {
  const uint4 bits = __ldcs(reinterpret_cast<const uint4*>(from));
  return {bits.x, bits.y, bits.z, bits.w};
}

/// `(bits & mask) | more`, in one instruction. Left to itself, ptxas takes two if both are constants.
/// @param bits, mask, more The three operands.
__device__ inline unsigned and_or(unsigned bits, unsigned mask, unsigned more) {
  unsigned result;
  // lop3 computes any function of three bits. Its last operand is that function's truth table.
  asm("lop3.b32 %0, %1, %2, %3, 0xea;" : "=r"(result) : "r"(bits), "r"(mask), "r"(more));
  return result;
}

/// `(bits & mask) ^ flips`, likewise.
/// @param bits, mask, flips The three operands.
__device__ inline unsigned and_xor(unsigned bits, unsigned mask, unsigned flips) {
  unsigned result;
  asm("lop3.b32 %0, %1, %2, %3, 0x6a;" : "=r"(result) : "r"(bits), "r"(mask), "r"(flips));
  return result;
}

/// mma_m16n8k16() for signed bytes, four to a register. So k is 32, and the sums are exact.
/// @param sums   16 x 8 integers: two from rows 0 to 7, and then two from rows 8 to 15.
/// @param a      Its pieces of 8 x 16: top left, bottom left, top right, bottom right.
/// @param b_low  The piece of b with k from 0 to 15.
/// @param b_high The one with k from 16 to 31.
__device__ inline void mma_m16n8k32(int (&sums)[4], const unsigned (&a)[4], unsigned b_low, unsigned b_high) {
  asm volatile(
      "mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b_low), "r"(b_high));
}

/// Gives every lane the sum over its warp.
/// @param value This lane's term.
__device__ inline float warp_sum(float value) {
#pragma unroll
  for (int offset = 16; offset > 0; offset /= 2) value += __shfl_xor_sync(0xffffffff, value, offset);
  return value;
}
