/// @file
/// Bulk and tensor copies that are still in flight when their memory is used, and the waits that cover them.
#include <cuda/barrier>

#include "bulk.cuh"

constexpr int threads = 64;
constexpr unsigned tile_bytes = threads * sizeof(int);
constexpr int ballast = 46 * 1024;        // Of dynamic shared memory, so that an SM holds only 4 blocks.
constexpr int second_wave = 132 * 4 + 8;  // More blocks than the card then holds at once.

enum class Fault {
  none,
  early_read,
  same_parity,
  other_parity,
  early_refill,
  few_bytes,
  many_bytes,
  no_fence,
  early_rewrite,
  early_exit,
  early_read_back,
};

/// Rows of `threads` ints, one for each box.
CUtensorMap map_of_rows(int* data, cuuint64_t rows) {
  const cuuint64_t sizes[] = {threads, rows};
  const cuuint64_t strides[] = {tile_bytes};
  const cuuint32_t box[] = {threads, 1};
  const cuuint32_t steps[] = {1, 1};
  CUtensorMap map{};
  EXPECT(cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, data, sizes, strides, box, steps, {},
                                {}, {}, {}) == CUDA_SUCCESS);
  return map;
}

/// Sums the rows, which come by TMA one at a time. Only the last block has the fault.
__global__ void sum_rows(const __grid_constant__ CUtensorMap map, int rows, int* out, Fault fault) {
  __shared__ alignas(128) int tile[threads];
  __shared__ uint64_t full;
  if (blockIdx.x + 1 < gridDim.x) fault = Fault::none;
  if (threadIdx.x == 0) set_up(&full);
  __syncthreads();
  int sum = 0;
  for (int row = 0; row < rows; ++row) {
    const int corner[] = {0, row};
    const int parity = fault == Fault::same_parity ? 0 : (row + (fault == Fault::other_parity)) % 2;
    const unsigned bytes = fault == Fault::few_bytes    ? threads
                           : fault == Fault::many_bytes ? 2 * tile_bytes
                                                        : tile_bytes;
    // clang-format off
    if (threadIdx.x == 0) {
      EXPECT_BYTES(&full, bytes);  // blame: too_few_bytes_expected too_many_bytes_expected
      ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, tile, &map, corner, &full);  // blame: read_before_wait read_before_wait_in_second_wave parity_never_flips wrong_first_parity refill_before_reads_end too_few_bytes_expected
    }
    __syncthreads();
    if (fault != Fault::early_read) WAIT(&full, parity);  // blame: too_many_bytes_expected
    sum += tile[threadIdx.x];  // blame: read_before_wait read_before_wait_in_second_wave parity_never_flips wrong_first_parity refill_before_reads_end
    // clang-format on
    if (fault != Fault::early_refill) __syncthreads();
  }
  out[blockIdx.x * threads + threadIdx.x] = sum;
}

int sum_of_rows(Fault fault, int rows, int blocks = 1) {
  int* out = unwritten(blocks * threads);
  sum_rows<<<blocks, threads, ballast>>>(map_of_rows(filled(rows * threads, 3), rows), rows, out, fault);
  return fault == Fault::none ? on_host(out, blocks * threads).back() : 0;
}
// says: mbarrier.try_wait
SCENARIO(read_before_wait, "data-race") { sum_of_rows(Fault::early_read, 1); }
SCENARIO(read_before_wait_in_second_wave, "data-race") { sum_of_rows(Fault::early_read, 1, second_wave); }
SCENARIO(parity_never_flips, "data-race") { sum_of_rows(Fault::same_parity, 2); }
SCENARIO(wrong_first_parity, "data-race") { sum_of_rows(Fault::other_parity, 1); }
SCENARIO(refill_before_reads_end, "data-race") { sum_of_rows(Fault::early_refill, 2); }
// says: 64 bytes
SCENARIO(too_few_bytes_expected, "data-race") { sum_of_rows(Fault::few_bytes, 1); }
// says: 256 of its 512 bytes
SCENARIO(too_many_bytes_expected, "timeout") { sum_of_rows(Fault::many_bytes, 1); }
SCENARIO(rows_waited_for, "pass") { EXPECT(sum_of_rows(Fault::none, 5) == 15); }
SCENARIO(one_row_in_two_waves, "pass") { EXPECT(sum_of_rows(Fault::none, 1, second_wave) == 3); }

/// Fills the rows through one tile, with each row's number. Only the last block has the fault.
__global__ void number_rows(const __grid_constant__ CUtensorMap map, int rows, int* matrix, Fault fault) {
  __shared__ alignas(128) int tile[threads];
  if (blockIdx.x + 1 < gridDim.x) fault = Fault::none;
  for (int row = blockIdx.x * rows; row < (blockIdx.x + 1) * rows; ++row) {
    if (threadIdx.x == 0 && fault != Fault::early_rewrite)
      ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>());
    __syncthreads();
    // clang-format off
    tile[threadIdx.x] = row;  // blame: store_without_proxy_fence no_proxy_fence_in_second_wave source_rewritten
    if (fault != Fault::no_fence) ptx::fence_proxy_async(ptx::space_shared);
    __syncthreads();
    if (threadIdx.x != 0) continue;
    const int corner[] = {0, row};
    ptx::cp_async_bulk_tensor(ptx::space_global, ptx::space_shared, &map, corner, tile);  // blame: store_without_proxy_fence no_proxy_fence_in_second_wave source_rewritten exit_with_store_in_flight read_back_after_only_read_wait
    // clang-format on
    ptx::cp_async_bulk_commit_group();
  }
  if (threadIdx.x != 0 || fault == Fault::early_exit) return;
  ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>());
  if (fault != Fault::early_read_back) ptx::cp_async_bulk_wait_group(ptx::n32_t<0>());
  matrix[blockIdx.x * rows * threads] += 1;  // blame: read_back_after_only_read_wait
}

int last_number(Fault fault, int rows, int blocks = 1) {
  int* matrix = unwritten(blocks * rows * threads);
  number_rows<<<blocks, threads, ballast>>>(map_of_rows(matrix, blocks * rows), rows, matrix, fault);
  return fault == Fault::none ? on_host(matrix, blocks * rows * threads).back() : 0;
}
// says: fence.proxy.async
SCENARIO(store_without_proxy_fence, "data-race") { last_number(Fault::no_fence, 1); }
SCENARIO(no_proxy_fence_in_second_wave, "data-race") { last_number(Fault::no_fence, 1, second_wave); }
// says: wait_group.read
SCENARIO(source_rewritten, "data-race") { last_number(Fault::early_rewrite, 2); }
// says: exits without waiting
SCENARIO(exit_with_store_in_flight, "data-race") { last_number(Fault::early_exit, 1); }
// says: Wait without `.read`
SCENARIO(read_back_after_only_read_wait, "data-race") { last_number(Fault::early_read_back, 1); }
SCENARIO(stores_waited_for, "pass") { EXPECT(last_number(Fault::none, 5) == 4); }
SCENARIO(one_store_in_two_waves, "pass") {
  EXPECT(last_number(Fault::none, 1, second_wave) == second_wave - 1);
}

__global__ void all_to_one_row(int* row, bool reduces) {
  __shared__ alignas(16) int tile[threads];
  tile[threadIdx.x] = 2;
  ptx::fence_proxy_async();
  __syncthreads();
  if (threadIdx.x != 0) return;
  // clang-format off
  if (reduces) ptx::cp_reduce_async_bulk(ptx::space_global, ptx::space_shared, ptx::op_add, row, tile, sizeof tile);
  if (!reduces) ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, row, tile, sizeof tile);  // blame: blocks_store_to_one_row
  // clang-format on
  finish_stores();
}
SCENARIO(blocks_store_to_one_row, "data-race") { all_to_one_row<<<3, threads>>>(filled(threads), false); }
SCENARIO(blocks_reduce_into_one_row, "pass") {
  int* row = filled(threads, 1);
  all_to_one_row<<<3, threads>>>(row, true);
  EXPECT(on_host(row, threads) == std::vector(threads, 7));
}

/// Block 0 of each pair loads the rows for both. Each row has an mbarrier of its own, and all have one tile.
__global__ void __cluster_dims__(2) sum_multicast_rows(const int* in, int* out, bool waits_for_both) {
  constexpr int rows = 2;
  __shared__ alignas(16) int tile[threads];
  __shared__ uint64_t full[rows];
  if (threadIdx.x < rows) {
    set_up(&full[threadIdx.x]);
    EXPECT_BYTES(&full[threadIdx.x], sizeof tile);
  }
  sync_cluster();
  int sum = 0;
  for (int row = 0; row < rows; ++row) {
    // clang-format off
    if (threadIdx.x == 0 && blockIdx.x % 2 == 0)
      ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, tile, in + row * threads, sizeof tile, &full[row], uint16_t{0b11});  // blame: multicast_into_a_reading_block
    WAIT(&full[row], 0);
    sum += tile[threadIdx.x];
    // clang-format on
    waits_for_both ? sync_cluster() : __syncthreads();
  }
  sync_cluster();
  out[blockIdx.x * threads + threadIdx.x] = sum;
}
SCENARIO(multicast_into_a_reading_block, "data-race") {
  sum_multicast_rows<<<2, threads>>>(filled(2 * threads, 3), unwritten(2 * threads), false);
}
SCENARIO(multicast_after_both_have_read, "pass") {
  int* out = unwritten(4 * threads);
  sum_multicast_rows<<<4, threads>>>(filled(2 * threads, 3), out, true);
  EXPECT(on_host(out, 4 * threads) == std::vector(4 * threads, 6));
}

/// As NVIDIA's guide does it. On this card an aligned cuda::memcpy_async is a bulk copy.
__global__ void add_with_barriers(const __grid_constant__ CUtensorMap map, const int* terms, bool waits) {
  namespace experimental = cuda::device::experimental;
  __shared__ alignas(128) int tile[threads], other[threads];
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  if (threadIdx.x == 0) {
    init(&barrier, threads);
    experimental::fence_proxy_async_shared_cta();
  }
  __syncthreads();
  // clang-format off
  if (threadIdx.x == 0) {
    cuda::memcpy_async(other, terms, cuda::aligned_size_t<16>(tile_bytes), barrier);  // blame: memcpy_async_not_waited_for
    experimental::cp_async_bulk_tensor_2d_global_to_shared(tile, &map, 0, 0, barrier);
  }
  // clang-format on
  auto token = threadIdx.x == 0 ? cuda::device::barrier_arrive_tx(barrier, 1, tile_bytes) : barrier.arrive();
  if (waits) barrier.wait(std::move(token));
  const int term = other[threadIdx.x];  // blame: memcpy_async_not_waited_for
  if (!waits) barrier.wait(std::move(token));
  tile[threadIdx.x] += term;
  experimental::fence_proxy_async_shared_cta();
  __syncthreads();
  if (threadIdx.x != 0) return;
  experimental::cp_async_bulk_tensor_2d_shared_to_global(&map, 0, 0, tile);
  experimental::cp_async_bulk_commit_group();
  experimental::cp_async_bulk_wait_group_read<0>();
}
SCENARIO(memcpy_async_not_waited_for, "data-race") {
  add_with_barriers<<<1, threads>>>(map_of_rows(filled(threads, 3), 1), filled(threads, 4), false);
}
SCENARIO(the_guides_barriers, "pass") {
  int* row = filled(threads, 3);
  add_with_barriers<<<1, threads>>>(map_of_rows(row, 1), filled(threads, 4), true);
  EXPECT(on_host(row, threads) == std::vector(threads, 7));
}
