/// @file
/// The cache of nvcc's products: it is used, it is never stale, and nothing depends on it.
#include "cli/tests/student.hpp"

namespace warpschool::tests {
namespace {

/// An entry that is written anew gets another inode, so this list stays the same only if nothing was
/// compiled.
const std::string list_entries = R"(ls -Ai "$XDG_CACHE_HOME/warpschool/nvcc")";

TEST_CASE_FIXTURE(Student, "an answer is compiled once, keeps its warning, and fails when its header does") {
  write("slope.cuh", "#define SLOPE alpha\n");
  const Answer answer{.first = "int unused;",
                      .store = "if (i < n) out[i] = in[i] < 0 ? SLOPE * in[i] : in[i];"};
  const std::string text = "#include \"slope.cuh\"\n" + answer.text();
  const Json first = submit(text).json();
  REQUIRE(first["passed"] == true);
  REQUIRE(first["warnings"].size() == 1);
  const std::string entries = type(list_entries).out;
  REQUIRE(!entries.empty());
  CHECK(submit(text).json() == first);
  CHECK(type(list_entries).out == entries);

  write("slope.cuh", "#define SLOPE 0.000\n");
  CHECK(submit(text).finding()["kind"] == "wrong-answer");
}

TEST_CASE_FIXTURE(Student, "a program is built anew after any change to what it is made of") {
  write("main.cu",
        "#ifndef __CUDA_ARCH__\n#include \"status.h\"\n#endif\n"
        "#if __has_include(\"override.h\")\n#define MORE 10\n#elif !defined(MORE)\n#define MORE 0\n#endif\n"
        "extern const int status;\nint main() { return status + MORE; }\n");
  const auto define = [&](const char* file, int value) {
    write(file, "extern const int status = " + std::to_string(value) + ";\n");
  };
  const std::string sim = "warpschool sim main.cu -I far";
  define("far/status.h", 3);
  CHECK(type(sim + " & " + sim + "; wait $!").status == 3);
  const std::string entries = type(list_entries).out;
  CHECK(type(sim).status == 3);
  CHECK(type(list_entries).out == entries);

  // A header that only the host's side reads changes, and keeps its size and its date.
  CHECK(
      type("cp -p far/status.h old; sed -i s/3/4/ far/status.h; touch -r old far/status.h; " + sim).status ==
      4);
  define("status.h", 5);  // It shadows the other.
  CHECK(type(sim).status == 5);
  CHECK(type(sim + " -DMORE=20").status == 25);
  CHECK(type("NVCC_APPEND_FLAGS=-DMORE=30 " + sim).status == 35);
  write("override.h", "");  // Nothing includes it.
  CHECK(type(sim).status == 15);
  write("status.h", read("status.h") + "#warning mind this\n");
  CHECK(type(sim).err == Holding{"mind this"});

  // An entry that has been cut short, as by a power cut, is not used.
  define("status.h", 5);
  CHECK(type(R"(truncate -s -5000 "$XDG_CACHE_HOME"/warpschool/nvcc/*; )" + sim).status == 15);

  write("status.h", "");
  for (const int value : {6, 7}) {
    define("status.cpp", value);
    CHECK(type("g++ -c status.cpp && " + sim + " status.o").status == 10 + value);
  }
}

TEST_CASE_FIXTURE(Student, "the cache has a bound, and a command does without one that cannot be written") {
  write("main.cu", "int main() { return 3; }\n");
  write("../cache/warpschool/nvcc/old", "");
  CHECK(type("truncate -s 64M ../cache/warpschool/nvcc/old; warpschool sim main.cu").status == 3);
  CHECK(type(list_entries + " | grep -vc old; " + list_entries + " | grep -c old").out == "1\n0\n");
  const Reply reply = type("XDG_CACHE_HOME=/proc warpschool sim main.cu");
  CHECK(reply.status == 3);
  CHECK(reply.err == "");
}

TEST_CASE_FIXTURE(Student, "no student's file reaches the cache through `grade`, even with no sandbox") {
  write("class/ann/02_leaky_relu.cu", Answer{}.text());
  const Json grades = type("HOME=$PWD warpschool grade class --no-sandbox --json").json();
  CHECK(grades["students"][0]["lessons"][0]["status"] == "passed");
  CHECK(type("find .. -name nvcc").out == "");
}

}  // namespace
}  // namespace warpschool::tests
