/// @file
/// CUB's algorithms must give the right results and draw no finding.
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "algorithms.hpp"

/// Each algorithm is called once to learn how much scratch memory it needs, and once to run.
template <class Algorithm>
void run(Algorithm algorithm) {
  size_t bytes = 0;
  EXPECT(algorithm(nullptr, bytes) == cudaSuccess);
  EXPECT(algorithm(unwritten<char>(bytes), bytes) == cudaSuccess);
}

/// Calls `check(answers, input, output, n)` for each size.
template <class Check>
void for_each_size(Check check) {
  for (const int n : sizes) {
    const Answers answers(n);
    check(answers, on_device(answers.values), unwritten(std::max(n, value_limit)), n);
  }
}

SCENARIO(reduce, "pass") {
  for_each_size([](const Answers& answers, int* in, int* out, int n) {
    run([&](void* scratch, size_t& bytes) { return cub::DeviceReduce::Sum(scratch, bytes, in, out, n); });
    EXPECT(on_host(out, 1)[0] == answers.sum);
  });
}

SCENARIO(scan, "pass") {
  for_each_size([](const Answers& answers, int* in, int* out, int n) {
    run([&](void* scratch, size_t& bytes) {
      return cub::DeviceScan::ExclusiveSum(scratch, bytes, in, out, n);
    });
    EXPECT(on_host(out, n) == answers.prefixes);
  });
}

SCENARIO(select, "pass") {
  for_each_size([](const Answers& answers, int* in, int* out, int n) {
    int* count = unwritten(1);
    run([&](void* scratch, size_t& bytes) {
      return cub::DeviceSelect::If(scratch, bytes, in, out, count, n, IsOdd());
    });
    EXPECT(on_host(out, on_host(count, 1)[0]) == answers.odd);
  });
}

SCENARIO(sort, "pass") {
  for_each_size([](const Answers& answers, int* in, int* out, int n) {
    run([&](void* scratch, size_t& bytes) {
      return cub::DeviceRadixSort::SortKeys(scratch, bytes, in, out, n);
    });
    EXPECT(on_host(out, n) == answers.sorted);
  });
}

SCENARIO(histogram, "pass") {
  for_each_size([](const Answers& answers, int* in, int* out, int n) {
    run([&](void* scratch, size_t& bytes) {
      return cub::DeviceHistogram::HistogramEven(scratch, bytes, in, out, value_limit + 1, 0, value_limit, n);
    });
    EXPECT(on_host(out, value_limit) == answers.counts);
  });
}

SCENARIO(input_shorter_than_said, "out-of-bounds") {
  int* in = filled(1000);
  int* out = unwritten(1);
  run([&](void* scratch, size_t& bytes) {
    return cub::DeviceReduce::Sum(scratch, bytes, in, out, 1001);  // blame: input_shorter_than_said
  });
}
