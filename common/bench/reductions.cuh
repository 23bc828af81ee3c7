/// @file
/// What the benchmarks of reductions share: sums that can be checked exactly, and CUB and Thrust as peers.
#pragma once

#include <memory>

#include "bench/cccl_names.cuh"
#include "bench/on_device.cuh"

namespace warpschool::bench {

/// A whole number from -8 to 8, but not 0. The signs cancel, so partial sums of these, or of their products,
/// stay far below 2^24 and never round. Every order then gives the same sum, and one lost element shows.
__device__ inline float random_whole(uint64_t index) {
  const int value = static_cast<int>(random_bits(index) % 16) - 8;
  return static_cast<float>(value >= 0 ? value + 1 : value);
}

/// What exact_sum() does with each index.
template <typename Term>
struct AddTerm {
  Term term;   ///< Gives a whole number.
  int* total;  ///< What it is added to.

  /// Adds one term.
  __device__ void operator()(size_t i) const { atomicAdd(total, static_cast<int>(term(i))); }
};

/// Adds up the whole numbers that a `__device__` lambda gives for each index below `count`.
template <typename Term>
float exact_sum(size_t count, Term term) {
  int sum = 0;
  DeviceBuffer<int> total(1);
  total.copy_from_host(&sum, 1);
  for_each_index(count, AddTerm<Term>{term, total.data()});
  total.copy_to_host(&sum, 1);
  return static_cast<float>(sum);
}

/// Makes the work right when the output holds exactly these few values.
template <typename T>
void expect(Work& work, const T* output, const std::vector<T>& expected) {
  work.is_right = [=] {
    std::vector<T> got(expected.size());
    CUDA_CHECK(cudaMemcpy(got.data(), output, got.size() * sizeof(T), cudaMemcpyDeviceToHost));
    return got == expected;
  };
}

/// Adds one of CUB's algorithms as a peer. Its caller provides the scratch memory, so that is not timed.
/// @param work    What gets the peer.
/// @param call    Passes its two arguments on as CUB's first two, and returns the error code.
/// @param deliver As in Peer.
inline void add_cub_peer(Work& work, const std::function<cudaError_t(void* scratch, size_t& bytes)>& call,
                         const std::function<void()>& deliver = {}) {
  size_t bytes = 0;
  CUDA_CHECK(call(nullptr, bytes));
  void* scratch = work.scratch<std::byte>(bytes);
  const auto run = [=]() mutable { CUDA_CHECK(call(scratch, bytes)); };
  work.peers.push_back({cub_name(), run, deliver});
}

/// Adds a call of Thrust as a peer. It allocates for itself and returns its result to the host, and both are
/// part of its time. Moving that result on to `output` is not.
template <typename T, typename Call>
void add_thrust_peer(Work& work, T* output, Call call) {
  const auto result = std::make_shared<T>();
  work.peers.push_back(
      {thrust_name(), [=] { *result = call(); },
       [=] { CUDA_CHECK(cudaMemcpy(output, result.get(), sizeof(T), cudaMemcpyHostToDevice)); }});
}

}  // namespace warpschool::bench
