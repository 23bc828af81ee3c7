/// @file
/// `bench` without a GPU: its refusals, the recorded figures, and the page that is made from them.
#include "cli/tests/student.hpp"

namespace warpschool::tests {
namespace {

const std::string recorded = " --from \"$COURSE/docs/benchmarks/h100.json\"";

TEST_CASE_FIXTURE(Student, "with no GPU, bench says what can be done instead") {
  check_refused(type("warpschool bench 02"), "./warpschool profile 02");
  check_refused(type("warpschool bench 02"), "shows the times on an H100");
}

TEST_CASE_FIXTURE(Student, "with no GPU, bench offers no recorded times that the lesson lacks") {
  CHECK(type("warpschool init work --lessons 2").status == 0);
  write("work/docs/benchmarks/h100.json", R"({"results": [{"lesson": "01_vector_add"}]})");
  check_refused(type("work/warpschool bench 02"), "does without one.");
}

TEST_CASE_FIXTURE(Student, "a workspace without solutions does not claim that a lesson has no benchmark") {
  CHECK(type("warpschool init work --lessons 2 --no-solutions").status == 0);
  check_refused(type("work/warpschool bench 02"), "made without the solutions");
  check_refused(type("work/warpschool bench all"), "made without the solutions");
}

TEST_CASE_FIXTURE(Student, "bad usage is named") {
  check_refused(type("warpschool bench"), "Say which lesson");
  check_refused(type("warpschool bench 00"), "has no benchmark");
  check_refused(type("warpschool bench 02 --shapes big"), "--shapes takes");
  check_refused(type("warpschool bench all --file a.cu"), "cannot go with `all`");
  check_refused(type("warpschool bench 02 --torch" + recorded), "--from measures nothing");
  write("other.json", "[1, 2]");
  check_refused(type("warpschool bench 02 --from other.json"), "is not the output of `bench --json`");
}

TEST_CASE_FIXTURE(Student, "a page without the marker is left alone") {
  write("notes.md", "Mine.\n");
  check_refused(type("warpschool bench 02 --page notes.md" + recorded), "lacks the line");
  CHECK(read("notes.md") == "Mine.\n");
}

TEST_CASE_FIXTURE(Student, "the manual's tables and charts are those of the data file") {
  const Reply reply =
      type("cp \"$COURSE/docs/benchmarks.md\" . && warpschool bench all --page benchmarks.md" + recorded +
           " >/dev/null && diff benchmarks.md \"$COURSE/docs/benchmarks.md\""
           " && diff -r -x h100.json benchmarks \"$COURSE/docs/benchmarks\"");
  INFO(reply.out, reply.err, "docs/benchmarking.md gives the command that brings them up to date");
  CHECK(reply.status == 0);
}

}  // namespace
}  // namespace warpschool::tests
