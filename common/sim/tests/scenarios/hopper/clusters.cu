/// @file
/// Clusters and their shared memory, mbarriers that count bytes, and programmatic dependent launches.
#include "sim/tests/scenarios/scenario.hpp"

constexpr int threads = 32;
constexpr int padding = 40 << 10;         ///< With so much shared memory, an SM holds 5 blocks.
constexpr int second_wave = 132 * 5 + 4;  ///< More blocks than the card then holds at once.

__device__ void sync_cluster() {
  __cluster_barrier_arrive();
  __cluster_barrier_wait();  // blame: skips_the_barrier
}

template <class T>
__device__ T* in_block(T* variable, unsigned rank) {
  return static_cast<T*>(__cluster_map_shared_rank(variable, rank));
}

__device__ unsigned shared_address(const void* pointer) { return __cvta_generic_to_shared(pointer); }

template <class... Parameters, class... Arguments>
void launch_with(cudaLaunchAttribute attribute, void (*kernel)(Parameters...), int blocks,
                 Arguments... arguments) {
  const cudaLaunchConfig_t config{dim3(blocks), dim3(threads), padding, nullptr, &attribute, 1};
  cudaLaunchKernelEx(&config, kernel, arguments...);  // blame: ragged_grid cluster_too_large
}

cudaLaunchAttribute clusters_of(unsigned size) {
  cudaLaunchAttribute attribute{cudaLaunchAttributeClusterDimension};
  attribute.val.clusterDim = {size, 1, 1};
  return attribute;
}

enum class Flaw {
  none,
  no_first_barrier,
  block_barrier,
  relaxed_barrier,
  no_last_barrier,
  bad_rank,
  overrun,
  skips
};

// clang-format off
/// Each block writes its number to the next of its cluster, and reads what that has been given. Only the last cluster has the flaw.
__global__ void pass_round(int* output, Flaw its_flaw) {
  __shared__ int values[threads];
  const unsigned size = __clusterSizeInBlocks();
  const Flaw flaw = blockIdx.x + size >= gridDim.x ? its_flaw : Flaw::none;
  const int t = threadIdx.x;
  int* next = in_block(values, (__clusterRelativeBlockRank() + 1) % (flaw == Flaw::bad_rank ? 99 : size));
  if (flaw == Flaw::skips && t == 0) __syncthreads();
  if (flaw != Flaw::no_first_barrier) sync_cluster();  // Every block has started.
  next[flaw == Flaw::overrun ? t + 1 : t] = blockIdx.x;  // blame: no_first_barrier block_barrier relaxed_barrier bad_rank remote_overrun
  if (flaw == Flaw::block_barrier) {
    __syncthreads();
  } else if (flaw == Flaw::relaxed_barrier) {
    __cluster_barrier_arrive_relaxed();
    __cluster_barrier_wait();
  } else {
    sync_cluster();  // The values are in place.
  }
  const int own = values[t];                                // blame: block_barrier relaxed_barrier
  output[blockIdx.x * threads + t] = 100 * own + next[t];  // blame: no_last_barrier no_last_barrier_in_second_wave
  if (flaw == Flaw::no_last_barrier) return;
  __cluster_barrier_arrive_relaxed();  // No block leaves while another reads it. That needs no release.
  __cluster_barrier_wait();
}
// clang-format on

int* run_round(Flaw flaw, int blocks = 4, unsigned size = 4) {
  int* output = unwritten(blocks * threads);
  launch_with(clusters_of(size), pass_round, blocks, output, flaw);
  return output;
}

void expect_round(int blocks, int size) {
  const std::vector<int> values = on_host(run_round(Flaw::none, blocks, size), blocks * threads);
  for (int block = 0; block < blocks; ++block)
    EXPECT(values[block * threads] == 100 * (block / size * size + (block + size - 1) % size) + block);
}

SCENARIO(neighbours, "pass") {
  for (const int size : {1, 2, 3, 8}) expect_round(24, size);
}
SCENARIO(two_waves, "pass") { expect_round(second_wave, 4); }
// says: may not have started
SCENARIO(no_first_barrier, "data-race") { run_round(Flaw::no_first_barrier); }
// says: cluster.sync()
SCENARIO(block_barrier, "data-race") { run_round(Flaw::block_barrier); }
SCENARIO(relaxed_barrier, "data-race") { run_round(Flaw::relaxed_barrier); }
// says: may have exited
SCENARIO(no_last_barrier, "data-race") { run_round(Flaw::no_last_barrier); }
SCENARIO(no_last_barrier_in_second_wave, "data-race") { run_round(Flaw::no_last_barrier, second_wave); }
SCENARIO(bad_rank, "bad-pointer") { run_round(Flaw::bad_rank); }
SCENARIO(remote_overrun, "out-of-bounds") { run_round(Flaw::overrun); }
// says: 128 threads, and only 124
SCENARIO(skips_the_barrier, "timeout") { run_round(Flaw::skips); }
SCENARIO(ragged_grid, "invalid-launch") { run_round(Flaw::none, 6); }
SCENARIO(cluster_too_large, "invalid-launch") { run_round(Flaw::none, 16, 16); }
SCENARIO(large_cluster, "pass") {
  EXPECT(cudaFuncSetAttribute(pass_round, cudaFuncAttributeNonPortableClusterSizeAllowed, 1) == cudaSuccess);
  expect_round(16, 16);
}

// clang-format off
/// Block 0 publishes a value to the last block, by a flag with the cluster's scope.
__global__ void __cluster_dims__(2) publish(int* data, int* flag) {
  if (blockIdx.x == 0) {
    *data = 7;  // blame: flag_for_another_cluster
    asm volatile("fence.acq_rel.cluster; st.relaxed.gpu.s32 [%0], 1;"  // blame: flag_for_another_cluster
                 ::"l"(flag) : "memory");
  } else if (blockIdx.x + 1 == gridDim.x) {
    for (int seen = 0; seen == 0;) asm volatile("ld.acquire.gpu.s32 %0, [%1];" : "=r"(seen) : "l"(flag) : "memory");
    ++*data;  // blame: flag_for_another_cluster
  }
}
// clang-format on

SCENARIO(flag_in_a_cluster, "pass") { publish<<<2, 1>>>(filled(1), filled(1)); }
SCENARIO(flag_for_another_cluster, "data-race") { publish<<<4, 1>>>(filled(1), filled(1)); }

struct Protocol {
  int rounds = 3;
  int bytes = 4 * threads;  ///< That each phase expects.
  int arrivers = 1;
  bool loops = true;
  bool flips_parity = true;
};

// clang-format off
__device__ bool try_wait(unsigned barrier, int parity) {
  int has_ended = 0;
  asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }"  // blame: expects_too_much
               : "=r"(has_ended) : "r"(barrier), "r"(parity) : "memory");
  return has_ended != 0;
}

/// The two blocks of a cluster send each other a value for each thread, in each round.
__global__ void __cluster_dims__(2) exchange(int* output, Protocol protocol) {
  __shared__ int inbox[threads];
  __shared__ unsigned long long barrier;
  const int t = threadIdx.x;
  const unsigned full = shared_address(&barrier);
  const unsigned other = __clusterRelativeBlockRank() ^ 1;
  if (t == 0) asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.mbarrier_init.release.cluster;" ::"r"(full) : "memory");  // blame: all_threads_arrive
  __cluster_barrier_arrive_relaxed();
  __cluster_barrier_wait();
  int sum = 0;
  for (int round = 0; round < protocol.rounds; ++round) {
    const unsigned to = shared_address(in_block(&inbox[t], other));
    const unsigned its_full = shared_address(in_block(&barrier, other));
    asm volatile("st.async.shared::cluster.mbarrier::complete_tx::bytes.s32 [%0], %1, [%2];"  // blame: expects_too_much expects_too_little tries_once keeps_the_parity
                 ::"r"(to), "r"(round + t), "r"(its_full) : "memory");
    sync_cluster();  // This waits for no copy.
    if (t < protocol.arrivers)
      asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;"  // blame: expects_too_much expects_too_little all_threads_arrive
                   ::"r"(full), "r"(protocol.bytes) : "memory");
    __syncwarp();
    for (int tries = 0; !try_wait(full, protocol.flips_parity ? round % 2 : 0) && protocol.loops; ++tries) {
      if (tries == 100) __trap();
    }
    sum += inbox[threads - 1 - t];  // blame: tries_once keeps_the_parity
    sync_cluster();                 // The inboxes have been read.
  }
  output[blockIdx.x * threads + t] = sum;
}
// clang-format on

int* run_exchange(Protocol protocol) {
  int* output = unwritten(4 * threads);
  exchange<<<4, threads>>>(output, protocol);
  return output;
}

SCENARIO(counts_bytes, "pass") { EXPECT(on_host(run_exchange({}), 4 * threads)[3 * threads] == 3 * 31 + 3); }
SCENARIO(one_round_needs_one_parity, "pass") { run_exchange({.rounds = 1, .flips_parity = false}); }
// says: still expects 4 of its 132 bytes
SCENARIO(expects_too_much, "timeout") { run_exchange({.rounds = 1, .bytes = 132}); }
// says: more bytes arrive
SCENARIO(expects_too_little, "data-race") { run_exchange({.rounds = 1, .bytes = 124}); }
SCENARIO(all_threads_arrive, "barrier-divergence") { run_exchange({.arrivers = threads}); }
// says: mbarrier.try_wait
SCENARIO(tries_once, "data-race") { run_exchange({.rounds = 1, .loops = false}); }
SCENARIO(keeps_the_parity, "data-race") { run_exchange({.flips_parity = false}); }

enum class RingFlaw { none, no_warp_sync, no_tail, load_past_the_end };

// clang-format off
/// CUTLASS's pipeline. In each block, warp 1 sends half of every row to both, and two lanes of warp 0 release the stage.
__global__ void __cluster_dims__(2) share_rows(const int* input, int* output, int rows, RingFlaw flaw) {
  __shared__ alignas(16) int stages[2][threads];
  __shared__ unsigned long long barriers[2][2];
  const int t = threadIdx.x;
  const unsigned full = shared_address(barriers[0]);
  const unsigned empty = shared_address(barriers[1]);
  if (t < 4) asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(full + 8 * t), "r"(1 + t / 2) : "memory");
  sync_cluster();
  const auto wait = [](unsigned barriers_start, int row, int lap) {
    while (!try_wait(barriers_start + row % 2 * 8, (row / 2 + lap) % 2)) {}
  };
  const int half = __clusterRelativeBlockRank() * threads / 2;
  for (int row = 0; t == threads && row < rows + (flaw == RingFlaw::no_tail ? 0 : 2); ++row) {
    wait(empty, row, 1);
    if (row >= rows + (flaw == RingFlaw::load_past_the_end ? 1 : 0)) continue;
    const unsigned barrier = full + row % 2 * 8;
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], 128;" ::"r"(barrier) : "memory");
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"  // blame: one_lane_releases_for_all load_past_the_end
                 " [%0], [%1], 64, [%2], 3;" ::"r"(shared_address(&stages[row % 2][half])), "l"(input + half), "r"(barrier) : "memory");
  }
  if (t >= threads) return;
  int sum = 0;
  for (int row = 0; row < rows; ++row) {
    wait(full, row, 0);
    sum += stages[row % 2][t];  // blame: one_lane_releases_for_all
    if (flaw != RingFlaw::no_warp_sync) __syncwarp();
    const unsigned its_empty = shared_address(in_block(&barriers[1][row % 2], t));
    if (t < 2) asm volatile("mbarrier.arrive.shared::cluster.b64 _, [%0];" ::"r"(its_empty) : "memory");  // blame: producer_leaves_early
  }
  output[blockIdx.x * threads + t] = sum;
}
// clang-format on

int* run_ring(int rows, RingFlaw flaw) {
  int* output = unwritten(4 * threads);
  share_rows<<<4, 2 * threads>>>(filled(threads, 3), output, rows, flaw);
  return output;
}

SCENARIO(multicast_ring, "pass") {
  for (const int rows : {1, 7})
    EXPECT(on_host(run_ring(rows, RingFlaw::none), 4 * threads) == std::vector(4 * threads, 3 * rows));
}
SCENARIO(one_lane_releases_for_all, "data-race") { run_ring(3, RingFlaw::no_warp_sync); }
// says: may have exited
SCENARIO(producer_leaves_early, "data-race") { run_ring(1, RingFlaw::no_tail); }
// says: may have exited
SCENARIO(load_past_the_end, "data-race") { run_ring(1, RingFlaw::load_past_the_end); }

__global__ void produce(int* values) {
  cudaTriggerProgrammaticLaunchCompletion();
  values[threadIdx.x] = threadIdx.x;  // blame: dependent_does_not_wait
}

__global__ void consume(const int* values, int* output, bool waits) {
  if (waits && threadIdx.x == 0) cudaGridDependencySynchronize();
  __syncthreads();
  output[threadIdx.x] = values[threadIdx.x];  // blame: dependent_does_not_wait
}

void run_dependent(bool waits, bool host_waits = false) {
  int* values = unwritten(threads);
  int* output = unwritten(threads);
  cudaLaunchAttribute attribute{cudaLaunchAttributeProgrammaticStreamSerialization};
  attribute.val.programmaticStreamSerializationAllowed = 1;
  produce<<<1, threads>>>(values);
  if (host_waits) cudaStreamSynchronize(nullptr);
  launch_with(attribute, consume, 1, values, output, waits);
  EXPECT(on_host(output, threads)[5] == 5);
}

SCENARIO(dependent_waits, "pass") { run_dependent(true); }
SCENARIO(dependent_after_the_host_waited, "pass") { run_dependent(false, true); }
// says: cudaGridDependencySynchronize
SCENARIO(dependent_does_not_wait, "data-race") { run_dependent(false); }

__global__ void never_waits() {}

SCENARIO(dependent_in_a_graph, "unsupported") {
  cudaLaunchAttribute attribute{cudaLaunchAttributeProgrammaticStreamSerialization};
  attribute.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{dim3(1), dim3(1), 0, cudaStreamPerThread, &attribute, 1};
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  cudaLaunchKernelEx(&config, never_waits);  // blame: dependent_in_a_graph
}
