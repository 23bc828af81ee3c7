/// @file
/// Who can access memory in a kernel: a thread, or an asynchronous operation that a thread has issued.
#pragma once

#include <cstdint>

namespace warpschool::sim {

/// What makes an access, and so what says that it is over.
enum class Agent : uint8_t {
  thread,      ///< The thread itself.
  cp_async,    ///< `cp.async`. It completes in a group, or by `cp.async.mbarrier.arrive`.
  bulk_store,  ///< A bulk or tensor copy or reduction with `.bulk_group`.
  wgmma,       ///< A warpgroup's matrix product, which completes in a group.
  bulk_load,   ///< A bulk or tensor copy or reduction with `.mbarrier::complete_tx`.
  st_async,    ///< `st.async` or `red.async`, which complete on an mbarrier too.
};

/// Whether it works in the async proxy, where it sees a thread's stores only after `fence.proxy.async`.
constexpr bool is_in_async_proxy(Agent agent) {
  return agent == Agent::bulk_store || agent == Agent::wgmma || agent == Agent::bulk_load;
}

/// Whether each of its operations completes on an mbarrier, and in no group.
constexpr bool completes_on_mbarrier(Agent agent) {
  return agent == Agent::bulk_load || agent == Agent::st_async;
}

/// Each thread has a queue of groups for each of these.
enum class GroupKind : uint8_t {
  cp_async,    ///< `cp.async.commit_group` and `cp.async.wait_group`.
  bulk,        ///< `cp.async.bulk.commit_group` and `cp.async.bulk.wait_group`.
  bulk_reads,  ///< Only to wait for: `cp.async.bulk.wait_group.read`, which frees just the sources.
  wgmma,       ///< `wgmma.commit_group` and `wgmma.wait_group`.
};

}  // namespace warpschool::sim
