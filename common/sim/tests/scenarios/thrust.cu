/// @file
/// Thrust's algorithms must give the right results and draw no finding.
#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include "algorithms.hpp"

using DeviceVector = thrust::device_vector<int>;

std::vector<int> on_host(const DeviceVector& values) { return on_host(values.data().get(), values.size()); }

/// Calls `check(answers, values)` for each size.
template <class Check>
void for_each_size(Check check) {
  for (const int n : sizes) {
    const Answers answers(n);
    DeviceVector values = answers.values;
    check(answers, values);
  }
}

SCENARIO(reduce, "pass") {
  for_each_size([](const Answers& answers, DeviceVector& values) {
    EXPECT(thrust::reduce(values.begin(), values.end()) == answers.sum);
  });
}

SCENARIO(scan, "pass") {
  for_each_size([](const Answers& answers, DeviceVector& values) {
    thrust::exclusive_scan(values.begin(), values.end(), values.begin());
    EXPECT(on_host(values) == answers.prefixes);
  });
}

SCENARIO(select, "pass") {
  for_each_size([](const Answers& answers, DeviceVector& values) {
    DeviceVector odd(values.size());
    odd.resize(thrust::copy_if(values.begin(), values.end(), odd.begin(), IsOdd()) - odd.begin());
    EXPECT(on_host(odd) == answers.odd);
  });
}

/// With a comparison of its own, Thrust sorts by merging and not by radix.
struct Before {
  __host__ __device__ bool operator()(int a, int b) const { return a < b; }
};

SCENARIO(merge_sort, "pass") {
  for_each_size([](const Answers& answers, DeviceVector& values) {
    thrust::sort(values.begin(), values.end(), Before());
    EXPECT(on_host(values) == answers.sorted);
  });
}

SCENARIO(histogram_by_sorting, "pass") {
  for_each_size([](const Answers& answers, DeviceVector& values) {
    thrust::sort(values.begin(), values.end());
    EXPECT(on_host(values) == answers.sorted);
    DeviceVector counts(value_limit);
    const thrust::counting_iterator<int> bins(0);
    thrust::upper_bound(values.begin(), values.end(), bins, bins + value_limit, counts.begin());
    thrust::adjacent_difference(counts.begin(), counts.end(), counts.begin());
    EXPECT(on_host(counts) == answers.counts);
  });
}
