/// @file
/// Runs the programs of patterns on the simulator, and compares each launch's counters with a GPU's.
#include <doctest/doctest.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "report/journal.hpp"

namespace warpschool {
namespace {

/// The launch as a row of a recording, whose heading names the counters.
std::string row_for(std::string row, const report::Launch& launch, const std::string& heading) {
  const report::Counters total = total_of(launch.lines);
  std::istringstream columns(heading);
  for (std::string column; columns >> column;) {
    report::for_each_counter(
        [&](const char* name, uint64_t count) {
          if (column == name) row += '\t' + std::to_string(count);
        },
        total);
  }
  return row;
}

void compare(const std::string& program, const char* card, const char* recording_file) {
  const std::string journal = program + ".journal";
  std::filesystem::remove(journal);
  setenv(report::journal_variable, journal.c_str(), 1);
  setenv(report::counters_variable, "1", 1);
  setenv(report::card_variable, card, 1);
  setenv("PROGRAM", program.c_str(), 1);
  REQUIRE(std::system(R"(exec "$PROGRAM" >"$PROGRAM.names")") == 0);

  std::ifstream names(program + ".names");
  std::ifstream recording(std::filesystem::path(RECORDINGS) / recording_file);
  std::string heading;
  for (int line = 0; line < 2; ++line) REQUIRE(std::getline(recording, heading));
  std::string recorded;
  for (const report::Launch& launch : report::read_journal(journal).launches) {
    std::string name;
    std::getline(names, name);
    REQUIRE(std::getline(recording, recorded));
    CHECK(row_for(name, launch, heading) == recorded);
  }
  CHECK_FALSE_MESSAGE(std::getline(recording, recorded), "the recording has more launches");
}

TEST_CASE("requests, sectors and wavefronts equal Nsight Compute's for every pattern") {
  compare(PATTERNS_PROGRAM, "turing", "recording.tsv");
}

TEST_CASE("so do the counts of matrix instructions and asynchronous copies") {
  compare(HOPPER_PATTERNS_PROGRAM, "hopper", "hopper_recording.tsv");
}

}  // namespace
}  // namespace warpschool
