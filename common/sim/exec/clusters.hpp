/// @file
/// Thread block clusters: their blocks start together, take turns, and meet at a barrier of their own.
#pragma once

#include "sim/exec/scheduler.hpp"
#include "sim/exec/step.hpp"

namespace warpschool::sim {

/// Sets up the blocks of the cluster with this number, counted x fastest, and returns the one with rank 0.
Block& start_cluster(Executor& executor, uint64_t number);

/// As run_block(), but gives turns to all of a cluster's blocks for as long as they wait only for each other.
/// So it never returns TurnEnd::stalled.
TurnEnd run_cluster(Executor& executor, Cluster& cluster, bool others_wait);

/// Takes back the blocks of a cluster that has finished.
void end_cluster(Executor& executor, Cluster& cluster);

/// The block's rank in its cluster.
uint32_t rank_of(const Block& block);

/// The same place of shared memory in the block of the cluster that has this rank, as `mapa` gives it. The
/// address may be generic or not.
/// @throws KernelFault if no block has that rank.
uint64_t address_in_block(const Step& step, uint64_t address, uint32_t rank);

/// `barrier.cluster.arrive`. It releases if the instruction's ordering says so.
void arrive_at_cluster_barrier(Step& step);

/// `barrier.cluster.wait`.
void wait_at_cluster_barrier(Step& step);

}  // namespace warpschool::sim
