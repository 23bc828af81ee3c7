/// @file
/// Where a runtime call's work goes.
#pragma once

#include "sim/host/runtime.hpp"

namespace warpschool::sim {

/// Queues an operation in the stream that `work` names.
inline void submit(Work work, Operation operation) {
  runtime().queue.enqueue(std::move(work), std::move(operation));
}

}  // namespace warpschool::sim
