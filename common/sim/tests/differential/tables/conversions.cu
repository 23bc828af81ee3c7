/// @file
/// Conversions between integers, float and double.
#include "operations.cuh"

/// To and from each narrower and wider integer, wrapping and saturating.
#define BETWEEN_INTEGERS(from)                  \
  EXACT_PTX(32, 64, "cvt.s8" from " d, a");     \
  EXACT_PTX(32, 64, "cvt.u16" from " d, a");    \
  EXACT_PTX(32, 64, "cvt.s32" from " d, a");    \
  EXACT_PTX(64, 64, "cvt.u64" from " d, a");    \
  EXACT_PTX(32, 64, "cvt.rn.f32" from " d, a"); \
  EXACT_PTX(64, 64, "cvt.rn.f64" from " d, a")

__global__ void from_int(Sheet sheet) {
  const auto [a, b, c] = operands<int>(sheet);
  BETWEEN_INTEGERS(".s8");
  BETWEEN_INTEGERS(".u8");
  BETWEEN_INTEGERS(".s16");
  BETWEEN_INTEGERS(".u16");
  BETWEEN_INTEGERS(".s32");
  BETWEEN_INTEGERS(".u32");
  EXACT_IN_EACH_MODE(__int2float, a);
  EXACT_IN_EACH_MODE(__uint2float, a);
  EXACT_PTX(32, 32, "cvt.sat.s8.s32 d, a");
  EXACT_PTX(32, 32, "cvt.sat.u8.s32 d, a");
  EXACT_PTX(32, 32, "cvt.sat.s16.u32 d, a");
  EXACT_PTX(32, 32, "cvt.sat.u32.s32 d, a");
  EXACT_PTX(32, 32, "cvt.sat.s32.u32 d, a");
  EXACT_PTX(32, 32, "cvt.rn.sat.f32.s32 d, a");
  EXACT_PTX(32, 32, "cvt.pack.sat.u16.s32 d, a, b");
  EXACT_PTX(32, 32, "cvt.pack.sat.s16.s32 d, a, b");
  EXACT_PTX(32, 32, "cvt.pack.sat.u8.s32.b32 d, a, b, c");
  EXACT_PTX(32, 32, "cvt.pack.sat.s8.s32.b32 d, a, b, c");
  EXACT_PTX(32, 32, "cvt.pack.sat.u4.s32.b32 d, a, b, c");
  EXACT_PTX(32, 32, "cvt.pack.sat.s4.s32.b32 d, a, b, c");
  EXACT_PTX(32, 32, "cvt.pack.sat.u2.s32.b32 d, a, b, c");
  EXACT_PTX(32, 32, "cvt.pack.sat.s2.s32.b32 d, a, b, c");
}

__global__ void from_long(Sheet sheet) {
  const auto [a, b, c] = operands<long long>(sheet);
  BETWEEN_INTEGERS(".s64");
  EXACT_IN_EACH_MODE(__ll2float, a);
  EXACT_IN_EACH_MODE(__ull2float, a);
  EXACT_IN_EACH_MODE(__ll2double, a);
  EXACT_IN_EACH_MODE(__ull2double, a);
  EXACT_PTX(32, 64, "cvt.sat.s32.s64 d, a");
  EXACT_PTX(64, 64, "cvt.sat.s64.u64 d, a");
  EXACT_PTX(64, 64, "cvt.sat.u64.s64 d, a");
}

/// To whole numbers of every type. `name` is the type in the intrinsics' names.
#define FROM_REAL(name, bits)                                                \
  EXACT_IN_EACH_MODE(__##name##2int, a);                                     \
  EXACT_IN_EACH_MODE(__##name##2uint, a);                                    \
  EXACT_IN_EACH_MODE(__##name##2ll, a);                                      \
  EXACT_IN_EACH_MODE(__##name##2ull, a);                                     \
  EXACT_PTX_IN_EACH_MODE(bits, bits, "cvt", "i.f" #bits ".f" #bits " d, a"); \
  EXACT_PTX(bits, bits, "cvt.sat.f" #bits ".f" #bits " d, a");               \
  EXACT_PTX(16, bits, "cvt.rzi.s16.f" #bits " d, a");                        \
  EXACT_PTX(16, bits, "cvt.rni.u16.f" #bits " d, a");                        \
  EXACT_PTX(16, bits, "cvt.rzi.s8.f" #bits " d, a");                         \
  EXACT_PTX(16, bits, "cvt.rni.sat.u8.f" #bits " d, a")

__global__ void from_float(Sheet sheet) {
  const auto [a, b, c] = operands<float>(sheet);
  FROM_REAL(float, 32);
  EXACT(double(a));
  EXACT_PTX(64, 32, "cvt.ftz.f64.f32 d, a");
  EXACT_PTX(32, 32, "cvt.ftz.f32.f32 d, a");
  EXACT_PTX(32, 32, "cvt.rpi.ftz.f32.f32 d, a");
  EXACT_PTX(32, 32, "cvt.rmi.ftz.s32.f32 d, a");
  EXACT_PTX(64, 32, "cvt.rpi.ftz.u64.f32 d, a");
}

__global__ void from_double(Sheet sheet) {
  const auto [a, b, c] = operands<double>(sheet);
  FROM_REAL(double, 64);
  const double tiny = a * 0x1p-126;  // Where floats become subnormal.
  EXACT_IN_EACH_MODE(__double2float, a);
  EXACT_IN_EACH_MODE(__double2float, tiny);
  EXACT_PTX(32, 64, "mul.rn.f64 a, a, 0d3810000000000000; cvt.rn.ftz.f32.f64 d, a");
  EXACT_PTX(32, 64, "cvt.rz.sat.f32.f64 d, a");
}

int main() {
  RUN(from_int, int32);
  RUN(from_long, int64);
  RUN(from_float, float32);
  RUN(from_double, float64);
}
