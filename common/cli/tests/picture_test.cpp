/// @file
/// `profile --html`: which run a page holds, how it is cut, and which files it may replace. What a page draws
/// is tested in a browser, by ../browser.
#include "cli/tests/student.hpp"
#include "support/config.hpp"
#include "support/strings.hpp"

namespace warpschool::tests {
namespace {

const std::string draw = "warpschool profile 02 --html --json --file answer.cu --output page.html";

/// The JSON in a page. A browser takes it to end at the first `</script`, and so does this.
Json document_in(const std::string& page) {
  const std::string opening = R"(type="application/json">)";
  const size_t start = page.find(opening) + opening.size();
  const std::string text = page.substr(start, page.find("</script", start) - start);
  CHECK_FALSE(contains(text, "<"));
  return Json::parse(text);
}

TEST_CASE_FIXTURE(Student, "a page holds the student's own values, and their source as text") {
  const std::string markup = "// </script><!-- <script> {{scripts}} {{document}} & \\u003c\n";
  const std::string source = Answer{.first = "puts(\"noise\");"}.text() + markup;
  write("answer.cu", "#include <cstdio>\n" + source + "// Not UTF-8: \xff\n");
  const Reply reply = type(draw + " 'input=[-2,1,3]' alpha=0.5");
  CHECK(reply.status == 0);
  CHECK(reply.json()["page"] == (home() / "page.html").string());
  CHECK(reply.json()["case"] == "alpha = 0.5, n = 3");

  const std::string page = read("page.html");
  CHECK_FALSE(contains(page, home().string()));
  CHECK_FALSE(contains(page, config::source_dir));
  const Json document = document_in(page);
  CHECK(contains(document["sources"][0]["text"].get<std::string>(), source));
  CHECK(document["is_cut"] == false);
  CHECK(document["is_debug"] == false);

  const Json& store = document["blocks"][0]["events"].back();
  CHECK(store["kind"] == "store");
  CHECK(store["lanes"] == 0b111);
  CHECK(store["targets"] == Json{0, 4, 8});
  CHECK(store["values"] == "000080bf0000803f00004040");  // The floats -1, 1 and 3.
  CHECK(document["places"][store["place"].dump()]["line"] == 4);
}

TEST_CASE_FIXTURE(Student,
                  "the optimised build's finding and trace have the shapes that the -G build records") {
  // Only the optimised build runs a case this large.
  write("answer.cu", Answer{.store = "__shared__ volatile float tile[4][9]; if (n > 100000) tile[3][5] = i;"
                                     "if (i < n) out[i] = in[i] < 0 ? alpha * in[i] : in[i];"}
                         .text());
  CHECK(check_finding(type(draw), "data-race", "shared `tile[3][5]`") == 3);

  const Json document = document_in(read("page.html"));
  CHECK(document["is_debug"] == false);
  CHECK(document["memories"][document["clues"][0]["memory"].get<int>()]["extents"] == Json{4, 9});
}

TEST_CASE_FIXTURE(Student, "a long trace is cut, but keeps the block in which the fault arises") {
  write("answer.cu",
        Answer{.store = "if (i == 0) for (int k = 0; k < 3000; ++k) *(volatile float*)out = k;"
                        "if (i < n || n > 100000) out[i] = i >= n ? 0 : in[i] < 0 ? alpha * in[i] : in[i];"}
            .text());
  CHECK(check_finding(type(draw), "out-of-bounds", "`output[300007]`") == 3);

  const Json document = document_in(read("page.html"));
  CHECK(document["is_cut"] == true);
  REQUIRE(document["blocks"].size() == 2);
  CHECK(document["blocks"][0]["is_cut"] == true);
  CHECK(document["blocks"][0]["events"].size() == 2000);
  CHECK(document["blocks"][1]["number"] == 300007 / 256);
  CHECK(document["blocks"][1]["has_ended"] == false);
  CHECK(document["clues"][0]["suspects"][0]["thread"] == 300007 % 256);
}

TEST_CASE_FIXTURE(Student,
                  "a fault that the optimiser erases is drawn from the -G build, over an older page") {
  write("page.html", "<!doctype html>\n<meta name=\"generator\" content=\"warpschool profile --html\">\n");
  write("answer.cu",
        Answer{.store = "const float x = in[i]; if (i < n) out[i] = x < 0 ? alpha * x : x;"}.text());
  const Reply reply = type("warpschool profile 02 --html --file answer.cu --output page.html");
  CHECK(reply.status == 1);
  CHECK(reply.out == Holding{"read past the end of `input`"});
  CHECK(reply.out == Holding{"to see where that happens: page.html"});

  const Json document = document_in(read("page.html"));
  CHECK(document["is_debug"] == true);
  CHECK(document["problem"].get<std::string>().ends_with("n = 1"));
  CHECK(document["finding"]["notes"][0]["where"]["line"] == 3);
}

TEST_CASE_FIXTURE(Student, "code that never runs gets its finding and no page") {
  const Reply stub = type("warpschool profile 02 --html --json --output page.html");
  check_finding(stub, "not-started", "equals the stub");
  CHECK(stub.json()["page"].is_null());
  write("answer.cu", Answer{.store = "no_such_name = 1;"}.text());
  CHECK(check_finding(type(draw), "compile-error", "no_such_name") == 3);
  CHECK_FALSE(fs::exists(home() / "page.html"));
}

TEST_CASE_FIXTURE(Student, "slips on the command line of profile --html cost nothing") {
  write("answer.cu", Answer{}.text());
  write("page.html", "<!doctype html>\nMy notes");
  const Reply reply = type(draw);
  check_refused(reply, "page.html exists and is not a page");
  CHECK(reply.json().contains("error"));
  CHECK(read("page.html") == "<!doctype html>\nMy notes");

  const std::string command = "warpschool profile 02 --file answer.cu ";
  check_refused(type(command + "--html --output answer.cu"), "left alone");
  CHECK(read("answer.cu") == Answer{}.text());
  check_refused(type("mkdir folder; " + command + "--html --output folder"), "left alone");
  check_refused(type("ln -s nowhere link; " + command + "--html --output link"), "left alone");
  check_refused(type(command + "--html --output absent/page.html"), "no folder absent");
  check_refused(type(command + "--output new.html"), "give both");
  check_refused(type(command + "alpha=1"), "only with --html");
  check_refused(type(command + "--htlm"), "no option --htlm");
  check_refused(type("warpschool profile --html alpha=1"), "Name the lesson first");
}

}  // namespace
}  // namespace warpschool::tests
