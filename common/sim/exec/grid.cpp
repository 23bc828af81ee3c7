/// @file
/// Starts blocks and gives them turns.
#include "sim/exec/grid.hpp"

#include <algorithm>
#include <utility>

#include "sim/exec/clusters.hpp"

namespace warpschool::sim {
namespace {

/// What a block's turn costs if it ends in polling. It takes about as long as this many instructions.
constexpr uint64_t cost_of_polling = 256;

/// The most blocks that run after the first, of the first launch that is cut short. Of a later one, only
/// the last block does.
constexpr uint64_t most_sampled_blocks = 64;

/// They have what is left of the budget divided by this. Long blocks are then fewer, and still reach all over
/// the grid, where 64 of them would spend the budget at its far end. The whole budget would give more
/// samples, but they run on one core, and would be the longest part of a check.
constexpr uint64_t sample_budget_divisor = 4;

/// The launches after one that was cut short have the budget divided by this, all together.
constexpr uint64_t later_budget_divisor = 32;

/// Blocks that fill the card are compared after so many rounds of polling, by when a back-off has reached its
/// longest pause. The difference is a multiple of the shortest cycles.
constexpr uint64_t first_compared_round = 16;
constexpr uint64_t second_compared_round = 28;

}  // namespace

Grid::Grid(Program& program, const Launch& launch)
    : device_(program.device()),
      launch_(launch),
      layout_(program.shared_layout(*launch.kernel)),
      schedule_(device_, launch.work, clusters_, resident_),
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
  if (started_ < clusters_ && device_.budget.give_up != nullptr) cut_short_if_too_long();
  // Host memory has no taints, so the host would take what this launch has stored there for results.
  if (device_.memory.has_host_regions()) device_.give_up_if_results_are_missing();
  return started_ < clusters_ || !waiting_.empty();
}

/// The first block shows what the rest will cost. If that is too much, some of them still run, from the last
/// one down, since an index that overflows does so in the later blocks. CUDA allows that order too.
void Grid::cut_short_if_too_long() {
  const Budget& budget = device_.budget;
  if (device_.is_over_budget() || started_ != 1 || !waiting_.empty()) return;
  const uint64_t left = clusters_ - 1;
  const uint64_t per_block = std::max<uint64_t>(1, device_.instructions - instructions_at_start_);
  const uint64_t affordable = (budget.renewed_at + budget.limit - device_.instructions) / per_block;
  if (left <= (budget.has_skipped_blocks ? 1 : std::max(affordable, most_sampled_blocks))) return;
  const uint64_t samples =
      budget.has_skipped_blocks
          ? 1
          : std::clamp<uint64_t>(affordable / sample_budget_divisor, 1, most_sampled_blocks);
  for (uint64_t sample = 0; sample < samples && !device_.is_over_budget(); ++sample) {
    const uint64_t number = left - left / samples * sample;
    if (number == schedule_.block_at(0)) continue;  // It has run.
    Block& block = start_cluster(executor_, number);
    if (run_cluster(executor_, *block.cluster, false) != TurnEnd::finished)
      budget.give_up();  // It waits for one that never ran.
    end_cluster(executor_, *block.cluster);
    note_progress();
  }
  started_ = clusters_;
  forget_results();
}

/// The later launches may have faults of size too, so they still run. All that a skipped block could have
/// written becomes undefined, and the run is given up once such a value decides a branch or an address. So
/// what is found before then does not depend on those blocks.
void Grid::forget_results() {
  for (const auto& [address, region] : device_.memory.regions()) {
    if (region->label.space == Space::global && region->role != Role::input && !region->is_freed)
      region->taints = TaintMap(region->size);
  }
  Budget& budget = device_.budget;
  if (std::exchange(budget.has_skipped_blocks, true)) return;
  budget.limit /= later_budget_divisor;
  budget.renewed_at = device_.instructions;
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
  const bool is_full = started_ < clusters_ && waiting_.size() >= resident_;
  if ((is_full && waits_for_delayed_block()) || device_.is_over_budget() ||
      executor_.endless_loops.has_repeated())
    stop_deadlocked(executor_, block, is_full ? waiting_.size() * block.cluster->size : 0);
  return false;
}

/// Counts a turn that has ended in polling on a full card. Returns whether the blocks only repeat themselves,
/// while block 0 is held back. A test's largest cases need this proof, since they may run out of budget.
bool Grid::waits_for_delayed_block() {
  if (!schedule_.delays_first_block() || launch_.work.may_talk_to_host) return false;
  ++polls_on_full_card_;
  if (polls_on_full_card_ == first_compared_round * resident_)
    hash_of_blocks_ = executor_.endless_loops.hash_of_blocks();
  return polls_on_full_card_ == second_compared_round * resident_ &&
         hash_of_blocks_ == executor_.endless_loops.hash_of_blocks();
}

void Grid::note_progress() {
  if (device_.budget.is_per_block) device_.budget.renewed_at = device_.instructions;
  polls_on_full_card_ = 0;
  executor_.endless_loops.reset();
}

}  // namespace warpschool::sim
