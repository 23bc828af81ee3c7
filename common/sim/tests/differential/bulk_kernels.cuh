/// @file
/// Kernels that run any one bulk copy or reduction, chosen at run time, on a tile of shared memory.
///
/// Each fills the whole tile from global memory first and writes it back afterwards, so that a byte which the
/// copy should have left alone is compared too.
#pragma once

#include <cuda.h>

#include <cstdint>
#include <cstdio>

constexpr int tile_bytes = 16384;  ///< The size of the tile.
constexpr int block_size = 128;    ///< The threads of each block.

/// What to do with a box.
enum Operation { load, store, add, minimum, maximum, increment, decrement, bit_and, bit_or, bit_xor };

/// One copy between a tensor and the tile.
struct BoxCopy {
  Operation operation = load;  ///< What to do.
  int rank = 1;                ///< The tensor's dimensions.
  int corner[5] = {};          ///< Where in the tensor the box starts.
  int offset = 0;              ///< Where in the tile it starts.
  int bytes = 0;               ///< What a load is expected to report to its mbarrier.
};

/// A block's shared memory.
struct alignas(1024) Shared {
  uint4 tile[tile_bytes / sizeof(uint4)];  ///< What is copied to or from.
  uint64_t barrier;                        ///< For a copy into it.

  /// Fills the tile, sets up the mbarrier, and returns the tile's address.
  __device__ uint32_t open(const uint4* values) {
    for (int i = threadIdx.x; i < tile_bytes / sizeof(uint4); i += block_size) tile[i] = values[i];
    const auto address = static_cast<uint32_t>(__cvta_generic_to_shared(tile));
    if (threadIdx.x == 0)
      asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(address + tile_bytes) : "memory");
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();  // The copy follows every thread's stores.
    return address;
  }

  /// Writes the tile back.
  __device__ void close(uint4* values) const {
    __syncthreads();  // One thread has waited for the copy.
    for (int i = threadIdx.x; i < tile_bytes / sizeof(uint4); i += block_size) values[i] = tile[i];
  }
};

/// Waits for so many bytes to arrive, but not for ever.
__device__ inline void receive(uint32_t barrier, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes) : "memory");
  int done = 0;
  for (int tries = 0; tries < 1 << 20 && !done; ++tries) {
    asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], 0; selp.b32 %0, 1, 0, p; }"
                 : "=r"(done)
                 : "r"(barrier)
                 : "memory");
  }
  if (!done) printf("%d bytes never arrive\n", bytes);
}

/// Waits for this thread's copies to global memory.
__device__ inline void finish_stores() {
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
}

#define OF_RANK(n, before, at, after)                                                              \
  if (copy.rank == n)                                                                              \
  asm volatile(before "." #n "d" after(at)::"l"(&map), "r"(start + copy.offset), "r"(barrier),     \
               "r"(copy.corner[0]), "r"(copy.corner[1]), "r"(copy.corner[2]), "r"(copy.corner[3]), \
               "r"(copy.corner[4])                                                                 \
               : "memory")
#define OF_ANY_RANK(before, after)               \
  OF_RANK(1, before, "{%3}", after);             \
  OF_RANK(2, before, "{%3, %4}", after);         \
  OF_RANK(3, before, "{%3, %4, %5}", after);     \
  OF_RANK(4, before, "{%3, %4, %5, %6}", after); \
  OF_RANK(5, before, "{%3, %4, %5, %6, %7}", after)
#define LOAD(corner) ".shared::cluster.global.mbarrier::complete_tx::bytes [%1], [%0, " corner "], [%2];"
#define STORE(corner) ".global.shared::cta.bulk_group [%0, " corner "], [%1];"
#define REDUCE(name, corner) ".global.shared::cta." name ".tile.bulk_group [%0, " corner "], [%1];"
#define ADD(corner) REDUCE("add", corner)
#define MIN(corner) REDUCE("min", corner)
#define MAX(corner) REDUCE("max", corner)
#define INC(corner) REDUCE("inc", corner)
#define DEC(corner) REDUCE("dec", corner)
#define AND(corner) REDUCE("and", corner)
#define OR(corner) REDUCE("or", corner)
#define XOR(corner) REDUCE("xor", corner)

/// Runs `cp.async.bulk.tensor` or `cp.reduce.async.bulk.tensor`. Reductions but `add` are for 2 dimensions.
__global__ void copy_box(const __grid_constant__ CUtensorMap map, BoxCopy copy, uint4* tile) {
  __shared__ Shared shared;
  const uint32_t start = shared.open(tile);
  const uint32_t barrier = start + tile_bytes;
  if (threadIdx.x == 0) {
    switch (copy.operation) {
      case load: OF_ANY_RANK("cp.async.bulk.tensor", LOAD); break;
      case store: OF_ANY_RANK("cp.async.bulk.tensor", STORE); break;
      case add: OF_ANY_RANK("cp.reduce.async.bulk.tensor", ADD); break;
      case minimum: OF_RANK(2, "cp.reduce.async.bulk.tensor", "{%3, %4}", MIN); break;
      case maximum: OF_RANK(2, "cp.reduce.async.bulk.tensor", "{%3, %4}", MAX); break;
      case increment: OF_RANK(2, "cp.reduce.async.bulk.tensor", "{%3, %4}", INC); break;
      case decrement: OF_RANK(2, "cp.reduce.async.bulk.tensor", "{%3, %4}", DEC); break;
      case bit_and: OF_RANK(2, "cp.reduce.async.bulk.tensor", "{%3, %4}", AND); break;
      case bit_or: OF_RANK(2, "cp.reduce.async.bulk.tensor", "{%3, %4}", OR); break;
      case bit_xor: OF_RANK(2, "cp.reduce.async.bulk.tensor", "{%3, %4}", XOR); break;
    }
    copy.operation == load ? receive(barrier, copy.bytes) : finish_stores();
  }
  shared.close(tile);
}

// clang-format off
/// The reductions that any destination has: a number, the operation, and the type.
#define INTEGER_REDUCTIONS(X)                                                                          \
  X(0, "add", "u32") X(1, "add", "s32") X(2, "add", "u64") X(3, "min", "u32") X(4, "min", "s32")       \
  X(5, "max", "u32") X(6, "max", "s32") X(7, "inc", "u32") X(8, "dec", "u32") X(9, "and", "b32")       \
  X(10, "or", "b32") X(11, "xor", "b32")
/// Those that only global memory has.
#define OTHER_REDUCTIONS(X)                                                                            \
  X(12, "min", "u64") X(13, "min", "s64") X(14, "max", "u64") X(15, "max", "s64") X(16, "and", "b64")  \
  X(17, "or", "b64") X(18, "xor", "b64") X(19, "add", "f32") X(20, "add", "f64")                       \
  X(21, "add.noftz", "f16") X(22, "min", "f16") X(23, "max", "f16")                                    \
  X(24, "add.noftz", "bf16") X(25, "min", "bf16") X(26, "max", "bf16")
// clang-format on

constexpr int plain_store = -1;  ///< In place of a reduction's number: no reduction.
constexpr int plain_load = -2;   ///< In place of a reduction's number: the other direction.

/// Runs `cp.async.bulk` or `cp.reduce.async.bulk` between global memory and the tile.
__global__ void copy_bytes(int form, char* global, int offset, int bytes, uint4* tile) {
  __shared__ Shared shared;
  const uint32_t start = shared.open(tile);
  if (threadIdx.x == 0) {
#define RUN(number, text) \
  if (form == number)     \
    asm volatile(text ::"l"(global), "r"(start + offset), "r"(bytes), "r"(start + tile_bytes) : "memory");
#define TO_GLOBAL(number, operation, type) \
  RUN(number, "cp.reduce.async.bulk.global.shared::cta.bulk_group." operation "." type " [%0], [%1], %2;")
    RUN(plain_load, "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%1], [%0], %2, [%3];")
    RUN(plain_store, "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;")
    INTEGER_REDUCTIONS(TO_GLOBAL)
    OTHER_REDUCTIONS(TO_GLOBAL)
#undef RUN
    form == plain_load ? receive(start + tile_bytes, bytes) : finish_stores();
  }
  shared.close(tile);
}

/// All threads of the cluster wait for each other.
__device__ inline void sync_cluster() {
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

/// Block 0 of a cluster copies or reduces its tile into that of block 1.
__global__ void __cluster_dims__(2) copy_to_neighbour(int form, uint4* tiles) {
  __shared__ Shared shared;
  uint4* tile = tiles + blockIdx.x * tile_bytes / sizeof(uint4);
  const uint32_t start = shared.open(tile);
  sync_cluster();  // Block 1 has its tile and its mbarrier.
  if (threadIdx.x == 0 && blockIdx.x == 0) {
    uint32_t other = 0;
    asm volatile("mapa.shared::cluster.u32 %0, %1, 1;" : "=r"(other) : "r"(start));
#define RUN(number, opcode, modifiers)                                                        \
  if (form == number)                                                                         \
    asm volatile(opcode ".shared::cluster.shared::cta.mbarrier::complete_tx::bytes" modifiers \
                        " [%0], [%1], %2, [%3];" ::"r"(other),                                \
                 "r"(start), "n"(tile_bytes), "r"(other + tile_bytes)                         \
                 : "memory");
#define TO_NEIGHBOUR(number, operation, type) RUN(number, "cp.reduce.async.bulk", "." operation "." type)
    RUN(plain_store, "cp.async.bulk", "")
    INTEGER_REDUCTIONS(TO_NEIGHBOUR)
#undef RUN
  }
  if (threadIdx.x == 0 && blockIdx.x == 1) receive(start + tile_bytes, tile_bytes);
  sync_cluster();  // Block 0 stays until its tile has been read.
  shared.close(tile);
}

/// Block 0 of a cluster loads a box of 2 dimensions, and the bytes after it, into the blocks of a mask.
__global__ void __cluster_dims__(4) multicast(const __grid_constant__ CUtensorMap map, BoxCopy copy,
                                              const char* global, uint16_t mask, uint4* tiles) {
  constexpr int plain_bytes = 208;
  __shared__ Shared shared;
  uint4* tile = tiles + blockIdx.x * tile_bytes / sizeof(uint4);
  const uint32_t start = shared.open(tile);
  sync_cluster();  // Every block has its tile and its mbarrier.
  if (threadIdx.x == 0 && blockIdx.x == 0) {
    constexpr uint64_t evict_first = 0x12f0'0000'0000'0000;
    asm volatile(
        "prefetch.tensormap [%0];"
        "cp.async.bulk.prefetch.tensor.2d.L2.global.tile [%0, {%3, %4}];"
        "cp.async.bulk.prefetch.L2.global.L2::cache_hint [%7], %9, %6;"
        "cp.async.bulk.tensor.2d.shared::cluster.global.tile.mbarrier::complete_tx::bytes.multicast::cluster"
        ".L2::cache_hint [%1], [%0, {%3, %4}], [%2], %5, %6;"
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster "
        "[%8], [%7], %9, [%2], %5;" ::"l"(&map),
        "r"(start), "r"(start + tile_bytes), "r"(copy.corner[0]), "r"(copy.corner[1]), "h"(mask),
        "l"(evict_first), "l"(global), "r"(start + copy.bytes), "n"(plain_bytes)
        : "memory");
  }
  if (threadIdx.x == 0 && (mask >> blockIdx.x & 1) != 0)
    receive(start + tile_bytes, copy.bytes + plain_bytes);
  sync_cluster();  // Block 0 stays until its copies have ended.
  shared.close(tile);
}
