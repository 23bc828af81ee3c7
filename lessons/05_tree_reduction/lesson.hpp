/// @file
/// The contract of lesson 05, tree reduction.
#pragma once

/// Adds up an array, in any order: `output[0] = input[0] + ... + input[n - 1]`.
///
/// The arrays are in device memory, are 256-byte aligned and do not overlap. It is called many times, and may
/// return while its kernels are still running.
/// @param input  The n finite values. They must stay unchanged.
/// @param output Room for one float. It holds rubbish at first, not zero.
/// @param n      How many values there are: 1 to 10,000,000.
extern "C" void solve(const float* input, float* output, int n);
