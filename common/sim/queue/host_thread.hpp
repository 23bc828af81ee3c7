/// @file
/// Tells from outside whether one of the program's threads is waiting for something.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <ctime>

namespace warpschool::sim {

/// Names a thread, and stays safe to ask after the thread has ended.
class HostThread {
 public:
  /// The calling thread.
  static HostThread current();

  /// Whether it is blocked, or has ended. A thread that only waits for a free core is neither.
  [[nodiscard]] bool is_asleep() const;

  /// The processor time that it has used, in nanoseconds.
  [[nodiscard]] int64_t processor_time() const;

 private:
  pid_t id_ = 0;
  clockid_t clock_ = 0;
};

}  // namespace warpschool::sim
