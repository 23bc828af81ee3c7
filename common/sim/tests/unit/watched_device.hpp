/// @file
/// A device with every checker listening, for tests that announce events themselves.
#pragma once

#include "sim/checkers/checker.hpp"
#include "sim/core/device.hpp"

namespace warpschool::sim {

/// Announce on `device`, and read the findings in `casebook`.
struct WatchedDevice {
  Device device;                    ///< Announces.
  Casebook casebook{device.lines};  ///< Collects.
  /// Listen.
  std::vector<std::unique_ptr<Checker>> checkers = attach_checkers(casebook, device.observers);
};

}  // namespace warpschool::sim
