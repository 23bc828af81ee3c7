/// @file
/// The accumulators of a `wgmma` that is still in flight.
///
/// They get their values at once, but count as undefined until the wait that covers the product. nvcc moves
/// them from register to register meanwhile, and a `-G` build stores them on the stack, so a taint is what
/// marks them, and the wait looks for it wherever the warp keeps values of its own.
#pragma once

#include "sim/exec/step.hpp"

namespace warpschool::sim {

/// Lets a `wgmma` read its outputs even if an earlier one is still adding to them. The tensor cores keep the
/// two in order.
void take_over_accumulators(const Step& step);

/// Marks the outputs of the `wgmma` that the warp has just issued. It joins the warp's open group.
void start_product(const Step& step);

/// `wgmma.commit_group`.
void commit_products(const Step& step);

/// `wgmma.wait_group`: the results of all groups but the newest `pending` become defined.
void wait_for_products(const Step& step, uint32_t pending);

/// The taint of what a lane makes of a value, by computing with it or by storing it where others see it. If
/// the value is a result in flight, that is a read before the wait, which no later wait makes good.
Taint taint_after_use(const Step& step, Taint taint, int lane);

}  // namespace warpschool::sim
