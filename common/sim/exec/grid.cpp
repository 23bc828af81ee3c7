/// @file
/// Starts blocks and gives them turns.
#include "sim/exec/grid.hpp"

#include <algorithm>

#include "sim/exec/clusters.hpp"

namespace warpschool::sim {
namespace {

/// What a block's turn costs if it ends in polling. It takes about as long as this many instructions.
constexpr uint64_t cost_of_polling = 256;

/// How many more blocks run of a launch that is given up.
constexpr uint64_t sampled_blocks = 64;

}  // namespace

Grid::Grid(Program& program, const Launch& launch)
    : device_(program.device()),
      launch_(launch),
      layout_(program.shared_layout(*launch.kernel)),
      schedule_(device_, clusters_, resident_),
      executor_(program, launch, *layout_, schedule_) {
  note_progress();
}

bool Grid::advance() {
  const bool has_room = started_ < clusters_ && waiting_.size() < resident_;
  if (const uint64_t finished = waiting_.empty() ? speculation_.run_blocks(started_) : 0; finished != 0) {
    started_ += finished;
    note_progress();
  } else if (has_room && (waiting_.empty() || !may_have_news_)) {
    may_have_news_ = start_blocks();
  } else {
    may_have_news_ = resume_blocks();
  }
  const bool is_unfinished = started_ < clusters_ || !waiting_.empty();
  if (is_unfinished && device_.budget.give_up != nullptr) give_up_if_too_long();
  return is_unfinished;
}

/// The first block shows what the rest will cost. If that is too much, some of them still run, from the last
/// one down, since an index that overflows does so in the later blocks. CUDA allows that order too.
void Grid::give_up_if_too_long() {
  const Budget& budget = device_.budget;
  if (device_.is_over_budget() || started_ != 1 || !waiting_.empty()) return;
  const uint64_t left = clusters_ - 1;
  const uint64_t per_block = std::max<uint64_t>(1, device_.instructions - instructions_at_start_);
  const uint64_t affordable = (budget.renewed_at + budget.limit - device_.instructions) / per_block;
  if (left <= std::max(affordable, sampled_blocks)) return;
  for (uint64_t sample = 0; sample < sampled_blocks && !device_.is_over_budget(); ++sample) {
    Block& block = start_cluster(executor_, left - left / sampled_blocks * sample);
    if (run_cluster(executor_, *block.cluster, false) != TurnEnd::finished)
      break;  // It waits for one that never ran.
    end_cluster(executor_, *block.cluster);
    note_progress();
  }
  budget.give_up();
}

/// Starts the rest of a window, as far as the card has room. Returns whether any block did more than poll.
bool Grid::start_blocks() {
  bool has_progressed = false;
  const uint64_t end = schedule_.end_of_window(started_);
  do {
    executor_.endless_loops.reset();
    has_progressed |= give_turn(start_cluster(executor_, schedule_.block_at(started_++)), !waiting_.empty());
  } while (started_ < end && !waiting_.empty() && waiting_.size() < resident_);
  return has_progressed && started_ == end;
}

/// Gives each waiting block a turn. Returns whether any did more than poll.
bool Grid::resume_blocks() {
  // Blocks mostly wait for those with lower numbers, so in this order one round ends a whole chain.
  if (!schedule_.is_ascending()) std::ranges::sort(waiting_, {}, &Block::number);
  const size_t count = waiting_.size();
  bool has_progressed = false;
  for (size_t turn = 0; turn < count; ++turn) {
    Block& block = *waiting_.front();
    waiting_.pop_front();
    has_progressed |= give_turn(block, !waiting_.empty());
  }
  // A block that only gives way may do so for ever, and must not keep the others from starting.
  return has_progressed && waiting_.size() < count;
}

/// Returns whether the block did more than poll.
bool Grid::give_turn(Block& block, bool others_wait) {
  const TurnEnd end = run_cluster(executor_, *block.cluster, others_wait);
  if (end == TurnEnd::finished) {
    end_cluster(executor_, *block.cluster);
    note_progress();
    return true;
  }
  waiting_.push_back(&block);
  if (end == TurnEnd::giving_way) return true;
  device_.instructions += cost_of_polling;
  if (device_.is_over_budget() || executor_.endless_loops.has_repeated()) {
    const bool is_full = started_ < clusters_ && waiting_.size() >= resident_;
    stop_deadlocked(executor_, block, is_full ? waiting_.size() * block.cluster->size : 0);
  }
  return false;
}

void Grid::note_progress() {
  if (device_.budget.is_per_block) device_.budget.renewed_at = device_.instructions;
  executor_.endless_loops.reset();
}

}  // namespace warpschool::sim
