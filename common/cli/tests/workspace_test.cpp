/// @file
/// The student's files and progress: made when needed, remembered, and never lost.
#include "cli/tests/student.hpp"

namespace warpschool::tests {
namespace {

Json state_of_lesson_02(const Student& student) {
  return student.type("warpschool list --json").json()[2]["state"];
}

TEST_CASE_FIXTURE(Student, "with no command and no terminal, the first lesson is opened and checked once") {
  const Reply reply = type("warpschool");
  CHECK(reply.status == 0);
  CHECK(reply.out == Holding{"Lesson 00"});
  CHECK(reply.out == Holding{"not started"});
  CHECK(type("cmp exercises/00_device_memory.cu \"$COURSE/lessons/00_device_memory/exercise.cu\"").status ==
        0);
}

TEST_CASE_FIXTURE(Student, "`check all` reports on every lesson and opens none") {
  const Reply reply = type("warpschool check all --json");
  CHECK(reply.status == 1);
  CHECK(reply.json().size() == type("warpschool list --json").json().size());
  for (const Json& verdict : reply.json()) CHECK(verdict["findings"][0]["kind"] == "not-started");
  CHECK(fs::is_empty(home()));
}

TEST_CASE_FIXTURE(Student, "a pass is explained and remembered, until the file changes") {
  write(own_copy, Answer{}.text());
  CHECK(state_of_lesson_02(*this) == "in-progress");

  const Reply reply = type("warpschool check 02");
  CHECK(reply.status == 0);
  CHECK(reply.out == Holding{"your " + own_copy + " on the simulator"});
  CHECK(reply.out == Holding{"Why it works"});
  CHECK(reply.out == Holding{"Next: Lesson 03"});
  CHECK(state_of_lesson_02(*this) == "passed");

  write(own_copy, Answer{}.text() + "// An afterthought.\n");
  CHECK(state_of_lesson_02(*this) == "changed");
}

TEST_CASE_FIXTURE(Student, "the reference solution earns no progress") {
  const Reply reply = type("warpschool check 02 --solution");
  CHECK(reply.status == 0);
  CHECK(reply.out == Holding{"the reference solution"});
  CHECK(state_of_lesson_02(*this) == "not-started");
}

TEST_CASE_FIXTURE(Student, "hints come one at a time, and then all together") {
  CHECK(type("warpschool hint 02").out == Holding{"hint 1 of"});
  const Reply second = type("warpschool hint 02");
  CHECK(second.out == Holding{"hint 2 of"});
  CHECK(second.out != Holding{"hint 1 of"});
  const Reply last = type("for i in {1..9}; do warpschool hint 02 >/dev/null; done; warpschool hint 02");
  CHECK(last.out == Holding{"hint 1 of"});
  CHECK(last.out == Holding{"no more hints"});
}

TEST_CASE_FIXTURE(Student, "`solution` shows both files and changes neither") {
  write(own_copy, "// Mine.\n");
  const Reply reply = type("warpschool solution 02");
  CHECK(reply.out == Holding{"// Mine."});
  CHECK(reply.out == Holding{"__global__"});
  CHECK(read(own_copy) == "// Mine.\n");
}

TEST_CASE_FIXTURE(Student, "`reset` keeps every old file, even when many run at once") {
  write(own_copy, "first");
  CHECK(type("warpschool reset 02").out == Holding{"kept as exercises/old/02_leaky_relu.1.cu"});
  write(own_copy, "second");
  CHECK(type("for i in {1..8}; do warpschool reset 02 & done; wait").err.empty());
  CHECK(type("cat exercises/old/*").out == "firstsecond");
  CHECK(state_of_lesson_02(*this) == "not-started");
}

TEST_CASE_FIXTURE(Student, "commands that run at once lose none of each other's progress") {
  CHECK(type("for n in {0..5}; do warpschool hint $n & warpschool check $n & done; wait").err.empty());
  const Json lessons = type("warpschool list --json").json();
  for (int number = 0; number <= 5; ++number) CHECK(lessons[number]["hints_seen"] == 1);
}

TEST_CASE_FIXTURE(Student, "progress in format 1 is read, and what is unknown in it is kept") {
  write(own_copy, "a\r\n");
  write("exercises/progress.json",
        R"({"format": 1, "lessons": {"02_leaky_relu": {"passed": "089bdc07b544e7b2", "medal": "gold"}}})");
  CHECK(state_of_lesson_02(*this) == "passed");
  CHECK(type("warpschool hint 02").status == 0);
  CHECK(read("exercises/progress.json") == Holding{"gold"});
}

TEST_CASE_FIXTURE(Student, "damaged progress is set aside, and a later format is left alone") {
  write("exercises/progress.json", "<<<<<<< HEAD");
  const Reply listed = type("warpschool list");
  CHECK(listed.status == 0);
  CHECK(listed.err == Holding{"progress.json is damaged"});
  CHECK(type("warpschool hint 02").err == Holding{"was damaged"});
  CHECK(read("exercises/old/progress.1.json") == "<<<<<<< HEAD");

  write("exercises/progress.json", R"({"format": 2})");
  CHECK(type("warpschool list").err == Holding{"later release"});
  CHECK(type("warpschool hint 02").err == Holding{"later release"});
  CHECK(read("exercises/progress.json") == R"({"format": 2})");
}

TEST_CASE_FIXTURE(Student, "an edit to the course's stub is pointed out, but an update to it is not") {
  environment["WARPSCHOOL_LESSONS"] = home() / "lessons";
  const std::string commit = "git add lessons && git -c user.name=A -c user.email=a@b commit -qm Stubs";
  REQUIRE(type("cp -r \"$COURSE/lessons\" . && git init -q && " + commit).status == 0);
  check_finding(type("warpschool check 02 --json"), "not-started", "TODO");

  write("lessons/02_leaky_relu/exercise.cu", Answer{}.text());
  check_finding(type("warpschool check 02 --json"), "not-started",
                "You have edited lessons/02_leaky_relu/exercise.cu");

  REQUIRE(type(commit).status == 0);
  check_finding(type("warpschool check 02 --json"), "not-started", "TODO");
}

TEST_CASE_FIXTURE(Student,
                  "in a terminal, each save is checked, and keys give a hint, the next lesson and the end") {
  write("right.cu", Answer{}.text());
  const Reply reply = type(
      "{ await grep -q 'Save to check' screen; printf h; await grep -q 'hint 1 of' screen; cp right.cu " +
      own_copy +
      "; await grep -q 'next lesson:' screen; printf n; await grep -q 'Lesson 03' screen; printf q; } |"
      "script -qefc 'warpschool start 02' screen");
  CHECK(reply.status == 0);
  CHECK(reply.out == Holding{"Passed all"});
  CHECK(fs::exists(home() / "exercises/03_shuffle_broadcast.cu"));
}

}  // namespace
}  // namespace warpschool::tests
