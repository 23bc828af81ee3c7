/// @file
/// `sim`: whole programs, their streams, flags and exit statuses.
#include "cli/tests/student.hpp"

namespace warpschool::tests {
namespace {

const std::string overrun = R"(
__global__ void fill(int* out) { out[threadIdx.x] = 1; }
int main() {
  int* out;
  cudaMalloc(&out, SLOTS * sizeof(int));
  fill<<<1, 32>>>(out);
  cudaDeviceSynchronize();
})";

TEST_CASE_FIXTURE(Student, "a program keeps its arguments, streams and exit status") {
  write("echo.cu", R"(#include <cstdio>
__global__ void greet(int c) { printf("kernel %c\n", c); }
int main(int argc, char** argv) {
  greet<<<1, 1>>>(getchar());
  cudaDeviceSynchronize();
  fprintf(stderr, "%d %s\n", argc, argv[1]);
  return 42;
})");
  const Reply reply = type("echo x | warpschool sim echo.cu -- --debug b.cu");
  CHECK(reply.status == 42);
  CHECK(reply.out == "kernel x\n");
  CHECK(reply.err == Holding{"3 --debug"});
}

TEST_CASE_FIXTURE(Student, "several files are linked, and a book's flags are taken") {
  write("my include/twice.cuh", "__device__ int twice(int x);\n");
  write("twice.cu", "__device__ int twice(int x) { return 2 * x; }\n");
  write("main.cu", R"(#include <cstdio>
#include "twice.cuh"
__global__ void show() { printf("%d\n", twice(N)); }
int main() { show<<<1, 1>>>(); return cudaDeviceSynchronize(); })");
  const Reply reply =
      type("warpschool sim -arch sm_35 -o app main.cu -I 'my include' -DN=21 twice.cu -lcudart -lm");
  INFO(reply.err);
  CHECK(reply.status == 0);
  CHECK(reply.out == "42\n");
  CHECK_FALSE(fs::exists(home() / "app"));
}

TEST_CASE_FIXTURE(Student, "the report holds each launch, and findings go to standard error as well") {
  write("fill.cu", overrun);
  CHECK(type("warpschool sim --report r.json fill.cu -DSLOTS=32").status == 0);
  const Json clean = Json::parse(read("r.json"));
  CHECK(clean["findings"].empty());
  REQUIRE(clean["launches"].size() == 1);
  CHECK(clean["launches"][0]["kernel"] == "fill");
  CHECK(clean["launches"][0]["counters"].is_object());

  const Reply reply = type("warpschool sim --debug --report r.json fill.cu -DSLOTS=31");
  CHECK(reply.status == 1);
  CHECK(reply.out.empty());
  CHECK(reply.err == Holding{"2 | __global__ void fill"});
  CHECK(Json::parse(read("r.json"))["findings"][0]["kind"] == "out-of-bounds");
}

TEST_CASE_FIXTURE(Student, "a program that is C++17 and not C++20 is told which flag it needs") {
  write("mix.cu",
        "inline __host__ __device__ float lerp(float a, float b, float t) { return a + t * (b - a); }\n"
        "int main() {}");
  const Reply reply = type("warpschool sim mix.cu");
  CHECK(reply.status == 1);
  CHECK(reply.err == Holding{"declares `lerp` too"});
  CHECK(reply.err == Holding{"unless you add -std=c++17"});
  CHECK(type("warpschool sim mix.cu -std=c++17").status == 0);
}

TEST_CASE_FIXTURE(Student, "a library call in a template is unsupported, at its line") {
  write("plan.cu", R"(extern "C" int cufftDestroy(int plan);
template <class T> struct Plan {
  int close() { return cufftDestroy(sizeof(T)); }
};
int main() { return Plan<float>().close(); })");
  CHECK(type("warpschool sim --report r.json plan.cu").status == 2);
  const Json finding = Json::parse(read("r.json"))["findings"][0];
  CHECK(finding["kind"] == "unsupported");
  CHECK(finding["line"] == 3);
}

TEST_CASE_FIXTURE(Student, "--budget decides when a kernel counts as hung") {
  write("count.cu",
        "__global__ void count() { for (volatile int i = 0; i < 1000000; i = i + 1) {} }\n"
        "int main() { count<<<1, 1>>>(); return cudaDeviceSynchronize(); }");
  CHECK(type("warpschool sim --budget 1000 --report r.json count.cu").status == 1);
  CHECK(Json::parse(read("r.json"))["findings"][0]["kind"] == "timeout");
}

TEST_CASE_FIXTURE(Student,
                  "a loop that cannot end is named whatever the budget, and a long one is left alone") {
  write("loops.cu", R"(#include <cstdlib>
__global__ void loop(int kind, int end, volatile int* x) {
  if (kind == 0) for (unsigned i = 0;; ++i) *x = i;
  if (kind == 1) for (int stride = 128; stride >= end; stride /= 2) __syncthreads();
  if (kind == 2) for (int stride = 128; stride >= end; stride /= 2) *x = stride;
  if (kind == 3) while (*x == end) {}
  if (kind == 4) while (atomicAdd((int*)x, 1) < 2000000) {}
  if (kind == 5) for (const long long start = clock64(); clock64() - start < 400000000;) {}
}
int main(int, char** argv) {
  int* x;
  cudaMalloc(&x, sizeof(int));
  cudaMemset(x, 0, sizeof(int));
  loop<<<1, 1>>>(atoi(argv[1]), 0, x);
  return cudaDeviceSynchronize();
})");
  for (int kind = 0; kind < 6; ++kind) {
    const Reply reply =
        type("warpschool sim --budget 1000000000000 --report r.json loops.cu -- " + std::to_string(kind));
    INFO(kind, reply.err);
    const Json findings = Json::parse(read("r.json"))["findings"];
    const bool is_endless = kind < 4;
    CHECK(reply.status == (is_endless ? 1 : 0));
    REQUIRE(findings.size() == (is_endless ? 1 : 0));
    if (!is_endless) continue;
    CHECK(findings[0]["kind"] == "timeout");
    CHECK(findings[0]["line"] == 3 + kind);
  }
}

const std::string endless_race = R"(
__global__ void spin(int* out) {
  *out = threadIdx.x;
  for (volatile unsigned i = 0; i != 1; i = i + 2) {}
}
int main() {
  int* out;
  cudaMalloc(&out, sizeof(int));
  spin<<<1, THREADS>>>(out);
  return cudaDeviceSynchronize();
})";

TEST_CASE_FIXTURE(Student,
                  "a run that goes on shows its finding and its line, and Ctrl-C writes the report") {
  write("spin.cu", endless_race);
  // Without job control, bash would start the command with SIGINT ignored.
  const Reply reply = type(
      "set -m; warpschool sim --debug --budget 1000000000000 --report r.json spin.cu -DTHREADS=2 &\n"
      "await grep -q 'data race' ../err; await grep -q 'spin.cu:4' ../err; kill -INT -$!; wait $!");
  CHECK(reply.status == 130);
  CHECK(reply.err == Holding{"`spin` (launch 1) has finished 0 of 1 block"});
  CHECK(reply.err.find("data race") == reply.err.rfind("data race"));
  const Json findings = Json::parse(read("r.json"))["findings"];
  REQUIRE(findings.size() == 1);
  CHECK(findings[0]["line"] == 3);
  CHECK(fs::is_empty(environment["TMPDIR"]));
}

TEST_CASE_FIXTURE(Student,
                  "a limit on processor time during a kernel is the machine's, and gives no report") {
  // The program lowers the limit itself, since the compiler needs more.
  write("spin.cu",
        "#include <sys/resource.h>\nconst rlimit second{1, RLIM_INFINITY};\n"
        "const int lowered = setrlimit(RLIMIT_CPU, &second);" +
            endless_race);
  check_refused(type("warpschool sim --debug --report r.json spin.cu -DTHREADS=1"),
                "limit on processor time");
  CHECK_FALSE(fs::exists(home() / "r.json"));
}

TEST_CASE_FIXTURE(Student, "what is out of reach is refused by name") {
  write("blas.cu",
        "extern \"C\" int cublasCreate_v2(void**);\nint main() { return cublasCreate_v2(nullptr); }");
  check_refused(type("warpschool sim blas.cu"), "does not support cuBLAS");
  check_refused(type("warpschool sim blas.cu -arch=sm_120"), "does not support compute_120");
  check_refused(type("warpschool sim blas.cu -gencode arch=compute_100a,code=sm_100a"), "compute_100a");
}

TEST_CASE_FIXTURE(Student, "a kernel launches another only with -rdc=true") {
  write("nested.cu",
        "__global__ void k(int n) { if (n) k<<<1, 1>>>(n - 1); }\nint main() { k<<<1, 1>>>(1); }");
  const Reply without = type("warpschool sim nested.cu");
  CHECK(without.status == 1);
  CHECK(without.err == Holding{"only with -rdc=true"});
}

TEST_CASE_FIXTURE(Student, "slips on sim's command line cost nothing") {
  write("a.cu", overrun);
  write("b.cu", "void solve() {}");
  check_refused(type("warpschool sim --report a.cu b.cu"), "would write over a.cu");
  CHECK(read("a.cu") == overrun);
  check_refused(type("warpschool sim --report absent/r.json a.cu"), "Cannot write the report");
  check_refused(type("warpschool sim absent.cu"), "absent.cu: No such file");
  check_refused(type("warpschool sim -c a.cu"), "leave out -c");
  check_refused(type("warpschool sim --no-such-flag a.cu"), "--no-such-flag");

  const Reply reply = type("warpschool sim b.cu");
  CHECK(reply.status == 1);
  CHECK(reply.err == Holding{"needs a main()"});
}

}  // namespace
}  // namespace warpschool::tests
