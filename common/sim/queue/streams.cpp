/// @file
/// The rules of the default stream.
#include "sim/queue/streams.hpp"

namespace warpschool::sim {

size_t Streams::create(bool is_blocking) {
  has_non_blocking_ |= !is_blocking;
  // A number can serve again once the old stream's work precedes all that is queued from now on.
  if (destroyed_.empty() || !order_.is_waited_for(streams_[destroyed_.front()].last)) {
    streams_.push_back({is_blocking});
    return streams_.size() - 1;
  }
  const size_t stream = destroyed_.front();
  destroyed_.pop_front();
  streams_[stream] = {is_blocking};
  return stream;
}

size_t Streams::create_per_thread() {
  const size_t stream = create(true);
  streams_[stream].is_per_thread = true;
  return stream;
}

size_t Streams::branch(size_t stream, size_t n) {
  const auto [entry, is_new] = branches_.try_emplace({stream, n}, streams_.size());
  if (is_new) streams_.push_back({.is_blocking = false});
  return entry->second;
}

std::vector<WorkNumber> Streams::edges_into(size_t stream) {
  std::vector<WorkNumber> edges{streams_[stream].last};
  if (stream == default_stream) {
    std::erase_if(unjoined_, [&](WorkNumber work) { return order_.is_waited_for(work); });
    edges.insert(edges.end(), unjoined_.begin(), unjoined_.end());
  } else if (streams_[stream].is_blocking) {
    edges.push_back(streams_[default_stream].last);
  }
  return edges;
}

void Streams::append(size_t stream, WorkNumber work) {
  if (stream == default_stream) {
    unjoined_.clear();
  } else if (streams_[stream].is_blocking) {
    unjoined_.erase(streams_[stream].last);
    unjoined_.insert(work);
  }
  streams_[stream].last = work;
}

}  // namespace warpschool::sim
