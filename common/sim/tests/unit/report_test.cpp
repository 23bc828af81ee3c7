/// @file
/// Findings as text and as JSON, and their page in the manual.
#include <doctest/doctest.h>

#include <fstream>

#include "report/json.hpp"
#include "report/text.hpp"

namespace warpschool::report {
namespace {

const Finding race{
    Kind::data_race, "data race on `a`", {{{}, "first"}, {{__FILE__, 2}, "second"}}, "Mend it.", "n = 3"};

TEST_CASE("a finding's JSON has the promised fields, and reads back the same") {
  const nlohmann::json json = race;
  CHECK(json["kind"] == "data-race");
  CHECK(json["file"] == __FILE__);
  CHECK(json["line"] == 2);
  CHECK(json["message"] == "data race on `a`, with n = 3: first; second (line 2). Mend it.");
  CHECK(nlohmann::json(json.get<Finding>()) == json);
  CHECK(nlohmann::json(Finding{})["line"].is_null());
}

TEST_CASE("a finding's text shows the source line under its title") {
  CHECK(to_text(race, false, __FILE__) ==
        "data race on `a`, with n = 3\n"
        "  first\n"
        "   2 | /// Findings as text and as JSON, and their page in the manual.\n"
        "     | second\n"
        "  Mend it.\n");
}

TEST_CASE("a user's bytes can neither steer a terminal nor break the JSON") {
  const Finding odd{.title = "\x1b[2J \xff"};
  CHECK(to_text(odd, false) == "?[2J \xff\n");
  CHECK(nlohmann::json::accept(dump(odd)));
}

TEST_CASE("the manual has a section for every kind") {
  std::ifstream file(FINDINGS_PAGE);
  const std::string page(std::istreambuf_iterator<char>(file), {});
  for (int kind = 0; kind <= static_cast<int>(Kind::unsupported); ++kind) {
    const std::string name(name_of(static_cast<Kind>(kind)));
    CHECK(kind_named(name) == static_cast<Kind>(kind));
    CHECK_MESSAGE(page.find("### `" + name + "`") != std::string::npos, name);
  }
}

}  // namespace
}  // namespace warpschool::report
