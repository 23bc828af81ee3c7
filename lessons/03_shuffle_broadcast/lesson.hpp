/// @file
/// The contract of lesson 03, shuffle broadcast.
#pragma once

/// Moves values within each group of 32 elements, and must use warp shuffles to do it.
///
///     broadcast[i] = input[min(32 * (i / 32) + src_lane, n - 1)]
///     shifted[i]   = input[i % 32 >= delta ? i - delta : i]
///
/// The arrays are in device memory, are 256-byte aligned and do not overlap. It is called many times, and may
/// return while its kernels are still running.
/// @param input     The n values. They must stay unchanged.
/// @param broadcast Room for n results. It holds rubbish at first.
/// @param shifted   Room for n more, likewise.
/// @param src_lane  Whose value each group receives: 0 to 31.
/// @param delta     How far values move up within their group: 0 to 31.
/// @param n         How many values there are: 1 to 10,000,000.
extern "C" void solve(const int* input, int* broadcast, int* shifted, int src_lane, int delta, int n);
