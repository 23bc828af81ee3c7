/// @file
/// Orders and runs queued work.
#include "sim/queue/streams.hpp"

#include <algorithm>
#include <utility>

namespace warpschool::sim {
namespace {

/// A GPU's queue is finite too. Beyond this, the oldest work runs although nobody waits for it.
constexpr size_t longest_queue = 1024;

void merge(StreamClock& into, const StreamClock& from) {
  into.resize(std::max(into.size(), from.size()));
  for (size_t stream = 0; stream < from.size(); ++stream) into[stream] = std::max(into[stream], from[stream]);
}

/// Whether `clock` counts the latest work that `own` counts in this stream.
bool includes(const StreamClock& clock, const StreamClock& own, size_t stream) {
  return stream >= own.size() || own[stream] <= (stream < clock.size() ? clock[stream] : 0);
}

}  // namespace

bool Streams::host_has_waited_for(size_t stream) const {
  return includes(host_clock_, streams_[stream].clock, stream);
}

size_t Streams::create(bool is_blocking) {
  any_non_blocking_ |= !is_blocking;
  size_t stream = 1;
  while (stream < streams_.size() && !(streams_[stream].is_destroyed && host_has_waited_for(stream)))
    ++stream;
  streams_.resize(std::max(streams_.size(), stream + 1));
  streams_[stream] = {host_clock_, is_blocking};
  return stream;
}

StreamClock Streams::clock_of(size_t stream) const {
  StreamClock clock = host_clock_;
  merge(clock, streams_[stream].clock);
  if (streams_[stream].is_blocking) merge(clock, streams_[default_stream].clock);
  for (const Stream& other : streams_) {
    if (stream == default_stream && other.is_blocking) merge(clock, other.clock);
  }
  clock.resize(streams_.size());
  return clock;
}

StreamClock Streams::enqueue(Work work, std::function<void(const Work&)> run_it) {
  work.clock = clock_of(work.stream);
  ++work.clock[work.stream];
  const StreamClock& clock = streams_[work.stream].clock = work.clock;
  queue_.push_back({std::move(work), std::move(run_it)});
  if (queue_.size() > longest_queue) {
    Task oldest = std::move(queue_.front());
    queue_.pop_front();
    run(std::move(oldest));
  }
  return clock;
}

void Streams::order_after(size_t stream, const StreamClock& clock) { merge(streams_[stream].clock, clock); }

void Streams::wait_for(const StreamClock& clock) {
  merge(host_clock_, clock);
  for (Task& task : std::exchange(queue_, {})) {
    if (includes(host_clock_, task.work.clock, task.work.stream)) {
      run(std::move(task));
    } else {
      queue_.push_back(std::move(task));
    }
  }
  for (size_t stream = 0; stream < streams_.size(); ++stream) {
    if (!host_has_waited_for(stream)) return;
  }
  device_.announce(&Observer::on_idle);
}

StreamClock Streams::all_queued() const {
  StreamClock all;
  for (const Stream& stream : streams_) merge(all, stream.clock);
  return all;
}

void Streams::run(Task task) {
  if (fault) return;
  task.work.is_alone = task.work.stream == default_stream && !any_non_blocking_;
  device_.origins.begin_work();
  device_.announce(&Observer::on_work_begin, task.work);
  try {
    task.run(task.work);
  } catch (const KernelFault& kernel_fault) {
    fault = kernel_fault;
  }
  device_.announce(&Observer::on_work_end, task.work);
}

}  // namespace warpschool::sim
