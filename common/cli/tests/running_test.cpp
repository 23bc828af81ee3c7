/// @file
/// Answers that go wrong as they run, and checks that are cut short.
#include "cli/tests/student.hpp"

namespace warpschool::tests {
namespace {

std::string doing_first(const std::string& statement) {
  return "#include <unistd.h>\n#include <csignal>\n#include <cstdio>\n" + Answer{.first = statement}.text();
}

TEST_CASE_FIXTURE(Student, "a fault that the optimiser erases is found, once") {
  const Answer answer{.store = "const float x = in[i]; if (i < n) out[i] = x < 0 ? alpha * x : x;"};
  CHECK(check_finding(submit(answer.text()), "out-of-bounds", "") == 3);
}

TEST_CASE_FIXTURE(Student, "a cause in the optimised build comes before a symptom in the debug build") {
  const Answer answer{.store =
                          "\n#ifdef __CUDACC_DEBUG__\nif (i < n) out[i] = 7;\n#else\nout[i] = 7;\n#endif"};
  CHECK(check_finding(submit(answer.text()), "out-of-bounds", "") == 7);
}

TEST_CASE_FIXTURE(Student, "the command after `Again:` gives the same finding") {
  write("my answer.cu",
        Answer{.store = "if (i < n) out[i] = n < 30 && in[i] < 0 ? alpha * in[i] : in[i];"}.text());
  const std::string command = "warpschool check 02 --file 'my answer.cu' --seed 7";
  const Reply reply = type(command);
  CHECK(reply.status == 1);
  CHECK(reply.out == Holding{"Again: ./" + command + " Stuck"});
  CHECK(type(command).out == reply.out);
}

TEST_CASE_FIXTURE(Student, "leaving early is never a pass") {
  check_finding(submit(doing_first("exit(0);")), "crash", "exit");
  check_finding(submit(doing_first("_exit(0);")), "crash", "exited with status 0");
  check_finding(submit(doing_first("raise(SIGKILL);")), "crash", "signal 9");
}

TEST_CASE_FIXTURE(Student, "an answer that tells the journal that it has finished does not pass") {
  check_finding(submit(doing_first(R"(FILE* f = fopen(getenv("WARPSCHOOL_JOURNAL"), "a");
    fputs("{\"case_end\": true}\n{\"finished\": true}\n", f); fclose(f); _exit(0);)")),
                "crash", "before the tests had finished");
}

TEST_CASE_FIXTURE(Student, "to take more memory than is allowed is the code's fault, in the compiler too") {
  environment["WARPSCHOOL_MEMORY_LIMIT"] = "400";
  check_finding(submit(doing_first("for (;;) memset(new char[1 << 20], 1, 1 << 20);")), "crash",
                "the code needs more than 400 MB");
  check_finding(submit("#include \"/dev/zero\"\n"), "compile-error", "the compiler needs more than 400 MB");
}

TEST_CASE_FIXTURE(Student,
                  "a compile error that quotes a complaint of the machine's is still a compile error") {
  check_finding(submit(doing_first(R"(puts("out of memory: No space left on device") return;)")),
                "compile-error", "expected a");
}

TEST_CASE_FIXTURE(Student, "a kernel that runs out of time is named with its line") {
  environment["WARPSCHOOL_TIME_LIMIT"] = "2";
  // Only the largest cases have a budget that lasts longer.
  const Answer answer{.store =
                          "if (i < n) do out[i] = in[i] < 0 ? alpha * in[i] : in[i]; "
                          "while (n > 500000 && *(volatile float*)(out + i) != 12345);"};
  CHECK(check_finding(submit(answer.text()), "timeout", "`leaky`") == 3);
}

TEST_CASE_FIXTURE(Student, "a host that waits for ever runs out of time") {
  environment["WARPSCHOOL_TIME_LIMIT"] = "1";
  check_finding(submit(doing_first("for (;;) pause();")), "timeout", "no result after 1 s");
}

TEST_CASE_FIXTURE(Student, "a flood of output is cut short, and stays out of the JSON's way") {
  const Reply reply = submit(doing_first("for (int k = 0; k < 100000; ++k) puts(\"}\\xff chatter\");"));
  CHECK(reply.status == 0);
  CHECK(reply.out.size() < 20000);
  CHECK(reply.json()["output"].get<std::string>() == Holding{"chatter [The rest is cut.]"});
}

TEST_CASE_FIXTURE(Student, "Ctrl-C leaves no process, no scratch file and no damage") {
  const std::string text =
      doing_first(R"(FILE* f = fopen("pid", "w"); fprintf(f, "%d", getpid()); fclose(f); pause();)");
  write("exercises/02_leaky_relu.cu", text);
  // Without job control, bash would start the command with SIGINT ignored.
  const Reply reply = type("set -m; warpschool check 02 & await test -s pid; kill -INT $!; wait $!");
  CHECK(reply.status == 130);
  CHECK(type("kill -0 $(cat pid)").status != 0);
  CHECK(fs::is_empty(environment["TMPDIR"]));
  CHECK(read("exercises/02_leaky_relu.cu") == text);
}

TEST_CASE_FIXTURE(Student, "`try` takes arrays with or without brackets, commas or spaces") {
  for (const std::string input : {"'input=[-2,-1,0,1]'", "input=-2,-1,0,1", "input=-2 -1 0 1"}) {
    const Reply reply = type("warpschool try 02 --solution " + input + " alpha=0.5 --json");
    CHECK(reply.status == 0);
    CHECK(reply.json()["outputs"]["output"] == Json{-1, -0.5, 0, 1});
    CHECK(reply.json()["expected"] == reply.json()["outputs"]);
  }
}

TEST_CASE_FIXTURE(Student, "`try` shows a wrong result beside the right one") {
  write("a.cu", Answer{.store = "if (i < n) out[i] = in[i] / 0.0f;"}.text());
  const Reply reply = type("warpschool try 02 --file a.cu input=-2,3 alpha=0.5");
  CHECK(reply.status == 1);
  CHECK(reply.out == Holding{"result -inf inf expected -1 3"});
}

TEST_CASE_FIXTURE(Student, "`try` names a malformed value, and gives an example") {
  const Reply reply = type("warpschool try 02 --solution input=1,two alpha=0.5");
  check_refused(reply, "`two`");
  CHECK(reply.err == Holding{"./warpschool try 02 'input="});
}

}  // namespace
}  // namespace warpschool::tests
