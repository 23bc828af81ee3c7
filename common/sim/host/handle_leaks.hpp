/// @file
/// Objects that a program makes again and again and never destroys, such as texture objects.
#pragma once

#include <map>

#include "sim/checkers/checker.hpp"

namespace warpschool::sim {

/// Keeps count of the live objects of one kind. As with memory, one that is kept for the next call or left to
/// the program's exit is no leak. Growth over repeated calls of a test is a finding, and several objects that
/// one line of a whole program has left behind draw a warning.
class HandleLeaks : public Checker {
 public:
  /// Starts to listen to the device, so it must never be destroyed.
  /// @param noun       Such as "texture object".
  /// @param destructor The call that destroys one.
  HandleLeaks(const char* noun, const char* destructor);

  /// A line of the program has made an object. If `variable` says where its handle went, a loop that fills an
  /// array of handles is not taken for one that overwrites the same variable.
  void add(uint64_t handle, LineId line, const void* variable = nullptr) { live_[handle] = {line, variable}; }

  /// The program has destroyed it.
  void remove(uint64_t handle) { live_.erase(handle); }

  void on_call_begin(bool is_repeat) override;
  void on_call_end() override;
  void on_exit() override;

 private:
  using Maker = std::pair<LineId, const void*>;  ///< The line, and the variable.

  [[nodiscard]] report::Finding describe(std::string title, LineId line, std::string remark) const;

  const char* noun_;
  const char* destructor_;
  std::map<uint64_t, Maker> live_;  ///< Handles count up, so the last is the newest.
  bool is_under_test_;
  bool is_repeat_ = false;
  size_t live_before_call_ = 0;
  int growing_repeats_ = 0;
};

}  // namespace warpschool::sim
