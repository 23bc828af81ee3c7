/// @file
/// The files of the release 3daff04 still open. Its own program wrote those in written_by_3daff04/, so they
/// must never be edited or made anew.
#include "cli/tests/student.hpp"

namespace warpschool::tests {
namespace {

const std::string copy_files = R"(cp -r "$COURSE"/common/cli/tests/written_by_3daff04/. .; )";

TEST_CASE_FIXTURE(Student, "its progress keeps each pass, mark and hint, and knows its own stubs") {
  const Json lessons = type(copy_files + "warpschool list --json").json();
  const Json before = Json::parse(read("exercises/progress.json"))["lessons"];
  CHECK(lessons[1]["state"] == "not-started");
  CHECK(lessons[1]["hints_seen"] == 2);
  CHECK(lessons[2]["state"] == "passed");
  CHECK(lessons[2]["marks"] == before["02_leaky_relu"]["marks"]);

  CHECK(type("warpschool hint 01").out == Holding{"hint 3 of"});
  const Json after = Json::parse(read("exercises/progress.json"))["lessons"];
  CHECK(after["02_leaky_relu"] == before["02_leaky_relu"]);
  CHECK(after["01_vector_add"]["stub"] == before["01_vector_add"]["stub"]);
}

TEST_CASE_FIXTURE(Student, "its configuration gives the same grades again, in its folder of grades") {
  REQUIRE(type(copy_files + "mkdir -p class/{ann,bob}; cp exercises/02* class/ann").status == 0);
  write("class/bob/01_vector_add.cu", read("exercises/01_vector_add.cu"));
  const std::string csv = read("grades/grades.csv");
  const Json before = Json::parse(read("grades/grades.json"));

  const Reply reply = type("warpschool grade class --config grading.json --no-sandbox --json");
  CHECK(reply.err != Holding{"had been edited"});
  CHECK(read("grades/grades.csv") == csv);
  // Each field is still there, with its value. The cases and marks that a lesson has may change.
  const Json fields = before.flatten();
  const Json after = reply.json();
  for (const auto& field : fields.items()) {
    const Json::json_pointer pointer(field.key());
    REQUIRE_MESSAGE(after.contains(pointer), field.key());
    if (field.key() != Holding{"/cases"} && field.key() != Holding{"/marks"})
      CHECK_MESSAGE(after.flatten()[field.key()] == field.value(), field.key());
  }
}

}  // namespace
}  // namespace warpschool::tests
