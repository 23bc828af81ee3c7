/// @file
/// Files as students save them, and the ways in which they fail to compile.
#include "cli/tests/student.hpp"

namespace warpschool::tests {
namespace {

TEST_CASE_FIXTURE(Student, "a file with every harmless oddity passes") {
  const Answer answer{
      .head = "void solve(const float* __restrict__ in, float* out, const float alpha, int n)",
      .first = "int unused = helper;"};
  write("my files, old/helper.cuh", "constexpr int helper = 1;\n");
  write("my files, old/my answer.cu",
        "\xEF\xBB\xBF// Привет, 世界,\u00A0caf\xE9\n#include \"solve.h\"\n#include \"helper.cuh\"\n"
        "#include \"gpu/device_buffer.hpp\"\n" +
            answer.text() + "int main() { return 3; }");
  const Reply reply = type("cd my*; sed -i 's/$/\\r/' *; warpschool check 02 --file 'my answer.cu' --json");
  INFO(reply.out, reply.err);
  CHECK(reply.status == 0);
  CHECK(reply.json()["passed"] == true);
  CHECK(reply.json()["backends"] == Json{"sim"});
  CHECK_FALSE(reply.json()["cases"].empty());
  CHECK(reply.json()["warnings"][0]["line"] == 10);
}

TEST_CASE_FIXTURE(Student, "a stub with Windows line endings is still not started") {
  check_finding(type("sed 's/$/\\r/' \"$COURSE/lessons/02_leaky_relu/exercise.cu\" >a.cu;"
                     "warpschool check 02 --file a.cu --json"),
                "not-started", "equals the stub");
}

TEST_CASE_FIXTURE(Student, "a file that is not source text is named for what it is") {
  using namespace std::string_literals;
  check_finding(submit(""), "compile-error", "answer.cu is empty");
  check_finding(submit(" \r\n"), "compile-error", "answer.cu is empty");
  check_finding(submit("\xFF\xFEi\0n\0t\0"s), "compile-error", "UTF-16");
  check_finding(submit("i\0n\0t\0"s), "compile-error", "UTF-16");
  check_finding(submit("\177ELF\2\1\1\0"s), "compile-error", "is not text");
}

TEST_CASE_FIXTURE(Student, "a pasted no-break space is named") {
  CHECK(check_finding(submit(Answer{.first = "int\u00A0x = 0;"}.text()), "compile-error", "no-break space") ==
        6);
}

TEST_CASE_FIXTURE(Student, "compile errors carry their lines") {
  CHECK(check_finding(submit(Answer{.store = "out[i] = nothing;"}.text()), "compile-error",
                      "\"nothing\" is undefined") == 3);
  CHECK(check_finding(submit("\n#include \"absent.h\"\n"), "compile-error", "absent.h") == 2);
}

TEST_CASE_FIXTURE(Student, "an error inside a library is blamed on the line that used it") {
  const Answer answer{.first = "struct S {} s; (void)std::max(s, s);"};
  CHECK(check_finding(submit("#include <algorithm>\n" + answer.text()), "compile-error", "no operator") == 7);
}

TEST_CASE_FIXTURE(Student, "an error that only the linker sees has its line too") {
  CHECK(check_finding(submit(Answer{.first = "n += threadIdx.x;"}.text()), "compile-error",
                      "only in a kernel") == 6);
}

TEST_CASE_FIXTURE(Student, "an error that only ptxas sees is a finding too") {
  const Answer answer{.store =
                          "__shared__ float big[20000]; big[i] = alpha; __syncthreads(); out[i] = big[n];"};
  check_finding(submit(answer.text()), "compile-error", "too much shared data");
}

TEST_CASE_FIXTURE(Student, "a name that C++20 or a header has taken is to be renamed") {
  const std::string lerp = "__device__ float lerp(float a, float b, float t) { return a + t * (b - a); }\n";
  const Reply reply = submit(lerp + Answer{.store = "if (i < n) out[i] = lerp(0.0f, in[i], alpha);"}.text());
  check_finding(reply, "compile-error", "The header cmath declares `lerp` too");
  check_finding(reply, "compile-error", "always built as C++20: here, rename yours");
  check_finding(submit(Answer{.first = "int requires = 1;"}.text()), "compile-error", "-std=c++17");

  const Reply in_any_standard = submit("struct float3 {};\n" + Answer{}.text());
  check_finding(in_any_standard, "compile-error", "vector_types.h declares `float3` too");
  CHECK(in_any_standard.out.find("C++17") == std::string::npos);
  CHECK(submit("int twice;\nfloat twice;\n" + Answer{}.text()).out.find("The header") == std::string::npos);
}

TEST_CASE_FIXTURE(Student, "a wrong solve is blamed on its line, and the right one is shown") {
  const std::string right = "void solve(const float* input, float* output, float alpha, int n)";
  for (const std::string head :
       {"extern \"C\" void solve(const float*, float*, int)", "void solve(float*, float*, float, int)",
        "int solve(const float*, float*, float, int)", "static void solve(const float*, float*, float, int)",
        "__global__ void solve(const float*, float*, float, int)"}) {
    INFO(head);
    CHECK(check_finding(submit("// solve() follows.\nvoid resolve() {}\n" + head + " {}\n"), "compile-error",
                        right) == 3);
  }
  CHECK(check_finding(submit("void Solve() {}\n"), "compile-error", "has no function `solve`") == 0);
}

TEST_CASE_FIXTURE(Student, "code for a newer GPU is unsupported, and not the student's fault") {
  const Reply reply = submit(Answer{.store = "out[i] = __reduce_add_sync(~0U, i);"}.text());
  CHECK(reply.status == 2);
  CHECK(reply.finding()["kind"] == "unsupported");
  CHECK(reply.finding()["line"] == 3);
  CHECK(reply.finding()["message"].get<std::string>() == Holding{"--card ampere"});
}

TEST_CASE_FIXTURE(Student, "a path that nvcc would hand to a shell is refused") {
  write("cost$5.cu", Answer{}.text());
  check_refused(type("warpschool check 02 --file 'cost$5.cu'"), "cannot work with the `$`");
}

TEST_CASE_FIXTURE(Student, "a file whose kernels differ under -G passes") {
  const std::string renamed = "#ifdef __CUDACC_DEBUG__\n#define leaky leaky_for_debugging\n#endif\n";
  CHECK(submit(renamed + Answer{}.text()).status == 0);
}

}  // namespace
}  // namespace warpschool::tests
