/// @file
/// The one lock over all of the simulator's state.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <utility>

namespace warpschool::sim {

/// A recursive mutex that its holder can let go of entirely for a while, which std::recursive_mutex cannot.
/// A process has only one.
class RuntimeLock {
 public:
  /// Called with true just after any thread has taken the lock, and with false just before it lets go.
  void (*on_change)(bool is_held) = [](bool) {};

  /// Takes the lock, unless this thread has it already.
  void lock() {
    if (own_depth++ != 0) return;
    mutex_.lock();
    set_held(true);
  }

  /// Undoes one lock().
  void unlock() {
    if (--own_depth != 0) return;
    set_held(false);
    mutex_.unlock();
  }

  /// Calls a function without the lock, which this thread holds.
  template <class Function>
  void without(const Function& function) {
    const int before = std::exchange(own_depth, 1);
    unlock();
    function();
    lock();
    own_depth = before;
  }

  /// Sleeps without the lock, which this thread holds, until notify() or for no reason.
  void wait() {
    std::unique_lock held(mutex_, std::adopt_lock);
    set_held(false);
    changed_.wait(held);
    set_held(true);
    held.release();
  }

  /// Wakes every thread in wait().
  void notify() { changed_.notify_all(); }

  /// Whether any thread holds it. A signal handler may ask.
  [[nodiscard]] bool is_held() const { return is_held_; }

  /// Whether this thread holds it.
  [[nodiscard]] static bool is_held_here() { return own_depth != 0; }

 private:
  void set_held(bool is_held) {
    is_held_ = is_held;
    on_change(is_held);
  }

  // The model keeps a signal handler's first use of this from allocating.
  [[gnu::tls_model("initial-exec")]] static inline thread_local int own_depth = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<bool> is_held_ = false;
};

}  // namespace warpschool::sim
