/// @file
/// Ends a kernel.
#include "sim/exec/step.hpp"

#include "sim/exec/mbarriers.hpp"

namespace warpschool::sim {

void Step::stop(Stop::Reason reason, const std::string& detail) const {
  const int lane = first_lane(lanes != 0 ? lanes : path.lanes);
  // A bounded wait gives up by a trap or an assert, which is then only the symptom.
  if (has_lane(warp.awaits_mbarrier, lane) && block.cluster->stalled_rounds > 0 &&
      (reason == Stop::Reason::trap || reason == Stop::Reason::assertion ||
       reason == Stop::Reason::endless_loop))
    stop_at_mbarriers(executor, *block.cluster);
  executor.device().announce(&Observer::on_stop, Stop{reason, Actor::in(place(), lane), detail});
  switch (reason) {
    case Stop::Reason::assertion: throw KernelFault{KernelFault::Kind::assertion};
    case Stop::Reason::endless_loop:
    case Stop::Reason::budget_spent:
    case Stop::Reason::incomplete_barrier:
    case Stop::Reason::incomplete_cluster_barrier:
    case Stop::Reason::deadlock: throw KernelFault{KernelFault::Kind::timeout};
    case Stop::Reason::unsupported: throw KernelFault{KernelFault::Kind::unsupported};
    default: throw KernelFault{KernelFault::Kind::failure};
  }
}

}  // namespace warpschool::sim
