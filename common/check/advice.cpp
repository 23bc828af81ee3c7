/// @file
/// Applies the rules in order.
#include "check/advice.hpp"

#include <array>

#include "check/advice_rules.hpp"

namespace warpschool {
namespace advice_rules {

/// Those whose cure tends to gain most come first.
constexpr std::array rules{uncoalesced,  contention,   shared_contention, bank_conflicts,   spills,
                           local_memory, block_size,   divergence,        double_precision, low_occupancy,
                           reloads,      narrow_loads, register_blocking, few_blocks,       short_launches};

}  // namespace advice_rules

std::vector<Advice> advice_for(const KernelProfile& kernel) {
  std::vector<Advice> all;
  if (kernel.is_library || kernel.lines.empty()) return all;
  const advice_rules::Subject subject{kernel};
  for (const auto rule : advice_rules::rules) {
    if (std::optional<Advice> advice = rule(subject)) all.push_back(std::move(*advice));
  }
  return all;
}

}  // namespace warpschool
