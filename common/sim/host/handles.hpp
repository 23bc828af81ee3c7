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
};

/// Handles count up and are never used twice, so that a destroyed one is always recognised.
template <class Handle, class Object>
class Handles {
 public:
  /// Starts with none. The noun is for messages.
  explicit Handles(const char* noun) : noun_(noun) {}

  /// Gives an object a new handle.
  Handle add(const Object& object) {
    return objects_.emplace(reinterpret_cast<Handle>(++last_), object).first->first;
  }

  /// The object behind a handle.
  /// @throws Failure if there is none.
  Object& operator[](Handle handle) {
    const auto found = objects_.find(handle);
    if (found == objects_.end())
      throw Failure{cudaErrorInvalidResourceHandle,
                    fmt::format("the {} was never created, or has been destroyed", noun_)};
    return found->second;
  }

  /// Takes the object out.
  /// @throws Failure if there is none.
  Object remove(Handle handle) {
    Object object = (*this)[handle];
    objects_.erase(handle);
    return object;
  }

 private:
  const char* noun_;
  std::map<Handle, Object> objects_;
  uintptr_t last_ = 0x5000;
};

}  // namespace warpschool::sim
