/// @file
/// The part of the race detector for asynchronous operations, and for the lifetime of shared memory.
#pragma once

#include "sim/checkers/async_finding.hpp"
#include "sim/checkers/region_shadow.hpp"

namespace warpschool::sim {

/// Compares every access with the records in its region's AsyncShadow, and an asynchronous one with the
/// threads' records too. It also sees that a block lives for as long as others, or its copies, use its
/// memory.
class AsyncRaces : public AsyncReporter {
 public:
  /// It works with the race detector's order and clock, which must outlive it.
  AsyncRaces(Diagnostics& its_diagnostics, HappensBefore& threads, const ShadowMemory::Clock& clock)
      : AsyncReporter(its_diagnostics), order(threads), threads_(threads), clock_(clock) {}

  /// Checks an access, and records it if it is asynchronous. Returns whether the running work has had a
  /// finding.
  bool finds_race(const Access& access);

  /// Likewise for a runtime call's.
  bool finds_race(const Transfer& transfer);

  /// @see Observer::on_work_begin
  void begin_work();

  /// Checks, if it should, that all uses of the running block's shared memory come before its exit.
  void end_block(uint64_t block, bool checks);

  AsyncOrder order;  ///< To be told of groups, transactions and proxy fences.

 private:
  struct Visit;

  /// The last use of a block's shared memory by one agent of one thread.
  struct Use {
    RacingBytes bytes;
    AsyncRecord record;
  };

  void visit_range(Visit& visit, uint64_t begin, uint64_t end);
  void meet_operations(Visit& visit, uint64_t begin, uint64_t end);
  void meet_threads(Visit& visit, uint64_t begin, uint64_t end);
  void check_operation(const Visit& visit, uint64_t offset, AsyncRecord old);
  void check_thread(const Visit& visit, uint64_t offset, AccessRecord old);
  void check_proxy(const Visit& visit, uint64_t offset, const AgentAccess& write);
  void check_lifetime(const Visit& visit, uint64_t offset);
  [[nodiscard]] AgentAccess side_of(AsyncRecord record) const;

  HappensBefore& threads_;
  const ShadowMemory::Clock& clock_;
  /// By the block that has the memory; then by the block, thread and agent that use it.
  std::map<uint64_t, std::map<std::tuple<uint64_t, int, Agent>, Use>> uses_;
  bool has_found_ = false;
  bool has_warned_ = false;
};

}  // namespace warpschool::sim
