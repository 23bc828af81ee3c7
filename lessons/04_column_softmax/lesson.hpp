/// @file
/// The contract of lesson 04, column softmax.
#pragma once

/// Applies softmax down each column: each result is exp of its input, over the sum of exp of that column.
///
/// Both matrices are row-major: row r of column c is at index `r * cols + c`. They are in device memory, are
/// 256-byte aligned and do not overlap. It is called many times, and may return while its kernels still run.
/// @param input  The values, which may be any finite doubles. They must stay unchanged.
/// @param output Room for as many results. It holds rubbish at first.
/// @param rows   How many rows there are: at least 1.
/// @param cols   How many columns there are: at least 1, and `rows * cols` is at most 10,000,000.
extern "C" void solve(const double* input, double* output, int rows, int cols);
