/// @file
/// The contract of lesson 01, vector add.
#pragma once

/// Adds two vectors: `c[i] = a[i] + b[i]`.
///
/// The arrays are in device memory, are 256-byte aligned and do not overlap. It is called many times, and may
/// return while its kernels are still running.
/// @param a The first n finite values. They must stay unchanged.
/// @param b The second n, likewise.
/// @param c Room for the n sums. It holds rubbish at first.
/// @param n How many values each array has: 1 to 10,000,000.
extern "C" void solve(const float* a, const float* b, float* c, int n);
