/// @file
/// Sorts the cases, and gives each its calls and its data.
#include "harness/schedule.hpp"

#include <algorithm>

namespace warpschool::harness {
namespace {

// A scratch buffer may grow in the first call of a size. Memory that grows in both of the others is a leak.
constexpr size_t calls_to_show_a_leak = 3;

std::vector<Call> calls_of(const Case& test, bool must_show_a_leak, bool in_every_order) {
  std::vector<Call> calls{{.order = test.order}};
  if (must_show_a_leak || in_every_order) calls.push_back({.has_same_arrays = true});
  if (must_show_a_leak) calls.push_back({.has_same_arrays = false});
  if (in_every_order) {
    for (const WarpsimBlockOrder order : {warpsim_reversed, warpsim_shuffled, warpsim_overlapped})
      calls.push_back({.has_same_arrays = true, .order = order});
  }
  for (size_t array = 0; array < test.arrays_to_move; ++array)
    calls.push_back({.has_same_arrays = true, .moved_array = array});
  // To other arrays and back. A cache of graphs grows in the first of these calls, and only a leak in both.
  if (test.arrays_to_move > 0) calls.insert(calls.end(), 2, {.has_same_arrays = true, .swaps_arrays = true});
  return calls;
}

}  // namespace

Problem ScheduledCase::problem_for(size_t call) const {
  // Each case has a stream for each of its ascending calls. The other orders vary the seed instead.
  const WarpsimBlockOrder order = calls[call].order;
  Random random(seed + order, index * calls_to_show_a_leak + (order == warpsim_ascending ? call : 0));
  return test.make(random);
}

std::vector<ScheduledCase> schedule(std::vector<Case> cases, uint64_t seed, Sizes sizes) {
  std::ranges::stable_sort(cases, {}, &Case::size);
  const size_t small =
      std::ranges::count_if(cases, [](const Case& one) { return one.is_within(Sizes::small); });
  const size_t reordered =
      std::ranges::count_if(cases, [](const Case& one) { return one.size < size_for_every_order; });
  std::vector<ScheduledCase> scheduled;
  for (size_t i = 0; i < cases.size() && cases[i].is_within(sizes); ++i) {
    // The last small case spans several blocks, so it shows a leak on a path that one block never takes.
    const bool must_show_a_leak = i == 0 || i + 1 == small;
    const bool in_every_order = i == reordered && cases[i].is_within(Sizes::medium);
    scheduled.push_back({cases[i], i, calls_of(cases[i], must_show_a_leak, in_every_order), seed});
  }
  return scheduled;
}

}  // namespace warpschool::harness
