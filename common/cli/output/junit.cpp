/// @file
/// Writes the XML.
#include "cli/output/junit.hpp"

#include <fmt/core.h>

#include <utility>

#include "report/text.hpp"
#include "support/files.hpp"
#include "support/strings.hpp"

namespace warpschool::cli {
namespace {

using report::xml_escaped;

/// A test suite, while its tests are being added.
struct Suite {
  std::string lesson;
  std::string body;
  int tests = 0;
  int failures = 0;
  int errors = 0;
  int skipped = 0;

  void skip(const report::NotRun& left_out) {
    ++tests;
    ++skipped;
    body += fmt::format(
        "    <testcase classname=\"{}.sim\" name=\"{}\">\n      <skipped message=\"{}\"/>\n    </testcase>\n",
        xml_escaped(lesson), xml_escaped(left_out.name), xml_escaped(left_out.reason));
  }

  void add(Backend backend, const std::string& name, const report::Finding* finding) {
    ++tests;
    body += fmt::format(R"(    <testcase classname="{}.{}" name="{}")", xml_escaped(lesson), name_of(backend),
                        xml_escaped(name));
    if (finding == nullptr) {
      body += "/>\n";
      return;
    }
    const bool is_error = finding->kind == report::Kind::unsupported;
    ++(is_error ? errors : failures);
    body += fmt::format(">\n      <{0} type=\"{1}\" message=\"{2}\">{3}</{0}>\n    </testcase>\n",
                        is_error ? "error" : "failure", name_of(finding->kind), xml_escaped(finding->title),
                        xml_escaped(report::to_text(*finding, false)));
  }
};

std::string suite_for(const Verdict& verdict) {
  Suite suite{verdict.submission.lesson.name()};
  for (const Trial& trial : verdict.trials) {
    const report::Finding* untold = trial.finding ? &*trial.finding : nullptr;
    for (const report::CaseResult& result : trial.cases)
      suite.add(trial.backend, result.name, result.passed ? nullptr : std::exchange(untold, nullptr));
    if (untold != nullptr) suite.add(trial.backend, "the whole file", untold);
  }
  for (const report::NotRun& left_out : verdict.not_run()) suite.skip(left_out);
  std::string warnings;
  for (const report::Finding& warning : verdict.sim_warnings())
    warnings += report::warning_text(warning, false);
  if (!warnings.empty())
    suite.body += fmt::format("    <system-err>{}</system-err>\n", xml_escaped(warnings));
  return fmt::format(
      "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n{}  "
      "</testsuite>\n",
      xml_escaped(suite.lesson), suite.tests, suite.failures, suite.errors, suite.skipped, suite.body);
}

}  // namespace

void require_room_for_junit(const fs::path& file) {
  require_folder_for(file, "the report");
  if (fs::exists(file) && !fs::is_empty(file) && !contains(read_file(file), "<testsuite"))
    throw Error(fmt::format("{} exists and is no JUnit report, so it is left alone.", shown(file)));
}

std::string junit_document(const std::vector<Verdict>& verdicts) {
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"warpschool\">\n";
  for (const Verdict& verdict : verdicts) xml += suite_for(verdict);
  return xml + "</testsuites>\n";
}

}  // namespace warpschool::cli
