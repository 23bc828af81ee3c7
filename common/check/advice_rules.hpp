/// @file
/// One rule for each kind of advice, and what they look at. advice.cpp puts them in order.
#pragma once

#include <algorithm>
#include <optional>

#include "check/advice.hpp"
#include "report/numbers.hpp"

namespace warpschool::advice_rules {

using report::counted;
using report::Counters;
using report::figure;
using report::grouped;
using report::percent;
using report::share;
using report::warp_lanes;

/// Sound kernels waste a little at their edges, so a rule speaks only of this share of the work, or more.
inline constexpr double fair_share = 0.1;

/// What the rules look at.
struct Subject {
  const KernelProfile& kernel;                    ///< The kernel.
  const report::Launch& launch = kernel.longest;  ///< Its longest launch.
  Counters total = total_of(kernel.lines);        ///< Of all its launches.
  Counters of_launch = total_of(launch.lines);    ///< Of that one.

  /// The line with the most of something.
  template <class Count>
  [[nodiscard]] const report::LineCounts::value_type& worst(Count count) const {
    return *std::ranges::max_element(kernel.lines, {}, [&](const auto& line) { return count(line.second); });
  }

  /// The sum of something over the lines.
  template <class Count>
  [[nodiscard]] uint64_t sum(Count count) const {
    uint64_t all = 0;
    for (const auto& [where, counters] : kernel.lines) all += count(counters);
    return all;
  }
};

/// A rule's advice, if it has any.
using Result = std::optional<Advice>;

// memory_advice.cpp

Result uncoalesced(const Subject& subject);        ///< Warps use little of the sectors that they touch.
Result reloads(const Subject& subject);            ///< The same bytes are loaded many times.
Result narrow_loads(const Subject& subject);       ///< A streaming kernel has too few bytes in flight.
Result bank_conflicts(const Subject& subject);     ///< Lanes want different words of one bank.
Result register_blocking(const Subject& subject);  ///< Each shared load feeds too little arithmetic.

// instruction_advice.cpp

Result contention(const Subject& subject);         ///< Many global atomics go to one address.
Result shared_contention(const Subject& subject);  ///< A warp's shared atomics on floats wait for each other.
Result divergence(const Subject& subject);         ///< Many lanes are idle.
Result local_memory(const Subject& subject);       ///< An array has not stayed in registers.
Result double_precision(const Subject& subject);   ///< A kernel on floats computes in double.

// launch_advice.cpp

Result spills(const Subject& subject);          ///< ptxas has run out of registers.
Result block_size(const Subject& subject);      ///< Blocks leave much of a warp empty.
Result low_occupancy(const Subject& subject);   ///< An SM holds too few warps.
Result few_blocks(const Subject& subject);      ///< The grid leaves SMs idle.
Result short_launches(const Subject& subject);  ///< Launches take longer to start than to run.

}  // namespace warpschool::advice_rules
