/// @file
/// The input and the host's answers that the CUB and the Thrust scenarios share.
#pragma once

#include <algorithm>
#include <iterator>
#include <numeric>

#include "scenario.hpp"

/// Sizes below one tile, and across several with a ragged last one.
inline constexpr int sizes[] = {1, 1000, 30011};

/// The values run from 0 up to this.
inline constexpr int value_limit = 200;

/// Chooses the values to select.
struct IsOdd {
  /// Whether to keep this one.
  __host__ __device__ bool operator()(int value) const { return value % 2 != 0; }
};

/// The values, and what each algorithm should make of them.
struct Answers {
  /// Works them out for n values.
  explicit Answers(int n)
      : values(scrambled(n, value_limit)), prefixes(n), sorted(values), counts(value_limit) {
    sum = std::accumulate(values.begin(), values.end(), 0);
    std::exclusive_scan(values.begin(), values.end(), prefixes.begin(), 0);
    std::copy_if(values.begin(), values.end(), std::back_inserter(odd), IsOdd());
    std::sort(sorted.begin(), sorted.end());
    for (const int value : values) ++counts[value];
  }

  std::vector<int> values;    ///< The input.
  int sum = 0;                ///< Reduced.
  std::vector<int> prefixes;  ///< Scanned, exclusively.
  std::vector<int> odd;       ///< Selected.
  std::vector<int> sorted;    ///< Sorted.
  std::vector<int> counts;    ///< Their histogram.
};
