/// @file
/// A lesson's runner is built when a command first needs it.
#include "cli/tests/student.hpp"
#include "support/config.hpp"

namespace warpschool::tests {
namespace {

/// A student in whose build folder the linker was interrupted while it wrote lesson 02's runner.
struct FirstVisit : Student {
  const fs::path runner = fs::path(config::build_dir) / "runners/02_leaky_relu_sim";

  FirstVisit() {
    fs::remove(runner.string() + ".ready");
    replace_file(runner, "half a program");
    write("class/ada/02_leaky_relu.cu", Answer{}.text());
  }
};

TEST_CASE_FIXTURE(FirstVisit, "a runner that cannot be built is an error, and no verdict") {
  environment["CMAKE_BUILD_PARALLEL_LEVEL"] = "none";  // CMake refuses to build with that.
  const Reply checked = submit(Answer{}.text());
  check_refused(checked, "could not build");
  CHECK_FALSE(checked.json().contains("findings"));
  check_refused(type("warpschool grade class --no-sandbox"), "could not build");
  check_refused(type("warpschool init course --lessons 2"), "could not build");
  CHECK(type("find . -name '*.json' -o -name '*_sim'").out.empty());

  environment.erase("CMAKE_BUILD_PARALLEL_LEVEL");
  CHECK(submit(Answer{}.text()).status == 0);
}

TEST_CASE_FIXTURE(FirstVisit, "commands that need the runner together all get it whole") {
  // Given no values, `try` asks the runner for an example of some.
  const std::string ask = "warpschool try 02 2>&1 | grep -c alpha=";
  CHECK(type("for i in 1 2 3 4; do " + ask + " & done; wait").out == "1\n1\n1\n1\n");

  environment["CMAKE_BUILD_PARALLEL_LEVEL"] = "none";  // Once it is there, CMake is not asked again.
  CHECK(type(ask).out == "1\n");
}

}  // namespace
}  // namespace warpschool::tests
