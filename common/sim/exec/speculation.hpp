/// @file
/// Runs independent blocks on all of the host's cores, with exactly the results of running them in order.
///
/// Each thread of the host runs some of the next blocks ahead of their turn. Meanwhile nothing changes device
/// memory: stores and events go to a BlockLog, and only a block's own shared memory is checked at once. Then
/// the logs are replayed in the schedule's order, so every observer hears what it would have heard on one
/// core.
///
/// A block is not independent if it reads what the launch has written, uses an atomic or a fence, prints, or
/// has a fault. Its log and all later ones are then thrown away, and it runs again in order.
#pragma once

#include <atomic>

#include "sim/exec/block_log.hpp"
#include "sim/exec/executor.hpp"

namespace warpschool::sim {

/// How many threads of the host may run blocks: WARPSIM_THREADS, or else the cores that the process may use.
unsigned host_threads();

/// Runs blocks of one launch ahead of their turn.
class Speculation {
 public:
  /// Prepares to run the same launch as this executor, which must outlive it.
  explicit Speculation(Executor& in_order);
  ~Speculation();
  Speculation(const Speculation&) = delete;
  Speculation& operator=(const Speculation&) = delete;

  /// Runs some blocks from this position of the schedule on, if that is likely to save time. All before it
  /// must have finished.
  /// @return How many have finished. With none, the next block must run in order.
  uint64_t run_blocks(uint64_t position);

 private:
  struct Worker;

  /// A block that has run ahead to its end.
  struct Result {
    const BlockLog* log = nullptr;  ///< Null if it has not.
    BlockLog::Span events;
    uint64_t instructions = 0;
  };

  [[nodiscard]] uint64_t batch_size(uint64_t position) const;
  void run_batch(uint64_t position, std::vector<Result>& results);
  void work(std::unique_ptr<Worker>& worker, uint64_t position, std::vector<Result>& results);
  bool commit(const Result& result, uint64_t block);

  Executor& in_order_;
  Device& device_;
  uint64_t instructions_at_start_;
  bool is_possible_;
  uint64_t ran_ahead_ = 0;     ///< How many blocks have.
  uint64_t next_attempt_ = 1;  ///< The first block runs in order, which shows how long a block takes.
  uint64_t pause_ = 1;         ///< How many blocks run in order after the next failure.
  std::vector<std::unique_ptr<Worker>> workers_;
  std::atomic<size_t> next_result_ = 0;
  WrittenWords written_;
};

}  // namespace warpschool::sim
