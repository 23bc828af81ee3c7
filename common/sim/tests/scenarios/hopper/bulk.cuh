/// @file
/// What the scenarios of bulk copies share: short names for libcu++'s wrappers of PTX.
#pragma once

#include <cuda.h>

#include <cuda/ptx>

#include "../scenario.hpp"

namespace ptx = cuda::ptx;

/// Sets up an mbarrier for one arrival in each phase.
__device__ inline void set_up(uint64_t* barrier) {
  ptx::mbarrier_init(barrier, 1);
  ptx::fence_proxy_async();
}

/// Makes that arrival, and says how many bytes the phase waits for.
#define EXPECT_BYTES(barrier, bytes) \
  ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, barrier, bytes)

/// Waits for the end of a phase. It is a macro so that a finding names the line that uses it.
#define WAIT(barrier, parity) while (!ptx::mbarrier_try_wait_parity(barrier, parity))

/// Waits until this thread's bulk stores have ended.
__device__ inline void finish_stores() {
  ptx::cp_async_bulk_commit_group();
  ptx::cp_async_bulk_wait_group(ptx::n32_t<0>());
}

/// All threads of the cluster wait for each other.
__device__ inline void sync_cluster() {
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}
