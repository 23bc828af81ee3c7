/// @file
/// A store that one block of a cluster publishes to the other through an mbarrier, in each scope.
#include "sim/tests/scenarios/scenario.hpp"

/// How one side synchronises: with the default scope, with the cluster's, or with the default and a fence.
enum class Reach { block, cluster, fenced };

// clang-format off
__device__ void arrive_in_block_1(unsigned barrier, Reach reach) {
  asm("mapa.shared::cluster.u32 %0, %0, 1;" : "+r"(barrier));
  if (reach == Reach::fenced) asm volatile("fence.acq_rel.cluster;" ::: "memory");
  if (reach == Reach::cluster)
    asm volatile("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];" ::"r"(barrier) : "memory");
  else
    asm volatile("mbarrier.arrive.shared::cluster.b64 _, [%0];" ::"r"(barrier) : "memory");
}

__device__ void wait_for(unsigned barrier, Reach reach) {
  if (reach == Reach::cluster)
    asm volatile("{ .reg .pred p; again: mbarrier.try_wait.parity.acquire.cluster.shared.b64 p, [%0], 0; @!p bra again; }" ::"r"(barrier) : "memory");
  else
    asm volatile("{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], 0; @!p bra again; }" ::"r"(barrier) : "memory");
  if (reach == Reach::fenced) asm volatile("fence.acq_rel.cluster;" ::: "memory");
}
// clang-format on

/// Block 0 stores a value in global memory or, if there is none, in block 1's shared memory.
__global__ void __cluster_dims__(2) send(int* global, int* received, Reach arrival, Reach wait) {
  __shared__ unsigned long long barrier;
  __shared__ int slot;
  const unsigned address = __cvta_generic_to_shared(&barrier);
  asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(address) : "memory");
  __cluster_barrier_arrive();
  __cluster_barrier_wait();
  int* place = global != nullptr ? global : static_cast<int*>(__cluster_map_shared_rank(&slot, 1));
  if (blockIdx.x == 0) {
    *place = 7;  // blame: narrow_arrival narrow_wait narrow_for_shared_memory
    arrive_in_block_1(address, arrival);
  } else {
    wait_for(address, wait);
    *received = *place;  // blame: narrow_arrival narrow_wait narrow_for_shared_memory
  }
}

void run_send(int* global, Reach arrival, Reach wait) {
  int* received = unwritten(1);
  send<<<2, 1>>>(global, received, arrival, wait);
  EXPECT(on_host(received, 1)[0] == 7);
}

SCENARIO(wide_enough, "pass") {
  for (const Reach arrival : {Reach::cluster, Reach::fenced}) {
    for (const Reach wait : {Reach::cluster, Reach::fenced}) {
      run_send(filled(1), arrival, wait);
      run_send(nullptr, arrival, wait);
    }
  }
}
// says: .release.cluster
SCENARIO(narrow_arrival, "data-race") { run_send(filled(1), Reach::block, Reach::cluster); }
SCENARIO(narrow_wait, "data-race") { run_send(filled(1), Reach::cluster, Reach::block); }
SCENARIO(narrow_for_shared_memory, "warning:data-race") { run_send(nullptr, Reach::cluster, Reach::block); }
