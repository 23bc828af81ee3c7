/// @file
/// The way to the GPU and to compute-sanitizer, with stand-ins for both. They prove the command line's
/// logic, and nothing about a real card.
#include "cli/tests/student_with_gpu.hpp"

namespace warpschool::tests {
namespace {

TEST_CASE_FIXTURE(Student, "without a GPU, asking for one is an error") {
  check_refused(type("warpschool check 02 --solution --backend gpu"), "--backend gpu needs a GPU");
  check_refused(type("warpschool check 02 --solution --sanitize"), "--sanitize needs a GPU");
  check_refused(type("warpschool check 02 --solution --sanitize --backend sim"), "cannot go with");
}

TEST_CASE_FIXTURE(StudentWithGpu, "a card or a driver that is too old is named") {
  check_refused(type("FAKE_CAPABILITY=30 warpschool check 02 --solution --backend gpu"),
                "Fake GPU is too old");
  check_refused(type("FAKE_DRIVER_VERSION=11080 warpschool check 02 --solution --backend gpu"),
                "is for CUDA 11");
}

TEST_CASE_FIXTURE(StudentWithGpu, "a GPU that fails before solve() is called gives no verdict") {
  // NVIDIA's own runtime then meets the fake driver, and cannot allocate.
  fs::remove(home() / ("libcudart.so." + std::to_string(config::cuda_major)));
  check_refused(type("warpschool check 02 --solution --backend gpu"), "cudaMalloc");
}

TEST_CASE_FIXTURE(StudentWithGpu, "a faulty kernel never reaches the GPU") {
  const Reply reply = submit(Answer{.store = "out[i] = in[i];"}.text());
  check_finding(reply, "out-of-bounds", "");
  CHECK(reply.json()["backends"] == Json{"sim"});
}

TEST_CASE_FIXTURE(StudentWithGpu, "a kernel that passes goes on to the GPU's larger cases") {
  const Reply reply = submit(Answer{.first = "if (n > 5000000) n = 1;"}.text());
  CHECK(reply.status == 1);
  CHECK(reply.json()["backends"] == Json::array({"sim", "gpu"}));
  CHECK(reply.json()["cases"].back()["backend"] == "gpu");
  CHECK(reply.json()["cases"].back()["passed"] == false);
}

TEST_CASE_FIXTURE(StudentWithGpu, "the sanitizer's four tools run, and a report becomes a finding") {
  write("initcheck.log",
        "========= COMPUTE-SANITIZER\n"
        "========= Uninitialized __global__ memory read of size 4 bytes\n"
        "=========     at leaky(const float *, float *)+0x70 in /some where/a.cu:3\n"
        "=========     by thread (0,0,0) in block (0,0,0)\n"
        "=========\n"
        "========= ERROR SUMMARY: 1 error\n");
  const Reply reply = type("warpschool check 02 --solution --backend gpu --sanitize --json");
  CHECK(check_finding(reply, "uninitialized-read", "initcheck") == 3);
  CHECK(read("tools_run") == "memcheck\nracecheck\nsynccheck\ninitcheck\n");
}

TEST_CASE_FIXTURE(StudentWithGpu, "a sanitizer that cannot work gives no pass") {
  write("memcheck.log", "========= Error: Device not supported.\n========= ERROR SUMMARY: 1 error\n");
  check_refused(type("warpschool check 02 --solution --backend gpu --sanitize"), "Device not supported");
}

}  // namespace
}  // namespace warpschool::tests
