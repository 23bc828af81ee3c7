/// @file
/// The arithmetic that came after Turing: bfloat16, FP8 and tf32, new minima and maxima, DPX, reductions over
/// a warp, and atomics on vectors.
#include "operations.cuh"

#define EXTREMES(bits, rest)                    \
  EXACT_PTX(bits, bits, "min" rest " d, a, b"); \
  EXACT_PTX(bits, bits, "max" rest " d, a, b")

#define EXTREMES_IN_EACH_FORM(bits, flush, type) \
  EXTREMES(bits, flush type);                    \
  EXTREMES(bits, flush ".NaN" type);             \
  EXTREMES(bits, flush ".xorsign.abs" type);     \
  EXTREMES(bits, flush ".NaN.xorsign.abs" type)

#define BFLOAT16_ARITHMETIC(bits, type)                    \
  EXACT_PTX(bits, bits, "add.rn" type " d, a, b");         \
  EXACT_PTX(bits, bits, "sub.rn" type " d, a, b");         \
  EXACT_PTX(bits, bits, "mul.rn" type " d, a, b");         \
  EXACT_PTX(bits, bits, "fma.rn" type " d, a, b, c");      \
  EXACT_PTX(bits, bits, "fma.rn.relu" type " d, a, b, c"); \
  EXACT_PTX(bits, bits, "neg" type " d, a");               \
  EXACT_PTX(bits, bits, "abs" type " d, a");               \
  EXACT_PTX(bits, bits, "ex2.approx.ftz" type " d, a");    \
  EXACT_PTX(bits, bits, "tanh.approx" type " d, a");       \
  EXACT_PTX(bits, bits, "set.lt" type type " d, a, b");    \
  EXACT_PTX(bits, bits, "set.nan" type type " d, a, b");   \
  EXACT_PTX(32, bits, "set.geu.u32" type " d, a, b");      \
  EXTREMES_IN_EACH_FORM(bits, "", type)

#define TO_WHOLE_NUMBERS(out, in, rest)       \
  EXACT_PTX(out, in, "cvt.rni" rest " d, a"); \
  EXACT_PTX(out, in, "cvt.rzi" rest " d, a"); \
  EXACT_PTX(out, in, "cvt.rmi" rest " d, a"); \
  EXACT_PTX(out, in, "cvt.rpi" rest " d, a")

__global__ void from_bfloat16(Sheet sheet) {
  const auto [a, b, c] = operands<unsigned>(sheet);
  BFLOAT16_ARITHMETIC(16, ".bf16");
  BFLOAT16_ARITHMETIC(32, ".bf16x2");
  EXACT_PTX(16, 16, "set.ne.s16.bf16 d, a, b");
  EXACT_PTX(32, 16, "setp.le.bf16 p, a, b; selp.b32 d, 1, 0, p");
  EXACT_PTX(32, 32, "setp.gt.bf16x2 p|q, a, b; selp.b32 d, 1, 0, p; @q add.u32 d, d, 2");
  EXACT_PTX(32, 16, "cvt.f32.bf16 d, a");
  EXACT_PTX(32, 16, "cvt.ftz.f32.bf16 d, a");
  EXACT_PTX(64, 16, "cvt.f64.bf16 d, a");
  EXACT_PTX_IN_EACH_MODE(16, 16, "cvt", ".f16.bf16 d, a");
  TO_WHOLE_NUMBERS(16, 16, ".bf16.bf16");
  TO_WHOLE_NUMBERS(32, 16, ".s32.bf16");
  EXACT_PTX(16, 16, ".reg .b8 byte; cvt.rzi.s8.bf16 byte, a; cvt.u16.u8 d, byte");
  EXACT_PTX(16, 16, ".reg .b8 byte; cvt.rzi.u8.bf16 byte, a; cvt.u16.u8 d, byte");
  EXACT_PTX(16, 16, "cvt.rni.s16.bf16 d, a");
  EXACT_PTX(16, 16, "cvt.rpi.u16.bf16 d, a");
  EXACT_PTX(32, 16, "cvt.rmi.u32.bf16 d, a");
  EXACT_PTX(64, 16, "cvt.rni.s64.bf16 d, a");
  EXACT_PTX(64, 16, "cvt.rzi.u64.bf16 d, a");
}

__global__ void from_half(Sheet sheet) {
  const auto [a, b, c] = operands<unsigned>(sheet);
  EXTREMES_IN_EACH_FORM(16, "", ".f16");
  EXTREMES_IN_EACH_FORM(32, ".ftz", ".f16x2");
  EXACT_PTX(16, 16, "fma.rn.relu.f16 d, a, b, c");
  EXACT_PTX(32, 32, "fma.rn.ftz.relu.f16x2 d, a, b, c");
  EXACT_PTX(16, 16, "set.gt.bf16.f16 d, a, b");
  EXACT_PTX_IN_EACH_MODE(16, 16, "cvt", ".bf16.f16 d, a");
}

/// Each case takes 16 values of 16 bits, in pairs, so that together they take all 65,536.
__global__ void every_value(Sheet sheet) {
  const unsigned b = 0;
  const unsigned c = 0;
  for (unsigned pair = 0; pair < 8; ++pair) {
    const unsigned first = own_case() * 16 + pair * 2;
    const unsigned a = first | (first + 1) << 16;
    EXACT_PTX(32, 32, "ex2.approx.ftz.bf16x2 d, a");
    EXACT_PTX(32, 32, "tanh.approx.bf16x2 d, a");
    EXACT_PTX(16, 32, "cvt.rn.satfinite.e4m3x2.f16x2 d, a");
    EXACT_PTX(16, 32, "cvt.rn.satfinite.relu.e5m2x2.f16x2 d, a");
  }
  const unsigned a = own_case() * 17;
  EXACT_PTX(32, 16, "cvt.rn.f16x2.e4m3x2 d, a");
  EXACT_PTX(32, 16, "cvt.rn.f16x2.e5m2x2 d, a");
  EXACT_PTX(32, 16, "cvt.rn.relu.f16x2.e4m3x2 d, a");
  EXACT_PTX(32, 16, "cvt.rn.relu.f16x2.e5m2x2 d, a");
}

#define NARROWINGS(bits, rest)                  \
  EXACT_PTX(bits, 32, "cvt.rn" rest);           \
  EXACT_PTX(bits, 32, "cvt.rz" rest);           \
  EXACT_PTX(bits, 32, "cvt.rn.relu" rest);      \
  EXACT_PTX(bits, 32, "cvt.rn.satfinite" rest); \
  EXACT_PTX(bits, 32, "cvt.rz.relu.satfinite" rest)

__global__ void from_float(Sheet sheet) {
  const auto [a, b, c] = operands<float>(sheet);
  EXTREMES_IN_EACH_FORM(32, "", ".f32");
  EXTREMES(32, ".ftz.NaN.xorsign.abs.f32");
  EXACT_PTX(16, 32, "set.lt.bf16.f32 d, a, b");
  NARROWINGS(16, ".f16.f32 d, a");
  NARROWINGS(16, ".bf16.f32 d, a");
  NARROWINGS(32, ".f16x2.f32 d, a, b");
  NARROWINGS(32, ".bf16x2.f32 d, a, b");
  EXACT_PTX(16, 32, "cvt.rm.bf16.f32 d, a");
  EXACT_PTX(16, 32, "cvt.rp.bf16.f32 d, a");
  EXACT_PTX(16, 32, "cvt.rp.ftz.bf16.f32 d, a");
  EXACT_PTX(32, 32, "cvt.rna.tf32.f32 d, a");
  EXACT_PTX(32, 32, "cvt.rna.satfinite.tf32.f32 d, a");
  EXACT_PTX(32, 32, "cvt.rn.tf32.f32 d, a");
  EXACT_PTX(32, 32, "cvt.rz.tf32.f32 d, a");
  EXACT_PTX(32, 32, "cvt.rn.relu.tf32.f32 d, a");
  EXACT_PTX(16, 32, "cvt.rn.satfinite.e4m3x2.f32 d, a, b");
  EXACT_PTX(16, 32, "cvt.rn.satfinite.e5m2x2.f32 d, a, b");
  EXACT_PTX(16, 32, "cvt.rn.satfinite.relu.e4m3x2.f32 d, a, b");
}

__global__ void from_double(Sheet sheet) {
  const auto [a, b, c] = operands<double>(sheet);
  EXACT_PTX_IN_EACH_MODE(16, 64, "cvt", ".bf16.f64 d, a");
}

__global__ void from_long_integer(Sheet sheet) {
  const auto [a, b, c] = operands<long long>(sheet);
  EXACT_PTX_IN_EACH_MODE(16, 64, "cvt", ".bf16.s64 d, a");
  EXACT_PTX_IN_EACH_MODE(16, 64, "cvt", ".bf16.u64 d, a");
}

__global__ void from_integer(Sheet sheet) {
  const auto [a, b, c] = operands<int>(sheet);
  EXACT_PTX_IN_EACH_MODE(16, 32, "cvt", ".bf16.s32 d, a");
  EXACT_PTX(16, 32, "cvt.rn.bf16.u32 d, a");
  EXACT_PTX(16, 16, "cvt.rm.bf16.s16 d, a");
  EXACT_PTX(16, 16, "cvt.rp.bf16.u16 d, a");

  EXACT_PTX(32, 32, "add.s16x2 d, a, b");
  EXACT_PTX(32, 32, "add.u16x2 d, a, b");
  EXTREMES(32, ".s16x2");
  EXTREMES(32, ".u16x2");
  EXTREMES(32, ".relu.s16x2");
  EXTREMES(32, ".relu.s32");
  EXACT(__vimax3_s32_relu(a, b, c));
  EXACT(__vimin3_u16x2(a, b, c));
  EXACT(__viaddmax_s16x2_relu(a, b, c));
  EXACT(__viaddmin_s32(a, b, c));
  bool high = false;
  bool low = false;
  EXACT(__vibmax_s16x2(a, b, &high, &low));
  EXACT(high * 2 + low);

  const unsigned alike = __match_any_sync(~0U, c & 3);
  EXACT(__reduce_add_sync(~0U, b));
  EXACT(__reduce_add_sync(alike, unsigned(b)));
  EXACT(__reduce_min_sync(alike, b));
  EXACT(__reduce_max_sync(alike, b));
  EXACT(__reduce_min_sync(alike, unsigned(b)));
  EXACT(__reduce_max_sync(alike, unsigned(b)));
  EXACT(__reduce_and_sync(alike, b));
  EXACT(__reduce_or_sync(alike, b));
  EXACT(__reduce_xor_sync(alike, b));
  EXACT_PTX(32, 32, "elect.sync d|p, -1; @p add.u32 d, d, 100");
  EXACT_PTX(32, 32, "and.b32 c, c, 3; match.any.sync.b32 a, c, -1; elect.sync d|p, a; @p add.u32 d, d, 100");
}

/// What each case's atomics work on.
__device__ uint4 cells[differential::case_count];

/// An atomic that changes the cell at %4 by w0 to w3, or by their halves h0 to h7, and may replace those by
/// what it found. The tables hold them and the cell.
#define ATOMIC(code)                                                                                         \
  do {                                                                                                       \
    uint4& cell = cells[own_case()] = {a, b, c, a};                                                          \
    uint4 x{b, c, a, a};                                                                                     \
    asm volatile(                                                                                            \
        "{ .reg .b32 w<4>; .reg .b16 h<8>; .reg .b64 policy; createpolicy.fractional.L2::evict_last.b64 "    \
        "policy, 0.5; mov.b32 w0, %0; mov.b32 w1, %1; mov.b32 w2, %2; mov.b32 w3, %3; mov.b32 {h0, h1}, w0;" \
        "mov.b32 {h2, h3}, w1; mov.b32 {h4, h5}, w2; mov.b32 {h6, h7}, w3;" code                             \
        "; mov.b32 %0, {h0, h1}; mov.b32 %1, {h6, h7}; xor.b32 %2, w0, w1; xor.b32 %3, w2, w3; }"            \
        : "+r"(x.x), "+r"(x.y), "+r"(x.z), "+r"(x.w)                                                         \
        : "l"(__cvta_generic_to_global(&cell))                                                               \
        : "memory");                                                                                         \
    write(sheet, "found: " code, uint2{x.x + x.z, x.y + x.w});                                               \
    write(sheet, "low: " code, uint2{cell.x, cell.y});                                                       \
    write(sheet, "high: " code, uint2{cell.z, cell.w});                                                      \
  } while (false)

#define NARROW_ATOMICS(type)                                                         \
  ATOMIC("atom.global.add.noftz." type " h0, [%4], h0");                             \
  ATOMIC("red.global.add.noftz.L2::cache_hint." type "x2 [%4], w0, policy");         \
  ATOMIC("atom.global.add.noftz.v2." type " {h0, h1}, [%4], {h0, h1}");              \
  ATOMIC("red.global.min.noftz.v8." type " [%4], {h0, h1, h2, h3, h4, h5, h6, h7}"); \
  ATOMIC("atom.global.max.noftz.v2." type "x2 {w0, w1}, [%4], {w0, w1}");            \
  ATOMIC("atom.global.add.noftz.v4." type "x2 {w0, w1, w2, w3}, [%4], {w0, w1, w2, w3}")

__global__ void half_atomics(Sheet sheet) {
  const auto [a, b, c] = operands<unsigned>(sheet);
  NARROW_ATOMICS("f16");
}

__global__ void bfloat16_atomics(Sheet sheet) {
  const auto [a, b, c] = operands<unsigned>(sheet);
  NARROW_ATOMICS("bf16");
}

__global__ void float_atomics(Sheet sheet) {
  const auto [a, b, c] = operands<unsigned>(sheet);
  ATOMIC("atom.global.add.v2.f32 {w0, w1}, [%4], {w0, w1}");
  ATOMIC("red.global.add.v4.f32 [%4], {w0, w1, w2, w3}");
  ATOMIC("prefetch.global.L2::evict_last [%4]; ld.global.L2::cache_hint.v2.b32 {w0, w2}, [%4], policy");
  ATOMIC("prefetch.global.L1 [%4]; st.global.L2::cache_hint.b32 [%4+8], w0, policy");
}

int main() {
  RUN(from_bfloat16, bfloat16);
  RUN(from_half, half);
  RUN(every_value, half);
  RUN(from_float, float32);
  RUN(from_double, float64);
  RUN(from_long_integer, int64);
  RUN(from_integer, int32);
  RUN(half_atomics, half);
  RUN(bfloat16_atomics, bfloat16);
  RUN(float_atomics, float32);
}
