/// @file
/// Logic, shifts, bit fields and permutations.
#include "operations.cuh"

/// The counts of shifts are 32 bits wide, whatever is shifted.
#define LOGIC_AND_SHIFTS(bits)                                                   \
  EXACT_PTX(bits, bits, "and.b" #bits " d, a, b");                               \
  EXACT_PTX(bits, bits, "or.b" #bits " d, a, b");                                \
  EXACT_PTX(bits, bits, "xor.b" #bits " d, a, b");                               \
  EXACT_PTX(bits, bits, "not.b" #bits " d, a");                                  \
  EXACT_PTX(bits, bits, "cnot.b" #bits " d, a");                                 \
  EXACT_PTX(bits, bits, ".reg .b32 n; cvt.u32.u8 n, b; shl.b" #bits " d, a, n"); \
  EXACT_PTX(bits, bits, ".reg .b32 n; cvt.u32.u8 n, b; shr.u" #bits " d, a, n"); \
  EXACT_PTX(bits, bits, ".reg .b32 n; cvt.u32.u8 n, b; shr.s" #bits " d, a, n")

/// PTX defines a field's start and length from 0 to 255.
#define FIELD ".reg .b32 at, n; cvt.u32.u8 at, b; cvt.u32.u8 n, c; "

#define COUNTS_AND_FIELDS(bits)                              \
  EXACT_PTX(32, bits, "popc.b" #bits " d, a");               \
  EXACT_PTX(32, bits, "clz.b" #bits " d, a");                \
  EXACT_PTX(32, bits, "bfind.u" #bits " d, a");              \
  EXACT_PTX(32, bits, "bfind.s" #bits " d, a");              \
  EXACT_PTX(32, bits, "bfind.shiftamt.s" #bits " d, a");     \
  EXACT_PTX(bits, bits, "brev.b" #bits " d, a");             \
  EXACT_PTX(bits, bits, FIELD "bfe.u" #bits " d, a, at, n"); \
  EXACT_PTX(bits, bits, FIELD "bfe.s" #bits " d, a, at, n"); \
  EXACT_PTX(bits, bits, FIELD "bfi.b" #bits " d, a, c, at, n")

__global__ void narrow(Sheet sheet) {
  const auto [a, b, c] = operands<unsigned>(sheet);
  LOGIC_AND_SHIFTS(16);
  LOGIC_AND_SHIFTS(32);
  COUNTS_AND_FIELDS(32);
  EXACT_PTX(32, 32, "shl.b32 d, a, b");
  EXACT_PTX(32, 32, "shr.s32 d, a, b");
  EXACT_PTX(32, 32, "lop3.b32 d, a, b, c, 0xca");
  EXACT_PTX(32, 32, "lop3.b32 d, a, b, c, 0x1e");
  EXACT_PTX(32, 32, "bmsk.clamp.b32 d, a, b");
  EXACT_PTX(32, 32, "bmsk.wrap.b32 d, a, b");
  EXACT_PTX(32, 32, "szext.clamp.s32 d, a, b");
  EXACT_PTX(32, 32, "szext.clamp.u32 d, a, b");
  EXACT_PTX(32, 32, "szext.wrap.s32 d, a, b");
  EXACT_PTX(32, 32, "szext.wrap.u32 d, a, b");
  EXACT_PTX(32, 32, "prmt.b32 d, a, b, c");
  EXACT_PTX(32, 32, "prmt.b32.f4e d, a, b, c");
  EXACT_PTX(32, 32, "prmt.b32.b4e d, a, b, c");
  EXACT_PTX(32, 32, "prmt.b32.rc8 d, a, b, c");
  EXACT_PTX(32, 32, "prmt.b32.ecl d, a, b, c");
  EXACT_PTX(32, 32, "prmt.b32.ecr d, a, b, c");
  EXACT_PTX(32, 32, "prmt.b32.rc16 d, a, b, c");
  EXACT(__byte_perm(a, b, c));
  EXACT(__ffs(a));
  EXACT(__fns(a, b % 32, int(c % 17) - 8));
  EXACT(__funnelshift_l(a, b, c));
  EXACT(__funnelshift_lc(a, b, c));
  EXACT(__funnelshift_r(a, b, c));
  EXACT(__funnelshift_rc(a, b, c));
  EXACT(make_uchar4(a, b, c, a >> 8));
}

__global__ void wide(Sheet sheet) {
  const auto [a, b, c] = operands<uint64_t>(sheet);
  LOGIC_AND_SHIFTS(64);
  COUNTS_AND_FIELDS(64);
  EXACT(__ffsll(a));
  EXACT(a << (b & 63) | a >> (-b & 63));
}

int main() {
  RUN(narrow, int32);
  RUN(wide, int64);
}
