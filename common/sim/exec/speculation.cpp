/// @file
/// Deals batches of blocks out to threads, and commits them in order.
#include "sim/exec/speculation.hpp"

#include <sched.h>

#include <algorithm>
#include <thread>

#include "sim/exec/scheduler.hpp"

namespace warpschool::sim {
namespace {

constexpr unsigned most_threads = 16;

/// The warp instructions that each thread should get in a batch: a few milliseconds, so that starting the
/// thread hardly counts, and its log still fits in the cache.
constexpr uint64_t instructions_per_thread = uint64_t{1} << 17;

/// To log an access to device memory, and to replay it on one core, takes about as long as so many
/// instructions.
constexpr uint64_t cost_of_replay = 5;

/// Tests set WARPSIM_THREADS, so that even the smallest launch uses that many.
std::optional<unsigned> requested_threads() {
  static const char* const text = std::getenv("WARPSIM_THREADS");
  if (text == nullptr) return std::nullopt;
  return std::clamp<unsigned long>(std::strtoul(text, nullptr, 10), 1, most_threads);
}

}  // namespace

unsigned host_threads() {
  static const unsigned count = [] {
    cpu_set_t cores;
    const int usable = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    return requested_threads().value_or(std::min<unsigned>(usable, most_threads));
  }();
  return count;
}

/// What one thread keeps from batch to batch.
struct Speculation::Worker {
  explicit Worker(const Executor& in_order) : executor(in_order, log, make_observers(in_order)) {}

  std::vector<Observer*> make_observers(const Executor& in_order) {
    std::vector<Observer*> made;
    for (const Observer* observer : in_order.listening_to(Detail::all_memory)) {
      made.push_back(observers.emplace_back(observer->make_block_observer()).get());
    }
    made.push_back(&log);
    return made;
  }

  BlockLog log;
  std::vector<std::unique_ptr<Observer>> observers;
  Executor executor;
  bool has_given_up = false;  ///< If so, the executor is in the middle of a block, and of no more use.
};

Speculation::Speculation(Executor& in_order)
    : in_order_(in_order),
      device_(in_order.device()),
      instructions_at_start_(device_.instructions),
      is_possible_(host_threads() > 1 && in_order.launch.work.cluster.count() == 1 &&
                   in_order.listening_to(Detail::instructions).empty()) {}

Speculation::~Speculation() = default;

uint64_t Speculation::batch_size(uint64_t position) const {
  const uint64_t left = in_order_.launch.work.grid.count() - position;
  const uint64_t per_block = (device_.instructions - instructions_at_start_) / position + 1;
  const uint64_t saved = per_block - per_block / host_threads();
  const uint64_t added = cost_of_replay * in_order_.device_accesses / (position - ran_ahead_);
  const bool saves_time = saved > added && left >= instructions_per_thread / 4 / per_block;
  const bool is_worthwhile = left > 1 && (requested_threads() || saves_time);
  return is_worthwhile ? std::min(left, host_threads() * (instructions_per_thread / per_block + 1)) : 0;
}

uint64_t Speculation::run_blocks(uint64_t position) {
  if (!is_possible_ || position < next_attempt_) return 0;
  std::vector<Result> results(batch_size(position));
  if (results.empty()) return 0;
  run_batch(position, results);

  uint64_t finished = 0;
  while (finished < results.size() &&
         commit(results[finished], in_order_.schedule.block_at(position + finished)))
    ++finished;
  ran_ahead_ += finished;
  if (finished == results.size()) {
    pause_ = 1;
  } else {
    // Most kernels have only independent blocks or none. Ever longer pauses keep the waste small for the
    // latter.
    next_attempt_ = position + finished + pause_;
    pause_ = 4 * std::max<uint64_t>(pause_, results.size() - finished);
  }
  return finished;
}

void Speculation::run_batch(uint64_t position, std::vector<Result>& results) {
  workers_.resize(host_threads());
  next_result_ = 0;
  std::vector<std::jthread> threads;
  try {
    for (size_t i = 1; i < std::min(workers_.size(), results.size()); ++i)
      threads.emplace_back([&, i] { work(workers_[i], position, results); });
  } catch (const std::system_error&) {
    is_possible_ = false;  // A sandbox limits the threads. Those that did start share this batch.
  }
  work(workers_[0], position, results);
}

void Speculation::work(std::unique_ptr<Worker>& worker, uint64_t position, std::vector<Result>& results) {
  try {
    if (!worker || worker->has_given_up) worker = std::make_unique<Worker>(in_order_);
    BlockLog& log = worker->log;
    log.clear();
    // No block of this batch shares memory with an earlier one.
    worker->executor.announce(&Observer::on_idle);
    worker->executor.announce(&Observer::on_work_begin, in_order_.launch.work);
    log.instruction_limit =
        4 * (device_.instructions - instructions_at_start_) / position + instructions_per_thread;
    for (size_t index = 0; (index = next_result_++) < results.size();) {
      const size_t first_event = log.size();
      Block& block = worker->executor.start_block(in_order_.schedule.block_at(position + index));
      worker->executor.announce(&Observer::on_block_run, block.number);
      if (run_block(worker->executor, block, false) != TurnEnd::finished || log.has_undefined_values())
        throw MustRunInOrder();
      worker->executor.end_block(block);
      results[index] = {&log, {first_event, log.size()}, std::exchange(log.instructions, 0)};
    }
  } catch (...) {  // Whatever went wrong will do so again when the block runs in order, and is reported then.
    next_result_ = results.size();
    if (worker) worker->has_given_up = true;
  }
}

bool Speculation::commit(const Result& result, uint64_t block) {
  const Budget& budget = device_.budget;
  const uint64_t spent = budget.is_per_block ? 0 : device_.instructions - budget.renewed_at;
  if (result.log == nullptr || spent + result.instructions > budget.limit ||
      !result.log->is_valid(result.events, written_)) {
    return false;
  }
  result.log->replay(result.events, block, in_order_);
  device_.instructions += result.instructions;
  return true;
}

}  // namespace warpschool::sim
