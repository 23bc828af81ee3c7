/// @file
/// Which clusters can be launched, what their blocks see, and what mbarriers and small asynchronous copies
/// do.
#include "transcript.hpp"

constexpr int most_values = 1024;
__managed__ long long values[most_values];

void show_values(const char* name, int count) {
  std::printf("%s: %s,", name, cudaGetErrorName(cudaDeviceSynchronize()));
  for (int i = 0; i < count; ++i) std::printf(" %lld", values[i]);
  std::printf("\n");
}

__global__ void any_size() {}
__global__ void __cluster_dims__(2, 2) two_by_two() {}
__global__ void __cluster_dims__() needs_a_size() {}
__global__ void __launch_bounds__(32, 1, 4) at_most_four() {}

cudaError_t launch(void (*kernel)(), dim3 grid, dim3 cluster) {
  cudaLaunchAttribute attribute{cudaLaunchAttributeClusterDimension};
  attribute.val.clusterDim = {cluster.x, cluster.y, cluster.z};
  const cudaLaunchConfig_t config{grid, dim3(1), 0, nullptr, &attribute, 1};
  return cudaLaunchKernelEx(&config, kernel);
}

void show_attributes(void (*kernel)()) {
  cudaFuncAttributes found;
  cudaFuncGetAttributes(&found, kernel);
  std::printf("must be set %d, required %d %d %d, non-portable %d\n", found.clusterDimMustBeSet,
              found.requiredClusterWidth, found.requiredClusterHeight, found.requiredClusterDepth,
              found.nonPortableClusterSizeAllowed);
}

void launches() {
  for (void (*kernel)() : {any_size, two_by_two, needs_a_size, at_most_four}) show_attributes(kernel);
  SHOW(launch(any_size, 8, 8));
  SHOW(launch(any_size, 6, 3));
  SHOW(launch(any_size, 6, 4));
  SHOW(launch(any_size, {2, 3}, {2, 2}));
  SHOW(launch(any_size, 9, 9));
  SHOW(launch(any_size, 4, {0, 0, 0}));
  SHOW(launch(any_size, 4, {2, 0, 0}));
  SHOW(launch(two_by_two, {4, 4}, {2, 2}));
  SHOW(launch(two_by_two, {4, 4}, 4));
  SHOW(launch(two_by_two, {4, 4}, {0, 0, 0}));
  LAUNCH(two_by_two<<<dim3(4, 4), 1>>>());
  LAUNCH(two_by_two<<<4, 1>>>());
  LAUNCH(needs_a_size<<<4, 1>>>());
  SHOW(launch(needs_a_size, 4, 2));
  SHOW(launch(at_most_four, 8, 4));
  SHOW(launch(at_most_four, 8, 8));
  SHOW(cudaFuncSetAttribute(any_size, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
  SHOW(launch(any_size, 16, 16));
  SHOW(launch(any_size, 17, 17));
  SHOW(cudaFuncSetAttribute(two_by_two, cudaFuncAttributeRequiredClusterWidth, 4));
  SHOW(cudaFuncSetAttribute(needs_a_size, cudaFuncAttributeRequiredClusterWidth, 2));
  LAUNCH(needs_a_size<<<4, 1>>>());
  SHOW(cudaFuncSetAttribute(needs_a_size, cudaFuncAttributeRequiredClusterHeight, 1));
  SHOW(cudaFuncSetAttribute(needs_a_size, cudaFuncAttributeRequiredClusterDepth, 1));
  show_attributes(needs_a_size);
  LAUNCH(needs_a_size<<<4, 1>>>());
  LAUNCH(needs_a_size<<<3, 1>>>());
  SHOW(cudaDeviceSynchronize());
}

__device__ long long digits_of(dim3 index) { return index.x + 10 * index.y + 100 * index.z; }

/// The last block but one says what it knows.
__global__ void introduce() {
  __shared__ int variable;
  if (((blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x) + 2 !=
      gridDim.x * gridDim.y * gridDim.z)
    return;
  long long* next = values;
  *next++ = __clusterDimIsSpecified();
  for (const dim3 index :
       {__clusterDim(), __clusterRelativeBlockIdx(), __clusterGridDimInClusters(), __clusterIdx()})
    *next++ = digits_of(index);
  *next++ = __clusterRelativeBlockRank();
  *next++ = __clusterSizeInBlocks();
  *next++ = __cluster_query_shared_rank(&variable);
  void* volatile own = __cluster_map_shared_rank(&variable, __clusterRelativeBlockRank());
  void* volatile last = __cluster_map_shared_rank(&variable, __clusterSizeInBlocks() - 1);
  *next++ = own == &variable;
  *next++ = __cluster_query_shared_rank(last);
  for (void* pointer : {own, last})
    *next++ = __isCtaShared(pointer) + 10 * __isClusterShared(pointer) + 100 * __isShared(pointer);
}

void special_registers() {
  introduce<<<dim3(4, 6, 4), 1>>>();
  show_values("no cluster", 12);
  for (const dim3 cluster : {dim3(1), dim3(2, 3, 1), dim3(2, 2, 2), dim3(4, 1, 2)}) {
    launch(introduce, {4, 6, 4}, cluster);
    show_values("cluster", 12);
  }
}

__device__ unsigned shared_address(const void* pointer) { return __cvta_generic_to_shared(pointer); }

/// Which parities count as ended: 1 for even, 10 for odd.
__device__ int ended_parities(unsigned barrier) {
  int even = 0;
  int odd = 0;
  asm volatile(
      "{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%2], 0; selp.b32 %0, 1, 0, p;"
      "mbarrier.test_wait.parity.shared.b64 p, [%2], 1; selp.b32 %1, 10, 0, p; }"
      : "=r"(even), "=r"(odd)
      : "r"(barrier)
      : "memory");
  return even + odd;
}

/// Runs an instruction on the mbarrier `%1`, whose state goes to `%0`, and notes the parities after it.
#define STEP(text)                                            \
  asm volatile(text : "+l"(state) : "r"(barrier) : "memory"); \
  *next++ = ended_parities(barrier)

__global__ void count() {
  __shared__ unsigned long long word;
  const unsigned barrier = shared_address(&word);
  unsigned long long state = 0;
  long long* next = values;
  const auto note_state = [&] {
    int has_ended = 0;
    asm volatile("{ .reg .pred p; mbarrier.test_wait.shared.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }"
                 : "=r"(has_ended)
                 : "r"(barrier), "l"(state)
                 : "memory");
    *next++ = has_ended;
  };
  const auto note_pending = [&] {
    int pending = 0;
    asm volatile("mbarrier.pending_count.b64 %0, %1;" : "=r"(pending) : "l"(state));
    *next++ = pending;
  };
  STEP("mbarrier.init.shared.b64 [%1], 5;");
  STEP("mbarrier.arrive.noComplete.shared.b64 %0, [%1], 2;");
  note_pending();
  STEP("mbarrier.arrive_drop.noComplete.shared.b64 %0, [%1], 1;");
  note_pending();
  note_state();
  STEP("mbarrier.arrive.shared.b64 %0, [%1], 2;");
  note_state();
  STEP("mbarrier.arrive.noComplete.shared.b64 %0, [%1], 1;");
  note_pending();
  STEP("mbarrier.arrive.expect_tx.shared.b64 %0, [%1], 48;");
  STEP("mbarrier.expect_tx.relaxed.cta.shared.b64 [%1], 16;");
  STEP("mbarrier.arrive_drop.shared.b64 %0, [%1], 2;");
  STEP("mbarrier.complete_tx.relaxed.cta.shared.b64 [%1], 60;");
  note_state();
  STEP("mbarrier.complete_tx.relaxed.cta.shared.b64 [%1], 4;");
  note_state();
  STEP("mbarrier.complete_tx.relaxed.cta.shared.b64 [%1], 8;");
  STEP("mbarrier.arrive_drop.expect_tx.shared.b64 %0, [%1], 8;");
  STEP("mbarrier.arrive.shared.b64 %0, [%1];");
  STEP("mbarrier.arrive.shared.b64 _, [%1];");
  STEP("mbarrier.inval.shared.b64 [%1]; mbarrier.init.shared.b64 [%1], 1;");
  STEP("mbarrier.arrive.shared.b64 %0, [%1];");
}

void mbarriers() {
  count<<<1, 1>>>();
  show_values("steps", 23);
}

__device__ void wait_for_first_phase(unsigned barrier) {
  for (int tries = 0; ended_parities(barrier) != 1; ++tries) {
    if (tries == 1 << 20) __trap();
  }
}

template <int size>
__global__ void fill() {
  __shared__ alignas(16) long long tile[17][2];
  __shared__ unsigned long long word;
  const unsigned barrier = shared_address(&word);
  const int t = threadIdx.x;
  if (t == 0) asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(barrier), "n"(size + 1) : "memory");
  tile[t][0] = tile[t][1] = -1;
  __syncthreads();
  const auto source = (reinterpret_cast<size_t>(&values[512]) + 15) / 16 * 16;
  asm volatile(
      "cp.async.ca.shared.global [%0], [%1], %2, %3; cp.async.mbarrier.arrive.noinc.shared.b64 [%4];" ::"r"(
          shared_address(tile[t])),
      "l"(source), "n"(size), "r"(t), "r"(barrier)
      : "memory");
  wait_for_first_phase(barrier);
  for (int i = 0; i < 2; ++i) values[2 * t + i] = tile[size - t][i];
}

void zero_fill() {
  for (int i = 512; i < 516; ++i) values[i] = 0x0807060504030201;
  fill<4><<<1, 5>>>();
  show_values("4 bytes", 10);
  fill<8><<<1, 9>>>();
  show_values("8 bytes", 18);
  fill<16><<<1, 17>>>();
  show_values("16 bytes", 34);
}

/// Sends an operand to the nth word of the other block, each of which starts as -5 in both halves.
#define SEND(n, form, operand)                                                               \
  asm volatile(form " [%0], " operand ", [%1];" ::"r"(to + 8 * n), "r"(its_barrier), "r"(7), \
               "l"(0x100000009)                                                              \
               : "memory")
#define REDUCE(n, operation, operand) \
  SEND(n, "red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes." operation, operand)
#define STORE(n, type, operand) \
  SEND(n, "st.async.shared::cluster.mbarrier::complete_tx::bytes." type, operand)

__global__ void __cluster_dims__(2) send() {
  __shared__ alignas(16) long long words[18];
  __shared__ unsigned long long word;
  const unsigned barrier = shared_address(&word);
  for (long long& one : words) one = 0xfffffffbfffffffb;
  asm volatile(
      "mbarrier.init.shared.b64 [%0], 1; mbarrier.arrive.expect_tx.shared.b64 _, [%0], 96;" ::"r"(barrier)
      : "memory");
  __cluster_barrier_arrive();
  __cluster_barrier_wait();
  const unsigned to = shared_address(__cluster_map_shared_rank(words, blockIdx.x ^ 1));
  const unsigned its_barrier = shared_address(__cluster_map_shared_rank(&word, blockIdx.x ^ 1));
  STORE(0, "v4.b32", "{%2, %2, %2, %2}");
  STORE(2, "v2.b64", "{%3, %3}");
  STORE(4, "b32", "%2");
  STORE(5, "b64", "%3");
  REDUCE(6, "add.u32", "%2");
  REDUCE(7, "add.u64", "%3");
  REDUCE(8, "min.u32", "%2");
  REDUCE(9, "min.s32", "%2");
  REDUCE(10, "max.u32", "%2");
  REDUCE(11, "max.s32", "%2");
  REDUCE(12, "inc.u32", "%2");
  REDUCE(13, "dec.u32", "%2");
  REDUCE(14, "and.b32", "%2");
  REDUCE(15, "or.b32", "%2");
  REDUCE(16, "xor.b32", "%2");
  REDUCE(17, "add.s32", "%2");
  wait_for_first_phase(barrier);
  for (int i = 0; i < 18 && blockIdx.x == 1; ++i) values[i] = words[i];
  __cluster_barrier_arrive();
  __cluster_barrier_wait();
}

void asynchronous_stores() {
  send<<<2, 1>>>();
  show_values("words", 18);
}

int main() {
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  PLAY(launches);
  PLAY(special_registers);
  PLAY(mbarriers);
  PLAY(zero_fill);
  PLAY(asynchronous_stores);
}
