/// @file
/// Which of a lesson's cases a run takes in, in which order, and how it calls solve() for each.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "harness/problem.hpp"
#include "harness/random.hpp"
#include "sim/hooks.h"

namespace warpschool::harness {

/// How far a run goes. Each value is the size of the largest case that it takes in.
enum class Sizes : size_t {
  small = 5'000,                               ///< For a debug build on the simulator: a few blocks.
  medium = 1'100'000,                          ///< For an optimised build on the simulator.
  large = std::numeric_limits<size_t>::max(),  ///< All. The simulator takes the larger ones one at a time.
};

/// The first case with at least so many elements is repeated with its blocks in every order. It spans several
/// blocks even if each takes 8,192 elements.
inline constexpr size_t size_for_every_order = 30'000;

/// One test of a solve().
struct Case {
  size_t size;       ///< Its elements, which decide when and where it runs.
  std::string data;  ///< What its values are like, such as "only +1 and -1"; may be empty.
  std::function<Problem(Random&)> make;         ///< Called only if it runs, and anew for each call.
  std::string name_for_gpu;                     ///< If only a GPU runs it: its name. Otherwise empty.
  size_t arrays_to_move = 0;                    ///< See move_each_array_of_last_case().
  WarpsimBlockOrder order = warpsim_ascending;  ///< Of its first call. See reverse_last_case().

  /// Whether a run that goes so far takes it in.
  [[nodiscard]] bool is_within(Sizes sizes) const { return size <= static_cast<size_t>(sizes); }
};

/// One call of solve() for a case. Each has fresh data, and changes one thing, so that a failure has one
/// explanation.
struct Call {
  bool has_same_arrays = false;                 ///< Whether it gets the pointers of the call before.
  WarpsimBlockOrder order = warpsim_ascending;  ///< How the simulator runs its blocks.
  std::optional<size_t> moved_array;            ///< One that gets a new pointer all the same.
  /// Whether it first exchanges those arrays for the ones that were set aside. The first time there are none,
  /// so it gets new ones.
  bool swaps_arrays = false;
};

/// A case in its place in a run.
struct ScheduledCase {
  Case test;                ///< The case.
  size_t index;             ///< Its place, which is the same however far the run goes.
  std::vector<Call> calls;  ///< The first has new arrays.
  uint64_t seed;            ///< The run's.

  /// Makes the problem for the call with this index.
  [[nodiscard]] Problem problem_for(size_t call) const;
};

/// The cases that a run takes in, smallest first. The first and the last of the small ones run three times,
/// and one runs in every order.
std::vector<ScheduledCase> schedule(std::vector<Case> cases, uint64_t seed, Sizes sizes);

}  // namespace warpschool::harness
