/// @file
/// One whole `wgmma` of any N as inline PTX: it loads its registers, multiplies, waits and stores them again.
#pragma once

// GROUPS_N(GROUP) calls GROUP(separator, i) for each 8 of the N columns.
#define GROUPS_8(GROUP) GROUP("", 0)
#define GROUPS_16(GROUP) GROUPS_8(GROUP) GROUP(",", 1)
#define GROUPS_24(GROUP) GROUPS_16(GROUP) GROUP(",", 2)
#define GROUPS_32(GROUP) GROUPS_24(GROUP) GROUP(",", 3)
#define GROUPS_40(GROUP) GROUPS_32(GROUP) GROUP(",", 4)
#define GROUPS_48(GROUP) GROUPS_40(GROUP) GROUP(",", 5)
#define GROUPS_56(GROUP) GROUPS_48(GROUP) GROUP(",", 6)
#define GROUPS_64(GROUP) GROUPS_56(GROUP) GROUP(",", 7)
#define GROUPS_72(GROUP) GROUPS_64(GROUP) GROUP(",", 8)
#define GROUPS_80(GROUP) GROUPS_72(GROUP) GROUP(",", 9)
#define GROUPS_88(GROUP) GROUPS_80(GROUP) GROUP(",", 10)
#define GROUPS_96(GROUP) GROUPS_88(GROUP) GROUP(",", 11)
#define GROUPS_104(GROUP) GROUPS_96(GROUP) GROUP(",", 12)
#define GROUPS_112(GROUP) GROUPS_104(GROUP) GROUP(",", 13)
#define GROUPS_120(GROUP) GROUPS_112(GROUP) GROUP(",", 14)
#define GROUPS_128(GROUP) GROUPS_120(GROUP) GROUP(",", 15)
#define GROUPS_136(GROUP) GROUPS_128(GROUP) GROUP(",", 16)
#define GROUPS_144(GROUP) GROUPS_136(GROUP) GROUP(",", 17)
#define GROUPS_152(GROUP) GROUPS_144(GROUP) GROUP(",", 18)
#define GROUPS_160(GROUP) GROUPS_152(GROUP) GROUP(",", 19)
#define GROUPS_168(GROUP) GROUPS_160(GROUP) GROUP(",", 20)
#define GROUPS_176(GROUP) GROUPS_168(GROUP) GROUP(",", 21)
#define GROUPS_184(GROUP) GROUPS_176(GROUP) GROUP(",", 22)
#define GROUPS_192(GROUP) GROUPS_184(GROUP) GROUP(",", 23)
#define GROUPS_200(GROUP) GROUPS_192(GROUP) GROUP(",", 24)
#define GROUPS_208(GROUP) GROUPS_200(GROUP) GROUP(",", 25)
#define GROUPS_216(GROUP) GROUPS_208(GROUP) GROUP(",", 26)
#define GROUPS_224(GROUP) GROUPS_216(GROUP) GROUP(",", 27)
#define GROUPS_232(GROUP) GROUPS_224(GROUP) GROUP(",", 28)
#define GROUPS_240(GROUP) GROUPS_232(GROUP) GROUP(",", 29)
#define GROUPS_248(GROUP) GROUPS_240(GROUP) GROUP(",", 30)
#define GROUPS_256(GROUP) GROUPS_248(GROUP) GROUP(",", 31)

// Those columns take 4 registers of a thread, or 2 if they hold halves.
#define REGISTERS_4(separator, i) separator "d" #i "_0, d" #i "_1, d" #i "_2, d" #i "_3"
#define REGISTERS_2(separator, i) separator "d" #i "_0, d" #i "_1"
#define LOAD_4(_, i) ".reg .b32 d" #i "_<4>; ld.v4.b32 {" REGISTERS_4("", i) "}, [%0 + 16 * " #i "];"
#define LOAD_2(_, i) ".reg .b32 d" #i "_<2>; ld.v2.b32 {" REGISTERS_2("", i) "}, [%0 + 8 * " #i "];"
#define STORE_4(_, i) "st.v4.b32 [%0 + 16 * " #i "], {" REGISTERS_4("", i) "};"
#define STORE_2(_, i) "st.v2.b32 [%0 + 8 * " #i "], {" REGISTERS_2("", i) "};"

#define A_IN_SHARED "%1"
#define A_IN_REGISTERS "{a0, a1, a2, a3}"

/// The text of the statement. %0 points to the thread's accumulators, %1 and %2 are the descriptors, %3 says
/// whether to add to the accumulators, and %4 points to the thread's four registers of A.
#define WGMMA_TEXT(n, types, registers, a, options) \
  "{ .reg .pred keep; setp.ne.b32 keep, %3, 0;"                                             \
  ".reg .b32 a<4>; ld.v4.b32 {a0, a1, a2, a3}, [%4];" GROUPS_##n(LOAD_##registers)          \
  "wgmma.fence.sync.aligned;"                                                               \
  "wgmma.mma_async.sync.aligned.m64n" #n types " {" GROUPS_##n(REGISTERS_##registers) "}, " \
  A_IN_##a ", %2, keep" options ";"                                                         \
  "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"                       \
  GROUPS_##n(STORE_##registers) "}"
