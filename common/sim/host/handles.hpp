/// @file
/// What the handles of streams and events stand for.
#pragma once

#include <fmt/format.h>

#include <map>

#include "sim/host/failure.hpp"
#include "sim/queue/operations.hpp"

namespace warpschool::sim {

/// A stream that the program has made.
struct StreamHandle {
  size_t number = 0;   ///< Among the Streams.
  unsigned flags = 0;  ///< As it was made.
  int priority = 0;    ///< Likewise. It changes nothing here.
};

/// An event that the program has made.
struct Event {
  unsigned flags = 0;                                           ///< As it was made.
  WorkNumber record = 0;                                        ///< Its latest record, or 0.
  std::shared_ptr<std::chrono::steady_clock::time_point> time;  ///< When that record ran.
  uint64_t capture = 0;                         ///< The id of the capture that it was last recorded in, or 0.
  std::vector<cudaGraphNode_t> captured_nodes;  ///< The nodes that it stands for there.

  /// Forgets the last record, and returns the operation for the next.
  EventRecord new_record() {
    capture = 0;
    time = std::make_shared<std::chrono::steady_clock::time_point>();
    return {time};
  }
};

/// Handles count up and are never used twice, so that a destroyed one is always recognised.
template <class Handle, class Object>
class Handles {
 public:
  /// Starts with none. The noun and the code are for the failure that a bad handle causes.
  explicit Handles(const char* noun, cudaError_t code = cudaErrorInvalidResourceHandle)
      : noun_(noun), code_(code) {}

  /// Gives an object a new handle.
  Handle add(Object object) {
    return objects_.emplace(reinterpret_cast<Handle>(++last_), std::move(object)).first->first;
  }

  /// The object behind a handle.
  /// @throws Failure if there is none.
  Object& operator[](Handle handle) {
    const auto found = objects_.find(handle);
    if (found == objects_.end())
      throw Failure{code_, fmt::format("the {} was never created, or has been destroyed", noun_)};
    return found->second;
  }

  /// Takes the object out.
  /// @throws Failure if there is none.
  Object remove(Handle handle) {
    Object object = std::move((*this)[handle]);
    objects_.erase(handle);
    return object;
  }

  /// All that exist, the oldest first.
  [[nodiscard]] const std::map<Handle, Object>& all() const { return objects_; }

 private:
  const char* noun_;
  cudaError_t code_;
  std::map<Handle, Object> objects_;
  uintptr_t last_ = 0x5000;
};

}  // namespace warpschool::sim
