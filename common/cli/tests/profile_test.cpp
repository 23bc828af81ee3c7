/// @file
/// `profile`, and the efficiency marks that `check` and `list` show.
#include "cli/tests/student.hpp"
#include "course/progress.hpp"

namespace warpschool::tests {
namespace {

Json counters_on_line(const Json& profile, int number) {
  for (const Json& line : profile["lines"]) {
    if (line["line"] == number) return line["counters"];
  }
  FAIL("line ", number, " has no counters");
  return {};
}

TEST_CASE_FIXTURE(Student, "a profile has counts by line, the solutions' totals, and the change to make") {
  write(own_copy, uncoalesced.text());
  const Reply reply = type("warpschool profile 02 --json");
  CHECK(reply.status == 0);
  const Json profile = reply.json();

  constexpr int n = 1 << 18;
  const Json counters = counters_on_line(profile, 3);
  CHECK(counters["global_load_requests"] == n / 32);
  CHECK(counters["global_load_sectors"] == n);
  CHECK(counters["global_load_bytes"] == 4 * n);
  CHECK(counters["global_store_sectors"] == n);
  CHECK(profile["counters"]["global_store_sectors"] == n);

  REQUIRE(profile["solutions"].size() == 2);
  CHECK(profile["solutions"][0]["name"] == "reference");
  CHECK(profile["solutions"][0]["counters"]["global_load_sectors"] == n / 8);
  CHECK(profile["solutions"][1]["counters"]["global_load_requests"] == n / 128);
  CHECK(profile["advice"]["mark"] == "coalesced");
  CHECK(profile["advice"]["message"].get<std::string>() == Holding{"12% of the bytes moved are used"});
  CHECK(profile["advice"]["message"].get<std::string>() == Holding{"line 3"});
}

TEST_CASE_FIXTURE(Student, "the listing shows the source with its counts, and no control characters") {
  write("my answer.cu", uncoalesced.text() + "// \x1b[2J\n");
  const Reply reply = type("warpschool profile 02 --file 'my answer.cu'");
  CHECK(reply.status == 0);
  CHECK(reply.out ==
        Holding{uncoalesced.store + " | ! global loads: 8,192 requests, 262,144 sectors, 12% of"});
  CHECK(reply.out == Holding{"global load sectors 262,144 32,768 32,768"});
  CHECK(reply.out == Holding{"Theoretical Occupancy 100%: 8 blocks of 8 warps on each SM"});
  CHECK(reply.out == Holding{"FLOP/byte: memory-bound"});
  CHECK(reply.out == Holding{"// ?[2J"});
}

TEST_CASE_FIXTURE(Student, "a missed mark never fails an answer, and list remembers the marks") {
  write(own_copy, uncoalesced.text());
  CHECK(type("warpschool check 02").status == 0);
  CHECK(type("warpschool list --json").json()[2]["marks"]["coalesced"] == false);

  write(own_copy, uncoalesced.text() + "// An afterthought.\n");
  CHECK(type("warpschool list --json").json()[2]["marks"].empty());
}

TEST_CASE_FIXTURE(Student, "an answer that fails only while it is counted passes, with no marks") {
  write("answer.cu", Answer{.first = "if (n == 1 << 18) return;"}.text());
  const Reply checked = type("warpschool check 02 --file answer.cu");
  CHECK(checked.status == 0);
  CHECK(checked.out == Holding{"No marks: the run that counts them ended in `unwritten-output`"});
  check_finding(type("warpschool profile 02 --file answer.cu --json"), "unwritten-output", "output");
}

TEST_CASE_FIXTURE(Student, "progress that has no marks opens whole") {
  write(own_copy, "// An answer.\n");
  const Json entry{{"stub", ""}, {"passed", fingerprint(read(own_copy))}, {"hints_seen", 2}};
  write("exercises/progress.json", Json{{"format", 1}, {"lessons", {{"02_leaky_relu", entry}}}}.dump());
  const Json listed = type("warpschool list --json").json()[2];
  CHECK(listed["state"] == "passed");
  CHECK(listed["hints_seen"] == 2);
  CHECK(listed["marks"] == Json::object());
}

TEST_CASE_FIXTURE(Student, "a stub is not counted") {
  const Reply reply = type("warpschool profile 02 --json");
  check_finding(reply, "not-started", "stub");
  CHECK_FALSE(reply.json().contains("counters"));
  check_refused(type("warpschool profile --file answer.cu"), "Say which lesson");
}

}  // namespace
}  // namespace warpschool::tests
