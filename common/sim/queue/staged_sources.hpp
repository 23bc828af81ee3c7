/// @file
/// Notices a host function that fills a pageable buffer too late for the copy that is queued behind it.
#pragma once

#include <vector>

#include "sim/queue/operations.hpp"

namespace warpschool::sim {

/// The sources of some staged copies, to be compared before and after a host function.
class StagedSources {
 public:
  /// Keeps an operation if it is a staged copy whose source still holds the bytes that were staged. Both
  /// arguments must stay alive.
  void add_if_unchanged(const Work& work, const Operation& operation);

  /// The first of those copies whose source holds other bytes now, or null.
  [[nodiscard]] const Work* first_changed() const;

 private:
  std::vector<std::pair<const Work*, const Copy*>> copies_;
};

}  // namespace warpschool::sim
