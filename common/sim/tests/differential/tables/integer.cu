/// @file
/// Integer arithmetic, comparisons and carry chains.
#include "operations.cuh"

/// What all six integer types have. It is PTX because C++ leaves overflow and division by zero undefined.
#define COMMON_TO_INTEGERS(bits, type)                                 \
  EXACT_PTX(bits, bits, "add" type " d, a, b");                        \
  EXACT_PTX(bits, bits, "sub" type " d, a, b");                        \
  EXACT_PTX(bits, bits, "mul.lo" type " d, a, b");                     \
  EXACT_PTX(bits, bits, "mul.hi" type " d, a, b");                     \
  EXACT_PTX(bits, bits, "mad.lo" type " d, a, b, c");                  \
  EXACT_PTX(bits, bits, "mad.hi" type " d, a, b, c");                  \
  EXACT_PTX(bits, bits, "div" type " d, a, b");                        \
  EXACT_PTX(bits, bits, "rem" type " d, a, b");                        \
  EXACT_PTX(bits, bits, "min" type " d, a, b");                        \
  EXACT_PTX(bits, bits, "max" type " d, a, b");                        \
  EXACT_PTX(bits, bits, "sad" type " d, a, b, c");                     \
  EXACT_PTX(32, bits, "set.lt.u32" type " d, a, b");                   \
  EXACT_PTX(32, bits, "set.ge.f32" type " d, a, b");                   \
  EXACT_PTX(32, bits, "setp.eq" type " p, a, b; selp.b32 d, 1, 0, p"); \
  EXACT_PTX(32, bits, "setp.gt" type " p, a, c; setp.le.xor" type " p|q, a, b, !p; selp.b32 d, 1, 2, q")

__global__ void sixteen_bits(Sheet sheet) {
  const auto [a, b, c] = operands<short>(sheet);
  COMMON_TO_INTEGERS(16, ".s16");
  COMMON_TO_INTEGERS(16, ".u16");
  EXACT_PTX(16, 16, "abs.s16 d, a");
  EXACT_PTX(16, 16, "neg.s16 d, a");
  EXACT_PTX(32, 16, "mul.wide.s16 d, a, b");
  EXACT_PTX(32, 16, "mad.wide.u16 d, a, b, 70000");
}

__global__ void thirty_two_bits(Sheet sheet) {
  const auto [a, b, c] = operands<int>(sheet);
  COMMON_TO_INTEGERS(32, ".s32");
  COMMON_TO_INTEGERS(32, ".u32");
  EXACT_PTX(32, 32, "abs.s32 d, a");
  EXACT_PTX(32, 32, "neg.s32 d, a");
  EXACT_PTX(32, 32, "add.sat.s32 d, a, b");
  EXACT_PTX(32, 32, "sub.sat.s32 d, a, b");
  EXACT_PTX(32, 32, "mad.hi.sat.s32 d, a, b, c");
  EXACT_PTX(64, 32, "mul.wide.s32 d, a, b");
  EXACT_PTX(64, 32, "mad.wide.u32 d, a, b, -5");
  EXACT_PTX(32, 32, "mul24.hi.s32 d, a, b");
  EXACT_PTX(32, 32, "mul24.hi.u32 d, a, b");
  EXACT_PTX(32, 32, "mad24.lo.s32 d, a, b, c");
  EXACT_PTX(32, 32, "mad24.hi.u32 d, a, b, c");
  EXACT_PTX(32, 32, "slct.b32.s32 d, a, b, c");
  EXACT_PTX(32, 32, "set.hs.u32.u32 d, a, b");
  EXACT_PTX(32, 32, "set.lo.s32.u32 d, a, b");
  EXACT(a / 7);
  EXACT(a % 1000);
  EXACT(unsigned(a) / 10);
  EXACT(__mul24(a, b));
  EXACT(__umul24(a, b));
  EXACT(__hadd(a, b));
  EXACT(__rhadd(a, b));
  EXACT(__uhadd(a, b));
  EXACT(__urhadd(a, b));
}

__global__ void sixty_four_bits(Sheet sheet) {
  const auto [a, b, c] = operands<long long>(sheet);
  COMMON_TO_INTEGERS(64, ".s64");
  COMMON_TO_INTEGERS(64, ".u64");
  EXACT_PTX(64, 64, "abs.s64 d, a");
  EXACT_PTX(64, 64, "neg.s64 d, a");
  EXACT(a / 7);
  EXACT(uint64_t(a) % 1000003);
}

/// Each chain ends by turning the carry flag into part of its result.
#define CARRY_CHAINS(bits, u, s)                                                         \
  EXACT_PTX(bits, bits, "add.cc" u " d, a, b; addc" u " d, d, c");                       \
  EXACT_PTX(bits, bits, "add.cc" s " d, a, c; addc.cc" s " d, a, b; addc" s " d, d, d"); \
  EXACT_PTX(bits, bits, "sub.cc" u " d, a, b; subc" u " d, d, c");                       \
  EXACT_PTX(bits, bits, "sub.cc" s " d, a, c; subc.cc" s " d, a, b; subc" s " d, d, 0"); \
  EXACT_PTX(bits, bits, "sub.cc" u " d, a, b; addc" u " d, 0, 0");                       \
  EXACT_PTX(bits, bits, "mad.lo.cc" u " d, a, b, c; madc.hi" u " d, a, b, d");           \
  EXACT_PTX(bits, bits, "mad.hi.cc" s " d, a, b, c; madc.lo.cc" s " d, a, c, d; addc" s " d, d, d")

__global__ void carries(Sheet sheet) {
  const auto [a, b, c] = operands<uint64_t>(sheet);
  CARRY_CHAINS(32, ".u32", ".s32");
  CARRY_CHAINS(64, ".u64", ".s64");
}

__device__ uint64_t folded(__uint128_t value) { return uint64_t(value) + 3 * uint64_t(value >> 64); }

__global__ void int128(Sheet sheet) {
  const auto [a, b, c] = operands<uint64_t>(sheet);
  const __uint128_t x = __uint128_t{a} << 64 | c;
  const __uint128_t y = __uint128_t{b} << (c & 63) | 2;
  EXACT(folded(x + y));
  EXACT(folded(x - y));
  EXACT(folded(x * y));
  EXACT(folded(x / y));
  EXACT(folded(__int128_t(x) % __int128_t(y)));
  EXACT(folded(x << (b & 127)));
  EXACT(folded(__int128_t(x) >> (b & 127)));
  EXACT(__int128_t(x) < __int128_t(y));
  EXACT(double(x));
}

int main() {
  RUN(sixteen_bits, int32);
  RUN(thirty_two_bits, int32);
  RUN(sixty_four_bits, int64);
  RUN(carries, int64);
  RUN(int128, int64);
}
