/// @file
/// half and bfloat16, alone and in pairs. At compute_75, cuda_bf16.h builds bfloat16 out of floats.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include "operations.cuh"

template <class T>
__global__ void singles(Sheet sheet) {
  const auto [a, b, c] = operands<T>(sheet);
  EXACT(__hadd_rn(a, b));
  EXACT(__hsub_rn(a, b));
  EXACT(__hmul_rn(a, b));
  EXACT(__hadd_sat(a, b));
  EXACT(__hmul_sat(a, b));
  EXACT(__hneg(a));
  EXACT(__habs(a));
  EXACT(__hmin(a, b));
  EXACT(__hmax_nan(a, b));
  EXACT(a == b);
  EXACT(a != b);
  EXACT(a < b);
  EXACT(a >= b);
  EXACT(__hgtu(a, b));
  EXACT(__hisnan(a));
  EXACT(__hisinf(a));
  EXACT(hceil(a));
  EXACT(hfloor(a));
  EXACT(htrunc(a));
  EXACT(hrint(a));
  EXACT(float(a));
  EXACT(static_cast<signed char>(a));
  EXACT(static_cast<unsigned char>(a));

  // These start from `.approx` float instructions.
  EXACT(float(a / b));
  EXACT(float(hrcp(a)));
  EXACT(float(hsqrt(a)));
  EXACT(float(hrsqrt(a)));
  EXACT(float(hexp(a)));
  EXACT(float(hexp2(a)));
  EXACT(float(hexp10(a)));
  EXACT(float(hlog2(a)));
  EXACT(float(hsin(a)));
  EXACT(float(hcos(a)));
  EXACT(float(hlog(a)));
}

template <class T>
__global__ void pairs(Sheet sheet) {
  const auto [a, b, c] = operands<T>(sheet);
  EXACT(__hadd2_rn(a, b));
  EXACT(__hsub2_sat(a, b));
  EXACT(__hmul2_rn(a, b));
  EXACT(__hneg2(a));
  EXACT(__habs2(a));
  EXACT(__hmax2(a, b));
  EXACT(__heq2(a, b));
  EXACT(__hleu2(a, b));
  EXACT(__hgt2_mask(a, b));
  EXACT(__hblt2(a, b));
  EXACT(__hisnan2(a));
  EXACT(h2floor(a));
  EXACT(__lowhigh2highlow(a));
  EXACT(__high2float(a));
}

__global__ void half_instructions(Sheet sheet) {
  const auto [a, b, c] = operands<half2>(sheet);
  EXACT(__hfma(a.x, b.x, c.x));
  EXACT(__hfma_sat(a.x, b.x, c.x));
  EXACT(__hfma2(a, b, c));
  EXACT(__hcmadd(a, b, c));
  EXACT_PTX(32, 32, "add.rn.ftz.f16x2 d, a, b");
  EXACT_PTX(32, 32, "mul.rn.ftz.f16x2 d, a, b");
  EXACT_PTX(32, 32, "fma.rn.ftz.sat.f16x2 d, a, b, c");
  EXACT_PTX(16, 16, "neg.ftz.f16 d, a");
  EXACT_PTX(16, 16, "set.lt.ftz.f16.f16 d, a, b");
  EXACT_PTX(16, 16, "set.ne.u16.f16 d, a, b");
  EXACT_PTX(32, 16, "set.ge.s32.f16 d, a, b");
  EXACT_PTX(32, 32, "setp.gt.f16x2 p|q, a, b; selp.b32 d, 1, 0, p; @q add.u32 d, d, 2");
  EXACT_PTX(64, 16, "cvt.f64.f16 d, a");
  EXACT_PTX(32, 16, "cvt.sat.f32.f16 d, a");
  EXACT_PTX(16, 16, "ex2.approx.f16 d, a");
  EXACT_PTX(16, 16, "tanh.approx.f16 d, a");
}

/// Each case takes 16 halves, in pairs, so that together they take all 65,536.
__global__ void every_half(Sheet sheet) {
  const unsigned b = 0;
  const unsigned c = 0;
  for (unsigned pair = 0; pair < 8; ++pair) {
    const unsigned first = own_case() * 16 + pair * 2;
    const unsigned a = first | (first + 1) << 16;
    EXACT_PTX(32, 32, "ex2.approx.f16x2 d, a");
    EXACT_PTX(32, 32, "tanh.approx.f16x2 d, a");
  }
}

#define TO_INTEGERS(type)                   \
  EXACT_IN_EACH_MODE(__##type##2short, a);  \
  EXACT_IN_EACH_MODE(__##type##2ushort, a); \
  EXACT_IN_EACH_MODE(__##type##2int, a);    \
  EXACT(__##type##2uint_rn(a));             \
  EXACT(__##type##2ll_rd(a));               \
  EXACT(__##type##2ull_ru(a))

__global__ void from_half(Sheet sheet) {
  const half a = operands<half>(sheet).a;
  TO_INTEGERS(half);
}

__global__ void from_bfloat16(Sheet sheet) {
  const nv_bfloat16 a = operands<nv_bfloat16>(sheet).a;
  TO_INTEGERS(bfloat16);
}

#define FROM_INTEGERS(type)              \
  EXACT_IN_EACH_MODE(__short2##type, a); \
  EXACT_IN_EACH_MODE(__int2##type, a);   \
  EXACT(__ushort2##type##_rz(a));        \
  EXACT(__uint2##type##_ru(a));          \
  EXACT(__ll2##type##_rd(a));            \
  EXACT(__ull2##type##_rn(a))

__global__ void from_integer(Sheet sheet) {
  const long long a = operands<long long>(sheet).a;
  FROM_INTEGERS(half);
  FROM_INTEGERS(bfloat16);
}

__global__ void from_float(Sheet sheet) {
  const auto [a, b, c] = operands<float>(sheet);
  const float tiny = a * 0x1p-17F;  // Where halves become subnormal.
  EXACT_IN_EACH_MODE(__float2half, a);
  EXACT_IN_EACH_MODE(__float2half, tiny);
  EXACT_IN_EACH_MODE(__float2bfloat16, a);
  EXACT(__floats2half2_rn(a, b));
  EXACT(float(__nv_fp8_e4m3(a)));
  EXACT_PTX(16, 32, "cvt.rp.ftz.f16.f32 d, a");
  EXACT_PTX(16, 32, "cvt.rn.sat.f16.f32 d, a");
}

__global__ void from_double(Sheet sheet) {
  const auto [a, b, c] = operands<double>(sheet);
  EXACT_PTX_IN_EACH_MODE(16, 64, "cvt", ".f16.f64 d, a");
  EXACT(__double2bfloat16(a));
}

int main() {
  RUN(singles<half>, half);
  RUN(singles<nv_bfloat16>, bfloat16);
  RUN(pairs<half2>, half);
  RUN(pairs<nv_bfloat162>, bfloat16);
  RUN(half_instructions, half);
  RUN(every_half, half);
  RUN(from_half, half);
  RUN(from_bfloat16, bfloat16);
  RUN(from_integer, int64);
  RUN(from_float, float32);
  RUN(from_double, float64);
}
