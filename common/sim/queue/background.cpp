/// @file
/// The part of WorkQueue that finishes held work while the host waits for it outside any runtime call.
#include <algorithm>
#include <thread>

#include "sim/queue/work_queue.hpp"

namespace warpschool::sim {
namespace {

using namespace std::chrono_literals;

/// The host is looked at once a millisecond. It counts as waiting once it has been found asleep this often,
constexpr int looks_while_asleep = 2;
/// or to have computed this often. A look at a thread that has no core counts as neither, so a busy machine
/// does not start work early.
constexpr int looks_while_computing = 20;

}  // namespace

void WorkQueue::hold(WorkNumber work) {
  held_.insert(work);
  queuer_ = HostThread::current();
  try {
    if (!has_background_thread_) std::thread([this] { run_in_background(); }).detach();
    has_background_thread_ = true;
  } catch (const std::system_error&) {
    // A sandbox limits the threads. The work still runs when the host waits for it by a runtime call.
  }
  lock_.notify();
}

void WorkQueue::start_in_background(WorkNumber work) {
  const auto task = unfinished_.find(work);
  if (!has_background_thread_ || task == unfinished_.end() || !can_start(task->second)) return;
  due_at_once_.insert(work);
  lock_.notify();
  while (unfinished_.contains(work) && !is_polling_ && !is_exiting_) lock_.wait();
}

void WorkQueue::run_in_background() {
  lock_.lock();
  for (;;) {
    const auto unreleased = held_.upper_bound(last_released_);
    const auto next = std::find_if(held_.begin(), unreleased,
                                   [&](WorkNumber work) { return can_start(unfinished_.at(work)); });
    const WorkNumber last_due = std::max(last_released_, last_visible_);
    if (is_exiting_) {
      lock_.wait();
    } else if (on_device_ == nullptr && !ready_.empty() && *ready_.begin() <= last_due) {
      run_ready(last_due, false);
    } else if (on_device_ == nullptr && !due_at_once_.empty()) {
      const auto task = unfinished_.find(due_at_once_.extract(due_at_once_.begin()).value());
      if (task != unfinished_.end() && can_start(task->second)) run(task->second, false);
    } else if (next != unreleased) {
      run(unfinished_.at(*next), false);
    } else {
      unreleased != held_.end() ? release_when_host_waits() : lock_.wait();
    }
  }
}

void WorkQueue::release_when_host_waits() {
  const WorkNumber last = *held_.rbegin();
  const WorkNumber released = last_released_;
  const HostThread host = queuer_;
  int64_t time = host.processor_time();
  for (int asleep = 0, computing = 0; asleep < looks_while_asleep && computing < looks_while_computing;) {
    const uint64_t runs = runs_;
    bool is_asleep = false;
    lock_.without([&] {
      std::this_thread::sleep_for(1ms);
      is_asleep = host.is_asleep();
    });
    if (!due_at_once_.empty() || held_.empty() || *held_.begin() > last || last_released_ != released) return;
    // Time that goes into the simulator's own work, or into waiting for it, says nothing about the host.
    const int64_t time_before = std::exchange(time, host.processor_time());
    if (runs != runs_) {
      if (*held_.begin() <= released) return;  // Released work may be able to start now.
      continue;
    }
    asleep = is_asleep && waiters_ == 0 ? asleep + 1 : 0;
    computing += time != time_before ? 1 : 0;
  }
  last_released_ = last;
}

/// A kernel that polls for the host's signal must let the host's runtime calls through.
void WorkQueue::on_turn_end(const Place& /*place*/) {
  if (!is_talking_) return;
  is_polling_ = true;
  lock_.notify();
  // Each turn spends some of the kernel's budget, so it takes its time unless the host only waits for it.
  const auto pause = waiters_ == 0 ? 50us : 0us;
  lock_.without([&] { std::this_thread::sleep_for(pause); });
}

}  // namespace warpschool::sim
