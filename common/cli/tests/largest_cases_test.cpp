/// @file
/// The cases at the ends of a lesson's contract, and the orders of blocks.
#include "cli/tests/student.hpp"

namespace warpschool::tests {
namespace {

const Answer wrong_when_large{.store =
                                  "if (i < n) out[i] = in[i] < 0 && i < 9000000 ? alpha * in[i] : in[i];"};

TEST_CASE_FIXTURE(Student, "a fault of size fails the check, and the advice says where to look") {
  environment.erase("WARPSCHOOL_LARGE_BUDGET");
  const Reply reply = submit(wrong_when_large.text());
  check_finding(reply, "wrong-answer", "The smaller cases passed");
  CHECK(reply.json()["cases"].back()["name"].get<std::string>() == Holding{"n = 10000000"});
  CHECK(submit(Answer{}.text()).json()["not_run"].empty());
}

TEST_CASE_FIXTURE(Student, "a fault of size costs points") {
  environment.erase("WARPSCHOOL_LARGE_BUDGET");
  write("class/ann/02_leaky_relu.cu", wrong_when_large.text());
  CHECK(type("warpschool grade class --no-sandbox").status == 0);
  const Json result = Json::parse(read("grades/grades.json"))["students"][0]["lessons"][0];
  CHECK(result["status"] == "failed");
  CHECK(result["score"] < 8);
}

TEST_CASE_FIXTURE(Student, "a verdict names each case that did not run") {
  write("answer.cu", Answer{}.text());
  const std::string check = "warpschool check 02 --file answer.cu ";
  CHECK(type(check).out == Holding{"Not run (WARPSCHOOL_LARGE_BUDGET is 0): the largest cases."});

  environment["WARPSCHOOL_LARGE_BUDGET"] = "1";
  const Reply reply = type(check + "--json --junit verdict.xml");
  CHECK(reply.status == 0);
  CHECK(reply.json()["not_run"][0]["name"].get<std::string>() == Holding{"n = 10000000"});
  CHECK(read("verdict.xml") == Holding{"<skipped message=\"too long for the simulator"});

  environment["WARPSCHOOL_LARGE_BUDGET"] = "many";
  check_refused(type(check), "WARPSCHOOL_LARGE_BUDGET");
}

TEST_CASE_FIXTURE(Student, "long blocks are sampled from all over a grid that is cut short") {
  environment["WARPSCHOOL_LARGE_BUDGET"] = "1";
  // At the largest size the budget lasts for about 20 blocks, and only the grid's second quarter overruns.
  const Reply reply = submit(R"(
__global__ void relu(const float* in, float* out, float alpha, int n) {
  const int i = blockIdx.x * 256 + threadIdx.x;
  if (i >= n) return;
  const bool is_large = n > 9000000;
  float value = in[i];
#pragma unroll 1
  for (int step = 0; is_large && step < 1500; ++step) value = fminf(value, value + step);
  out[is_large && i / (n / 4) == 1 ? n : i] = value < 0 ? alpha * value : value;
}
extern "C" void solve(const float* in, float* out, float alpha, int n) {
  relu<<<(n + 255) / 256, 256>>>(in, out, alpha, n);
})");
  check_finding(reply, "out-of-bounds", "The smaller cases passed");
}

/// A right answer to lesson 02 whose first kernel counts its blocks. The rest of `solve` uses that count.
std::string with_counted_blocks(const std::string& rest) {
  return R"(#include <cassert>
__device__ unsigned count;
__global__ void relu(const float* in, float* out, float alpha, int n) {
  const int i = blockIdx.x * 256 + threadIdx.x;
  if (i < n) out[i] = in[i] < 0 ? alpha * in[i] : in[i];
  if (threadIdx.x == 0) atomicAdd(&count, 1);
}
__global__ void clear() { count = 0; }
__global__ void store(unsigned* to) { *to = count; }
__global__ void store_last(unsigned* to, unsigned blocks) { to[count - blocks] = 0; }
extern "C" void solve(const float* in, float* out, float alpha, int n) {
  const unsigned blocks = (n + 255) / 256;
  clear<<<1, 1>>>();
  relu<<<blocks, 256>>>(in, out, alpha, n);
  unsigned* word;
)" + rest +
         "}";
}

TEST_CASE_FIXTURE(Student, "the results of skipped blocks draw no finding") {
  environment["WARPSCHOOL_LARGE_BUDGET"] = "1";
  for (const char* rest :
       {"cudaMalloc(&word, 4); store_last<<<1, 1>>>(word, blocks); cudaFree(word);",
        "unsigned all; cudaMemcpyFromSymbol(&all, count, 4); assert(all == blocks);",
        "cudaDeviceSynchronize(); cudaMallocHost(&word, 4); store<<<1, 1>>>(word); cudaDeviceSynchronize(); "
        "assert(*word == blocks); cudaFreeHost(word);"}) {
    INFO(std::string(rest));
    const Reply reply = submit(with_counted_blocks(rest));
    CHECK(reply.status == 0);
    CHECK(reply.json()["not_run"][0]["name"].get<std::string>() == Holding{"n = 10000000"});
  }
}

TEST_CASE_FIXTURE(Student, "an answer to LeetGPU's matrix product is told which names to swap") {
  const Reply reply = type(
      "warpschool check 14 --json --file \"$COURSE/lessons/14_matrix_multiply/mistakes/n_and_k_swapped.cu\"");
  CHECK(reply.finding()["message"].get<std::string>() == Holding{"as on LeetGPU"});
}

TEST_CASE_FIXTURE(Student, "sim runs blocks in the order that it is given") {
  write("order.cu", R"(#include <cstdio>
__global__ void greet() { printf("%d", blockIdx.x); }
int main() { greet<<<8, 1>>>(); return cudaDeviceSynchronize(); })");
  CHECK(type("warpschool sim order.cu").out == "01234567");
  CHECK(type("warpschool sim --order reversed order.cu").out == "76543210");
  const auto shuffled_by = [&](const std::string& seed) {
    return type("warpschool sim --order shuffled --seed " + seed + " order.cu").out;
  };
  const std::string first = shuffled_by("1");
  CHECK(shuffled_by("1") == first);
  CHECK(shuffled_by("2") != first);
  check_refused(type("warpschool sim --order random order.cu"),
                "ascending, reversed, shuffled or overlapped");
}

}  // namespace
}  // namespace warpschool::tests
