/// @file
/// Runs one kernel launch.
#pragma once

#include "sim/exec/executor.hpp"
#include "sim/exec/launch_inspector.hpp"
#include "sim/exec/speculation.hpp"

namespace warpschool::sim {

/// A launch while it runs.
///
/// Blocks start in the order of the Schedule. Each runs to its end, unless it polls memory for what another
/// will write, or the schedule preempts it. Then it waits, and as many blocks as the card would hold take
/// turns. The blocks of a cluster do all that together, so here the first of them stands for all.
class Grid {
 public:
  /// Prepares to run the launch, which must outlive this.
  /// @throws ptx::ParseError
  Grid(Program& program, const Launch& launch);

  /// Runs a few blocks, or gives each waiting block a turn. Between two calls the launch is suspended.
  /// @return Whether any block is left.
  /// @throws KernelFault
  bool advance();

  /// Runs every block.
  /// @throws KernelFault
  void run() {
    while (advance()) {
    }
  }

 private:
  void cut_short_if_too_long();
  void forget_results();
  bool start_blocks();
  bool resume_blocks();
  bool give_turn(Block& block, bool others_wait);
  bool waits_for_delayed_block();
  void note_progress();

  Device& device_;
  const Launch& launch_;
  uint64_t clusters_ = launch_.work.grid.count() / launch_.work.cluster.count();
  uint64_t resident_ = launch_.resident_blocks / launch_.work.cluster.count();
  std::shared_ptr<const SharedLayout> layout_;
  Schedule schedule_;
  Executor executor_;
  LaunchInspector inspector_{executor_};
  Speculation speculation_{executor_};
  uint64_t instructions_at_start_ = device_.instructions;
  uint64_t started_ = 0;
  std::deque<Block*> waiting_;
  bool may_have_news_ = false;  ///< Whether a block has done more than poll since the waiting ones last ran.
  uint64_t polls_on_full_card_ = 0;  ///< Since a block last ended.
  uint64_t hash_of_blocks_ = 0;      ///< Of the first of the two rounds that are compared.
};

}  // namespace warpschool::sim
