/// @file
/// Streams: queues of work, and the order between them.
#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "sim/device/device.hpp"

namespace warpschool::sim {

/// Work runs as late as it may: only when the host waits for it. A GPU is often quick enough to hide a
/// missing synchronisation; this is not.
class Streams {
 public:
  /// The default stream, which waits for all blocking streams and makes them wait for it.
  static constexpr size_t default_stream = 0;

  /// Starts with the default stream.
  explicit Streams(Device& device) : device_(device) {}

  /// Makes a stream and returns its number.
  size_t create(bool is_blocking);

  /// Destroys a stream. Its work will still run.
  void destroy(size_t stream) { streams_[stream].is_destroyed = true; }

  /// Queues work in the stream that it names, and returns a clock that includes it.
  StreamClock enqueue(Work work, std::function<void(const Work&)> run_it);

  /// Makes all later work in a stream wait for what a clock counts.
  void order_after(size_t stream, const StreamClock& clock);

  /// Runs what a clock counts. All work that is queued later comes after it.
  void wait_for(const StreamClock& clock);

  /// Runs all that new work in this stream would have to wait for.
  void wait_for(size_t stream) { wait_for(clock_of(stream)); }

  /// Runs all work.
  void wait_for_all() { wait_for(all_queued()); }

  /// A clock that counts all work that has been queued.
  [[nodiscard]] StreamClock all_queued() const;

  /// What ended a kernel. From then on no work runs, as on a GPU, until this is cleared.
  std::optional<KernelFault> fault;

 private:
  struct Stream {
    StreamClock clock;
    bool is_blocking = true;
    bool is_destroyed = false;
  };

  struct Task {
    Work work;
    std::function<void(const Work&)> run;
  };

  [[nodiscard]] StreamClock clock_of(size_t stream) const;
  [[nodiscard]] bool host_has_waited_for(size_t stream) const;
  void run(Task task);

  Device& device_;
  std::vector<Stream> streams_{1};
  std::deque<Task> queue_;
  StreamClock host_clock_;
  bool any_non_blocking_ = false;
};

}  // namespace warpschool::sim
