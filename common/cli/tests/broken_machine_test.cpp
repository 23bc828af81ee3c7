/// @file
/// A machine that fails at one point after another. There must be no verdict, and nothing may be stored.
#include "cli/tests/student.hpp"
#include "support/places.hpp"

namespace warpschool::tests {
namespace {

/// A failure, as a line of bash that takes the place of the compiler or the runner. broken_machine/tool.sh
/// has the functions that it may call.
struct Failure {
  std::string when;     ///< A pattern for the tool's arguments.
  std::string action;   ///< What to do instead of running it.
  std::string message;  ///< What the user must be told.
};

/// A workspace whose compiler and runner fail on demand, with a right answer as the student's copy and in
/// class/.
class BrokenMachine : public Student {
 public:
  BrokenMachine() {
    // With PAUSED set, the answer waits in the middle of the cases, so that it can be killed just there.
    const Answer answer{.first =
                            R"(if (n == 33 && getenv("PAUSED")) creat(getenv("PAUSED"), 0600), pause();)"};
    write("class/ann/02_leaky_relu.cu", "#include <fcntl.h>\n#include <unistd.h>\n" + answer.text());
    write("grading.json", R"({"seed": 1, "lessons": {"02": {"cases": 10, "marks": 0}}})");
    const Reply reply = type("\"$COURSE/common/cli/tests/broken_machine/set_up\" '" + nvcc_program() + "'");
    REQUIRE_MESSAGE(reply.status == 0, reply.err);
    environment["CUDACXX"] = home() / "tools/nvcc";
    environment["XDG_CACHE_HOME"] = "/dev/null";  // With no cache, each command needs the compiler.
  }

  /// Runs a command of the workspace's, and checks that the failure came about.
  [[nodiscard]] Reply run_with(const Failure& failure, const std::string& command) const {
    write("tools/when", failure.when);
    write("tools/action", failure.action);
    fs::remove(home() / "tools/has_failed");
    Reply reply = type("cd work; unset WARPSCHOOL_WORKSPACE; ./warpschool " + command);
    CHECK(fs::exists(home() / "tools/has_failed") == !failure.when.empty());
    return reply;
  }

  /// Checks that a command with `--json` ends in the failure's message and status 2, and changes no file.
  void check_no_verdict(const Failure& failure, const std::string& command) const {
    INFO(command, ", where ", failure.when, " does: ", failure.action);
    const std::string before = stored();
    const Reply reply = run_with(failure, command + " --json");
    check_refused(reply, failure.message);
    CHECK(reply.json().size() == 1);
    CHECK(reply.json().contains("error"));
    CHECK(stored() == before);
    CHECK(fs::is_empty(environment.at("TMPDIR")));
  }

  /// All that `check` and `grade` have stored.
  [[nodiscard]] std::string stored() const {
    return type("find work/exercises work/grades -type f -exec cksum {} + | sort").out;
  }
};

const std::string grade = "grade ../class --config ../grading.json --no-sandbox";

const std::string killed = "was killed by signal 9";
const std::string no_disk = "could not write a file";
const std::string no_memory = "too little memory";
const std::string cut = "was cut short";

TEST_CASE_FIXTURE(BrokenMachine, "check gives no verdict, and neither grants a pass nor withdraws one") {
  const std::vector<Failure> failures{
      {"* -G *", "kill -KILL $$", "the compiler " + killed},
      {"* -G *", "with_killed_part", "a part of the compiler was killed"},
      {"* -G *", "ulimit -d 30000; real", no_memory},
      {"* -G *", "ulimit -f 100; real", no_disk},
      {"* -fatbin *", "kill -TERM $$", "the compiler was killed by signal 15"},
      {"* -fatbin *", "ulimit -v 60000; real", no_memory},
      {"test * small", "kill -KILL $$", killed},
      {"test * small", "killed_in_a_case", killed},
      {"test * small", "ulimit -v 4000; real", "before it had loaded the code"},
      {"test * small", "with_room_for 0", no_disk},
      {"test * small", "with_room_for 300", no_disk},
      {"test * small", "then_cut_by head -c -5", cut},
      {"test * small", "then_cut_by head -n 2", cut},
      {"test * small", "then_cut_by sed 4,5d", cut},
      {"test * medium", "killed_in_a_case", killed},
      {"test * medium", "ulimit -d 12000; real", no_memory},
      {"test * medium", "ulimit -d 30000; real", no_memory},
      {"test * medium", "then_cut_by true", cut},
      {"profile *", "kill -KILL $$", killed},
      {"profile *", "with_room_for 300", no_disk},
      {"profile *", "then_cut_by sed '$d'", cut},
  };
  const size_t half = failures.size() / 2;
  for (size_t i = 0; i < failures.size(); ++i) {
    if (i == half) REQUIRE(run_with({}, "check 02").status == 0);
    check_no_verdict(failures[i], "check 02");
  }
  CHECK(run_with({}, "list --json").json()[0]["state"] == "passed");

  check_no_verdict({"try *", "kill -KILL $$", killed}, "try 02 input=1 alpha=2");
  check_no_verdict({"profile *", "with_room_for 300", no_disk}, "profile 02");
  check_no_verdict({"picture *", "with_room_for 2000", no_disk}, "profile 02 --html");
  check_refused(run_with({}, "list >/dev/full"), "Cannot write to standard output: No space left");
}

TEST_CASE_FIXTURE(BrokenMachine, "grade stores nothing, and the next run gives the right grade") {
  // These last, and so already show on the stub.
  for (const Failure& failure : std::vector<Failure>{
           {"* -G *", "ulimit -d 30000; real", no_memory},
           {"* -lineinfo *", "kill -KILL $$", killed},
           {"record * small *", "with_room_for 0", no_disk},
           {"record * small *", "then_cut_by head -n 3", cut},
           {"record * medium *", "ulimit -d 12000; real", no_memory},
           {"compare *", "with_room_for 0", no_disk},
           {"compare *", "then_cut_by head -n 5", cut},
       }) {
    check_no_verdict(failure, grade);
  }
  // These strike once, while the answer is examined.
  for (const Failure& failure : std::vector<Failure>{
           {"record * small *", "once killed_in_a_case", killed},
           {"record * small *", "once kill -KILL $PPID", "the process that was examining it was killed"},
           {"record * medium *", "once with_room_for 100000", no_disk},
           {"profile *", "once kill -KILL $$", killed},
       }) {
    check_no_verdict(failure, grade);
  }
  CHECK(run_with({}, grade + " --json").json()["students"][0]["total"] == 10);

  // A full disk once left a pass without cases behind.
  const fs::path file = *fs::directory_iterator(home() / "work/grades/.results");
  Json result = Json::parse(read(file));
  result["cases"].clear();
  write(file, result.dump());
  CHECK(run_with({}, grade + " --json").json()["students"][0]["total"] == 10);
}

TEST_CASE_FIXTURE(BrokenMachine,
                  "an answer that imitates a failure goes to review, and the others are graded") {
  write("class/bob/02_leaky_relu.cu",
        "#include <unistd.h>\n" + Answer{.first = R"(truncate(getenv("WARPSCHOOL_JOURNAL"), 3);)"}.text());
  const Reply reply = run_with({}, grade + " --json");
  check_refused(reply, "bob, lesson 02: the journal");
  const Json students = reply.json()["students"];
  CHECK(students[0]["total"] == 10);
  CHECK(students[1]["total"].is_null());
  CHECK(students[1]["lessons"][0]["status"] == "interrupted");
  CHECK(Json::parse(read("work/grades/grades.json")) == reply.json());
  CHECK(std::distance(fs::directory_iterator(home() / "work/grades/.results"), {}) == 1);
}

}  // namespace
}  // namespace warpschool::tests
