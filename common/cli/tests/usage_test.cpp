/// @file
/// The command line's own grammar: help, names of lessons, and every kind of bad usage.
#include "cli/tests/student.hpp"

namespace warpschool::tests {
namespace {

TEST_CASE_FIXTURE(Student, "every command is listed and has help of its own") {
  const Reply overview = type("warpschool --help");
  CHECK(overview.status == 0);
  for (const std::string name : {"start", "check", "try", "list", "hint", "solution", "reset", "profile",
                                 "bench", "sim", "doctor", "docs", "test", "init", "grade", "gradescope"}) {
    CHECK(overview.out == Holding{" " + name + " "});
    const Reply help = type("warpschool " + name + " --help");
    CHECK(help.status == 0);
    CHECK(help.out == Holding{"./warpschool " + name});
  }
}

TEST_CASE_FIXTURE(Student, "a lesson answers to its number, its name and its paths") {
  for (const std::string word :
       {"2", "02", "leaky_relu", "02_leaky_relu", "lessons/02_leaky_relu/", "exercises/02_leaky_relu.cu"})
    CHECK(type("warpschool check --json " + word).json()["lesson"] == "02_leaky_relu");
}

TEST_CASE_FIXTURE(Student, "bad usage is named, and makes no file") {
  check_refused(type("warpschool chekc"), "There is no command `chekc`");
  check_refused(type("warpschool check 99"), "There is no lesson `99`. The lessons are: 00_device_memory");
  check_refused(type("warpschool hint relu"), "There is no lesson `relu`");
  check_refused(type("warpschool check mine.cu"), "add --file");
  check_refused(type("warpschool check 02 --fast"), "--fast");
  check_refused(type("warpschool check 02 --backend cpu"), "--backend takes sim or gpu");
  check_refused(type("warpschool check 02 --seed -1"), "--seed takes a whole number");
  check_refused(type("warpschool check 02 --file ''"), "the value is empty");
  check_refused(type("warpschool check 02 --file a.cu --solution"), "not both");
  check_refused(type("warpschool check all --file a.cu"), "cannot go with `all`");
  check_refused(type("warpschool check --file a.cu"), "which lesson");
  check_refused(type("warpschool check 02 --file absent.cu"), "absent.cu: No such file");
  check_refused(type("warpschool check 02 --file /"), "is a folder");
  check_refused(type("warpschool try alpha=1"), "Name the lesson first");
  check_refused(type("warpschool try 02"), "./warpschool try 02 'input=");
  check_refused(type("warpschool sim"), "Name the program's source files");
  check_refused(type("warpschool list -- more"), "takes nothing after");
  CHECK(fs::is_empty(home()));
}

TEST_CASE_FIXTURE(Student, "with --json, even an error is one document") {
  const Reply reply = type("warpschool check 99 --json");
  CHECK(reply.status == 2);
  CHECK(reply.json()["error"].get<std::string>() == Holding{"no lesson `99`"});
}

TEST_CASE_FIXTURE(Student, "colour is for terminals, and NO_COLOR turns it off") {
  environment["TERM"] = "xterm";
  environment["NO_COLOR"] = "";
  CHECK(type("warpschool list").out != Holding{"\033["});
  CHECK(type("script -qec 'warpschool list' /dev/null").out == Holding{"\033["});
  CHECK(type("NO_COLOR=1 script -qec 'warpschool list' /dev/null").out != Holding{"\033["});
}

TEST_CASE_FIXTURE(Student, "doctor finds a working set-up healthy") {
  const Reply reply = type("warpschool doctor --json");
  CHECK(reply.status == 0);
  CHECK(reply.json()["healthy"] == true);
  CHECK(reply.out == Holding{"a reference solution passes"});
}

}  // namespace
}  // namespace warpschool::tests
