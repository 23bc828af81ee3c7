/// @file
/// The numbers and names in findings: which thread, which element, which buffer.
#include <doctest/doctest.h>

#include "sim/tests/unit/watched_device.hpp"

namespace warpschool::sim {
namespace {

/// The message for one bad access by a thread of a launch with 2 x 3 blocks of 8 x 4 threads.
std::string message_for(WatchedDevice& watched, BadAccess::Reason reason, const Region& region,
                        int64_t offset, size_t width) {
  const Work work{.is_kernel = true, .grid = {2, 3}, .block = {8, 4}};
  const Actor thread{.block = 5, .thread = 10};
  watched.device.announce(&Observer::on_work_begin, work);
  watched.device.announce(&Observer::on_bad_access,
                          BadAccess{reason, thread, Action::load, region.address + offset, width, &region});
  watched.device.announce(&Observer::on_work_end, work);
  const report::Finding& finding = watched.diagnostics.recorded().at(0);
  return finding.title + ": " + finding.notes.at(0).text;
}

TEST_CASE("an overrun counts elements from the end of the guard band") {
  WatchedDevice watched;
  Region input({.name = "input", .element_size = 4, .begin = 256}, 1024);
  input.label.end = 256 + 40;
  CHECK(message_for(watched, BadAccess::Reason::outside, input, 256 + 40, 4) ==
        "read past the end of `input`: thread (2, 1) of block (1, 2) reads `input[10]`, but it has only 10 "
        "elements");
}

TEST_CASE("an underrun has a negative index") {
  WatchedDevice watched;
  const Region tile({.space = Space::shared, .name = "tile"}, 64);
  CHECK(message_for(watched, BadAccess::Reason::outside, tile, -8, 8) ==
        "read before the start of shared `tile`: thread (2, 1) of block (1, 2) reads shared `tile[-1]`, but "
        "it has only 8 elements");
}

TEST_CASE("a buffer takes its name from the line that allocates it") {
  WatchedDevice watched;
  constexpr int line = __LINE__;  // cudaMalloc((void**)&partial, 100);
  const Region buffer({.allocated_at = watched.device.lines.id_of(__FILE__, line)}, 100);
  CHECK(
      message_for(watched, BadAccess::Reason::misaligned, buffer, 20, 16)
          .starts_with(fmt::format(
              "misaligned 16-byte access to the buffer `partial` from line {} of wording_test.cpp: ", line)));
}

}  // namespace
}  // namespace warpschool::sim
