/// @file
/// Tests of common/gpu, with the simulator as the runtime.
#include <doctest/doctest.h>

#include <climits>
#include <string>
#include <vector>

#include "gpu/ceil_div.hpp"
#include "gpu/check.hpp"
#include "gpu/device_buffer.hpp"

using warpschool::ceil_div;
using warpschool::CudaError;
using warpschool::DeviceBuffer;

namespace {

size_t free_bytes() {
  size_t available = 0;
  size_t total = 0;
  CUDA_CHECK(cudaMemGetInfo(&available, &total));
  return available;
}

template <typename Action>
CudaError error_of(Action action) {
  try {
    action();
  } catch (const CudaError& error) {
    cudaGetLastError();
    return error;
  }
  return {cudaSuccess, "nothing", "", 0};
}

bool mentions(const CudaError& error, const std::string& text) {
  return std::string(error.what()).find(text) != std::string::npos;
}

}  // namespace

TEST_CASE("ceil_div rounds up, and does not overflow") {
  CHECK(ceil_div(0, 256) == 0);
  CHECK(ceil_div(1, 256) == 1);
  CHECK(ceil_div(256, 256) == 1);
  CHECK(ceil_div(257, 256) == 2);
  CHECK(ceil_div(SIZE_MAX, 2) == SIZE_MAX / 2 + 1);
  static_assert(ceil_div(INT_MAX, 256) == 1 << 23);  // Overflow would not compile.
}

TEST_CASE("CUDA_CHECK makes its call once") {
  int calls = 0;
  const auto succeed = [&] {
    ++calls;
    return cudaSuccess;
  };
  CUDA_CHECK(succeed());
  CHECK(calls == 1);
}

TEST_CASE("CUDA_CHECK names the call, the place and the error") {
  const int line = __LINE__ + 1;
  const CudaError error = error_of([] { CUDA_CHECK(cudaSetDevice(99)); });
  CHECK(error.code() == cudaErrorInvalidDevice);
  CHECK(mentions(error, "cudaSetDevice(99)"));
  CHECK(mentions(error, "gpu_test.cpp:" + std::to_string(line)));
  CHECK(mentions(error, "cudaErrorInvalidDevice"));
}

TEST_CASE("values make the trip to the device and back") {
  const std::vector<double> values{1.5, -2, 3};
  DeviceBuffer<double> buffer(3);
  CHECK(buffer.size() == 3);
  CHECK(buffer.bytes() == 24);
  buffer.copy_from_host(values.data(), 3);

  std::vector<double> back(3);
  buffer.copy_to_host(back.data(), 2);
  CHECK(back == std::vector<double>{1.5, -2, 0});
}

TEST_CASE("an empty buffer holds no memory, and copies nothing") {
  DeviceBuffer<int> buffer(0);
  CHECK(buffer.data() == nullptr);
  CHECK_NOTHROW(buffer.copy_from_host(nullptr, 0));
  CHECK_NOTHROW(buffer.copy_to_host(nullptr, 0));
}

TEST_CASE("a copy that does not fit is refused") {
  std::vector<int> values(5);
  DeviceBuffer<int> buffer(4);
  CHECK(
      mentions(error_of([&] { buffer.copy_from_host(values.data(), 5); }), "5 elements where at most 4 fit"));
  CHECK(mentions(error_of([&] { buffer.copy_to_host(values.data(), 5); }), "5 elements where at most 4 fit"));
}

TEST_CASE("a size that is negative, wraps around or exceeds the card is refused") {
  const auto allocating = [](size_t count) {
    return error_of([=] { const DeviceBuffer<float> buffer(count); }).code();
  };
  CHECK(allocating(-1) == cudaErrorInvalidValue);
  CHECK(allocating(SIZE_MAX / 4 + 2) == cudaErrorInvalidValue);  // Its bytes would wrap around to 4.
  CHECK(allocating(size_t{1} << 50) == cudaErrorMemoryAllocation);
}

TEST_CASE("a move hands the memory over, and the last owner frees it") {
  static_assert(!std::is_copy_constructible_v<DeviceBuffer<int>> &&
                !std::is_copy_assignable_v<DeviceBuffer<int>>);
  constexpr size_t count = 1 << 20;
  const size_t before = free_bytes();
  {
    DeviceBuffer<int> first(count);
    const size_t with_one = free_bytes();
    REQUIRE(with_one < before);
    const int* address = first.data();

    DeviceBuffer<int> second(std::move(first));
    CHECK(first.size() == 0);  // NOLINT(bugprone-use-after-move): that it is left empty is the promise.
    DeviceBuffer<int> third(2 * count);
    third = std::move(second);
    CHECK(third.data() == address);
    CHECK(third.size() == count);
    CHECK(free_bytes() == with_one);

    DeviceBuffer<int>& same = third;
    third = std::move(same);
    CHECK(third.data() == address);
  }
  CHECK(free_bytes() == before);
  CHECK(cudaGetLastError() == cudaSuccess);  // Nothing was freed twice.
}
