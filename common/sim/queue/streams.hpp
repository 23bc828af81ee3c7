/// @file
/// Streams, and the edges that they put between pieces of work.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "sim/sync/work_order.hpp"

namespace warpschool::sim {

/// Knows the latest work in each stream.
class Streams {
 public:
  /// The default stream, which waits for all blocking streams and makes them wait for it.
  static constexpr size_t default_stream = 0;

  /// Starts with the default stream. The order says what the host has waited for.
  explicit Streams(const WorkOrder& order) : order_(order) {}

  /// Makes a stream and returns its number.
  size_t create(bool is_blocking);

  /// Makes the default stream of one of the host's threads, and returns its number.
  size_t create_per_thread();

  /// Whether a stream came from create_per_thread().
  [[nodiscard]] bool is_per_thread(size_t stream) const { return streams_[stream].is_per_thread; }

  /// Whether the default stream orders a stream.
  [[nodiscard]] bool is_blocking(size_t stream) const { return streams_[stream].is_blocking; }

  /// The number of a stream's nth branch: a stream for some nodes of the graphs that are launched in it.
  /// Edges must put all work of a branch between two pieces of the stream's own.
  size_t branch(size_t stream, size_t n);

  /// Destroys a stream. Its work will still run.
  void destroy(size_t stream) { destroyed_.push_back(stream); }

  /// The work that new work in this stream must wait for directly. 0 stands for none.
  std::vector<WorkNumber> edges_into(size_t stream);

  /// What the host waits for when it waits for a stream. A blocking stream takes in the default stream's work
  /// only as far as its own work had to wait for it.
  std::vector<WorkNumber> ends_of(size_t stream) {
    return stream == default_stream ? edges_into(stream) : std::vector{streams_[stream].last};
  }

  /// Says that work with those edges has been added.
  void append(size_t stream, WorkNumber work);

  /// Whether any stream has been made that the default stream does not order.
  [[nodiscard]] bool has_non_blocking() const { return has_non_blocking_; }

 private:
  struct Stream {
    bool is_blocking = true;
    bool is_per_thread = false;
    WorkNumber last = 0;
  };

  const WorkOrder& order_;
  std::vector<Stream> streams_{1};
  std::deque<size_t> destroyed_;
  std::map<std::pair<size_t, size_t>, size_t> branches_;
  std::set<WorkNumber>
      unjoined_;  ///< The latest work of each blocking stream, if after the default stream's.
  bool has_non_blocking_ = false;
};

}  // namespace warpschool::sim
