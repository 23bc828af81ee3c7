/// @file
/// A device with every checker listening, for tests that announce events themselves.
#pragma once

#include "sim/checkers/checker.hpp"
#include "sim/device/device.hpp"

namespace warpschool::sim {

/// Announce on `device`, and read the findings in `diagnostics`.
struct WatchedDevice {
  Device device{turing};                  ///< Announces.
  Diagnostics diagnostics{device.lines};  ///< Collects.
  /// Listen.
  std::vector<std::unique_ptr<Checker>> checkers = attach_checkers(diagnostics, device.observers);
};

}  // namespace warpschool::sim
