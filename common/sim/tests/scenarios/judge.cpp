/// @file
/// Runs each scenario of one program, and compares what the simulator finds with what the source expects.
#include <doctest/doctest.h>

#include <algorithm>
#include <fstream>
#include <set>
#include <sstream>

#include "report/journal.hpp"

namespace warpschool {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  REQUIRE_MESSAGE(value != nullptr, name, " must be set");
  return value != nullptr ? value : "";
}

struct Outcome {
  int status = 0;
  std::string output;
  std::vector<report::Finding> findings;
  std::vector<report::Finding> warnings;
};

Outcome run(const std::string& scenario, int threads = 1) {
  setenv("WARPSIM_THREADS", std::to_string(threads).c_str(), 1);
  const std::string journal = variable("SCENARIO_PROGRAM") + ".journal";
  std::filesystem::remove(journal);
  setenv(report::journal_variable, journal.c_str(), 1);
  setenv("WARPSIM_BUDGET", "20000000", 1);  // So that the endless loops end soon.
  std::FILE* pipe = popen(("exec \"$SCENARIO_PROGRAM\" " + scenario + " 2>&1").c_str(), "r");
  Outcome outcome;
  for (int c = 0; (c = std::fgetc(pipe)) != EOF;) outcome.output += static_cast<char>(c);
  outcome.status = pclose(pipe);
  const report::Journal written = report::read_journal(journal);
  outcome.findings = written.findings;
  outcome.warnings = written.warnings;
  return outcome;
}

std::set<int> lines_blamed_for(const std::string& scenario) {
  std::set<int> lines;
  std::ifstream source(variable("SCENARIO_SOURCE"));
  int number = 1;
  for (std::string line; std::getline(source, line); ++number) {
    const size_t mark = line.find("// blame:");
    if (mark != std::string::npos && (line + " ").find(" " + scenario + " ", mark) != std::string::npos)
      lines.insert(number);
  }
  return lines;
}

/// The rest of each `// says:` comment that stands right above the scenario.
std::vector<std::string> words_expected_of(const std::string& scenario) {
  constexpr std::string_view mark = "// says: ";
  std::vector<std::string> words;
  std::ifstream source(variable("SCENARIO_SOURCE"));
  for (std::string line; std::getline(source, line) && !line.starts_with("SCENARIO(" + scenario + ",");) {
    if (line.starts_with(mark)) {
      words.push_back(line.substr(mark.size()));
    } else {
      words.clear();
    }
  }
  return words;
}

std::string messages_of(const Outcome& outcome) {
  std::string text;
  for (const report::Finding& finding : outcome.findings) text += finding.message() + "\n";
  for (const report::Finding& warning : outcome.warnings) text += "warning: " + warning.message() + "\n";
  return text;
}

/// Checks that there is one finding or warning, of this kind, and that it names the scenario's marked lines.
void check_blame(const std::string& scenario, const std::string& kind,
                 const std::vector<report::Finding>& found) {
  CHECK(found.size() == 1);
  if (found.empty()) return;
  const report::Finding& finding = found[0];
  CHECK(std::string(name_of(finding.kind)) == kind);
  const std::set<int> lines = lines_blamed_for(scenario);
  CHECK(lines.contains(finding.location().line));
  for (const int line : lines) {
    const report::Location marked{variable("SCENARIO_SOURCE"), line};
    CHECK_MESSAGE(std::any_of(finding.notes.begin(), finding.notes.end(),
                              [&](const report::Note& note) { return note.where == marked; }),
                  "no note names line ", line);
  }
  for (const std::string& words : words_expected_of(scenario))
    CHECK_MESSAGE(finding.message().find(words) != std::string::npos, "it does not say: ", words);
}

void check_outcome(const std::string& scenario, const std::string& expected, const Outcome& outcome) {
  constexpr std::string_view warning = "warning:";
  const bool expects_warning = expected.starts_with(warning);
  if (expected == "pass" || expects_warning) {
    CHECK(outcome.findings.empty());
    CHECK(outcome.status == 0);
  }
  if (expected == "pass") {
    CHECK(outcome.warnings.empty());
    return;
  }
  check_blame(scenario, expected.substr(expects_warning ? warning.size() : 0),
              expects_warning ? outcome.warnings : outcome.findings);
}

TEST_CASE("each scenario draws the finding that it expects, and no other") {
  std::istringstream list(run("").output);
  int count = 0;
  for (std::string scenario, expected; list >> scenario >> expected; ++count) {
    const Outcome outcome = run(scenario);
    INFO(scenario, " expects ", expected, "\n", outcome.output, messages_of(outcome));
    check_outcome(scenario, expected, outcome);
    const Outcome in_parallel = run(scenario, 4);
    CHECK(messages_of(in_parallel) == messages_of(outcome));
    CHECK(in_parallel.status == outcome.status);
  }
  CHECK(count > 0);
}

}  // namespace
}  // namespace warpschool
