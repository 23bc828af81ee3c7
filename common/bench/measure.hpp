/// @file
/// Checks one candidate, times it with Google Benchmark, and checks it again.
#pragma once

#include "bench/figures.hpp"
#include "bench/timer.hpp"
#include "bench/work.hpp"

namespace warpschool::bench {

/// Measures a candidate. If its answer is wrong or it throws, the timing has a problem and no time.
/// @param timer     The stopwatch.
/// @param work      The arrays that it works on, and their check.
/// @param candidate What to call.
/// @param samples   How many calls to time; 0 to choose by how long one takes.
Timing measure(Timer& timer, Work& work, const Peer& candidate, int samples);

/// Measures the ceiling: a cudaMemcpy within the device that reads and writes this many bytes in all.
Timing measure_copy(Timer& timer, size_t bytes, int samples);

}  // namespace warpschool::bench
