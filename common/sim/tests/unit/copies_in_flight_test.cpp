/// @file
/// The bytes that a pipeline of asynchronous copies has in flight.
#include "sim/observers/copies_in_flight.hpp"

#include <doctest/doctest.h>

namespace warpschool::sim {
namespace {

TEST_CASE("a wait for groups leaves the newest in flight, in whatever order the warps run") {
  for (const size_t pending : {0, 1, 2}) {
    CopiesInFlight copies;
    for (const int warp : {0, 1}) {
      for (int tile = 0; tile < 8; ++tile) {
        copies.issue({.warp = warp}, all_lanes, 16);
        copies.commit({.warp = warp}, all_lanes);
        copies.wait_for_groups({.warp = warp}, all_lanes, pending);
      }
    }
    CHECK(copies.most_bytes() == (pending + 1) * 64 * 16);
  }
}

TEST_CASE("a copy on an mbarrier is in flight until a thread has waited for that phase") {
  const SyncObject first{SyncObject::first_mbarrier};
  const SyncObject second{SyncObject::first_mbarrier + 8};
  CopiesInFlight copies;
  const auto fill = [&](SyncObject mbarrier) {
    copies.track_bulk(1000, mbarrier);
    copies.issue({}, lane_bit(0), 4);
    copies.track({}, lane_bit(0), mbarrier);
    copies.end_phase(mbarrier);
  };
  fill(first);
  fill(second);
  copies.wait(first);
  fill(first);
  CHECK(copies.most_bytes() == 2 * 1004);
  fill(second);
  CHECK(copies.most_bytes() == 3 * 1004);
}

}  // namespace
}  // namespace warpschool::sim
