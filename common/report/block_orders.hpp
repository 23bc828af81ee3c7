/// @file
/// The names of the orders in which the simulator can run a launch's blocks.
#pragma once

#include <array>
#include <string_view>

namespace warpschool::report {

/// As `--order` and WARPSIM_ORDER take them, in the order of sim::BlockOrder. The first is the default.
inline constexpr auto block_orders =
    std::to_array<std::string_view>({"ascending", "reversed", "shuffled", "overlapped"});

}  // namespace warpschool::report
