/// @file
/// The contract of lesson 02, leaky ReLU.
#pragma once

/// Applies leaky ReLU: `output[i]` is `input[i]` where that is at least 0, and `alpha * input[i]` elsewhere.
///
/// The arrays are in device memory, are 256-byte aligned and do not overlap. It is called many times, and may
/// return while its kernels are still running.
/// @param input  The n finite values. They must stay unchanged.
/// @param output Room for the n results. It holds rubbish at first.
/// @param alpha  The slope below zero: finite and at least 0. It may exceed 1.
/// @param n      How many values there are: 1 to 10,000,000.
extern "C" void solve(const float* input, float* output, float alpha, int n);
