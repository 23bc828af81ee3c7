/// @file
/// Tallies what kernels do, so that a test can tell whether they, and not the host, did the work.
#pragma once

#include "sim/device/events.hpp"
#include "sim/hooks.h"

namespace warpschool::sim {

/// Only a lesson knows which technique it asks for, so this counts and the harness judges.
class Technique : public Observer {
 public:
  [[nodiscard]] Detail detail() const override {
    return is_under_test_ ? Detail::device_memory : Detail::no_accesses;
  }

  void on_call_begin(bool /*is_repeat*/) override { is_under_test_ = true; }

  void on_access(const Access& access) override {
    auto& tally = access.action == Action::load ? work.bytes_loaded : work.bytes_stored;
    tally += access.width * std::popcount(access.lanes);
  }

  void on_shuffle(const Place& /*place*/, LaneMask /*lanes*/) override { ++work.shuffles; }

  WarpsimWork work{};  ///< The tallies.

 private:
  bool is_under_test_ = false;
};

}  // namespace warpschool::sim
