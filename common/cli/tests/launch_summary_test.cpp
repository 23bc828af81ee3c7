/// @file
/// What a profile says of a whole launch: occupancy, the roofline, loads in flight and contention.
#include "check/occupancy.hpp"
#include "cli/tests/student.hpp"

namespace warpschool::tests {
namespace {

/// Each kernel runs as two blocks of 64 threads, on arrays of 1,024 floats.
constexpr const char* kernels = R"(
#define T (blockIdx.x * 64 + threadIdx.x)
__global__ void arithmetic(const float* in, float* out) { out[T] = sqrtf(fmaf(in[T], in[T], 1)) / (in[0] + 2); }
__global__ void independent(const float* in, float* out) { out[T] = in[T] + in[T + 128] + in[T + 256] + in[T + 384]; }
__global__ void chained(const float* in, float* out) { out[T] = in[T + int(in[T])]; }
__global__ void looped(const float* in, float* out) {
  float sum = 0;
#pragma unroll 1
  for (int i = T; i < 512; i += 128) sum += in[i];
  out[T] = sum;
}
__global__ void aliased(const float* in, float* out) { out[T] = in[T]; out[T + 128] = in[T + 128]; }
__global__ void restricted(const float* __restrict__ in, float* __restrict__ out) { out[T] = in[T]; out[T + 128] = in[T + 128]; }
__global__ void contended(const float* in, float* out) { atomicAdd(out + T % 4, in[T]); __threadfence(); }
int main() {
  float* data;
  cudaMalloc(&data, 8192);
  cudaMemset(data, 0, 8192);
  for (auto kernel : {arithmetic, independent, chained, looped, aliased, restricted, contended})
    kernel<<<2, 64>>>(data, data + 1024);
  return cudaFree(data);
})";

TEST_CASE_FIXTURE(Student, "FLOP, sectors, batches of loads and atomics are counted as by hand") {
  write("kernels.cu", std::string("#include <initializer_list>") + kernels);
  REQUIRE(type("warpschool sim --report report.json kernels.cu").status == 0);
  const Json launches = Json::parse(read("report.json"))["launches"];
  constexpr int threads = 128;

  CHECK(launches[0]["counters"]["fp32_flops"] == 3 * threads);
  CHECK(launches[0]["counters"]["divisions"] == 2 * threads);
  CHECK(launches[0]["distinct_sectors"] == 2 * threads / 8);
  CHECK(launches[0]["arithmetic_intensity"] == 3.0 / 8);
  CHECK(launches[0]["memory_bound"] == true);
  CHECK(launches[0]["longest_warp"] == launches[0]["counters"]["warp_instructions"].get<int>() / 4);

  const std::map<std::string, int> batches{
      {"independent", 1}, {"chained", 2}, {"looped", 4}, {"aliased", 2}, {"restricted", 1}};
  for (size_t i = 1; i <= batches.size(); ++i) {
    CAPTURE(launches[i]["kernel"]);
    CHECK(launches[i]["counters"]["load_batches"] == batches.at(launches[i]["kernel"]) * threads);
  }

  CHECK(launches[6]["atomics_on_one_address"] == threads / 4);
  CHECK(launches[6]["counters"]["atomic_collisions"] == 4 * 28);
  CHECK(launches[6]["counters"]["float_atomics"] == threads);
  CHECK(launches[6]["counters"]["fences"] == 4);
}

TEST_CASE("ptxas's report is read, whichever architecture CUB has named itself for") {
  const auto found = read_resource_usage(
      "ptxas info    : Compiling entry function '_ZN3cub16CUB_300001_SM_901kEv' for 'sm_90'\n"
      "ptxas info    : Function properties for _ZN3cub16CUB_300001_SM_901kEv\n"
      "    16 bytes stack frame, 12 bytes spill stores, 8 bytes spill loads\n"
      "ptxas info    : Used 40 registers, used 1 barriers, 4224 bytes smem\n");
  const KernelResources kernel = found.at("cub::CUB_300001::k()");
  CHECK(kernel.registers == 40);
  CHECK(kernel.shared_bytes == 4224);
  CHECK(kernel.spilled_bytes == 12);
}

TEST_CASE("each resource limits an H100's occupancy in its turn") {
  const auto check = [](int registers, size_t shared, uint64_t threads, int blocks,
                        const std::string& limiter) {
    const report::Occupancy occupancy =
        occupancy_of({.registers = registers}, {.block_size = threads, .dynamic_shared_bytes = shared});
    CHECK(occupancy.blocks_per_sm == blocks);
    CHECK(occupancy.share == static_cast<double>(blocks * threads) / 2048);
    CHECK(occupancy.limiter == limiter);
  };
  check(32, 0, 256, 8, "warps per SM");
  check(16, 0, 768, 2, "warps per SM");
  check(33, 0, 256, 6, "registers");  // A warp's registers come in units of 256, so 33 take as much as 40.
  check(16, 0, 32, 32, "blocks per SM");
  check(16, 56 << 10, 256, 4, "shared memory");
  check(16, 57 << 10, 256, 3, "shared memory");  // Each block takes 1 KiB more than it asks for.
}

TEST_CASE_FIXTURE(Student,
                  "a profile gives the registers and occupancy of a kernel in an unnamed namespace") {
  std::string text = Answer{}.text();
  text.insert(text.find("extern"), "}\n");
  write("answer.cu", "namespace { " + text);
  const Json launch = type("warpschool profile 02 --file answer.cu --json").json()["launches"][0];
  CHECK(launch["registers"] == 16);  // It needs fewer, but Nsight Compute too shows what the launch gives it.
  CHECK(launch["occupancy"] == 1);
  CHECK(launch["occupancy_limiter"] == "warps per SM");
}

}  // namespace
}  // namespace warpschool::tests
