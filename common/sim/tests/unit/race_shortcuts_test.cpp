/// @file
/// Random histories of whole warps' accesses, which take the race detector's shortcuts: records by warp,
/// packed pages and deferred reads. A plain model, which compares every access with every other, must agree.
#include <doctest/doctest.h>

#include <random>

#include "sim/checkers/shadow_memory.hpp"
#include "sim/tests/unit/watched_device.hpp"

namespace warpschool::sim {
namespace {

/// Plays one random history to the checkers, up to the access that first makes it racy.
class WarpHistory {
 public:
  WarpHistory(unsigned seed, Space space)
      : random_(seed), memory_({.space = space}, pages * ShadowMemory::page_bytes) {
    const Work work{.is_kernel = true, .grid = {1000}, .block = {warps * warp_size}};
    device_.announce(&Observer::on_work_begin, work);
    device_.announce(&Observer::on_block_run, block_);
    for (int steps = pick(16); steps > 0 && !has_race; --steps) play();
    device_.announce(&Observer::on_work_end, work);
  }

  [[nodiscard]] bool found_race() const { return !watched_.diagnostics.recorded().empty(); }

  bool has_race = false;  ///< What the model says.

 private:
  static constexpr int warps = 2;
  static constexpr size_t pages = 300;  ///< More than ShadowMemory keeps unpacked.

  struct Record {
    uint64_t block;
    int thread;
    int barriers;  ///< How many came before it.
    uint64_t begin;
    uint64_t end;
    bool writes;
  };

  int pick(int count) { return static_cast<int>(random_() % count); }

  void play() {
    const bool is_global = memory_.label.space == Space::global;
    const int choice = pick(200);
    if (choice < 60) {
      ++barriers_;
      device_.announce(&Observer::on_barrier, Place{block_});
    } else if (choice < 75 && is_global) {
      device_.announce(&Observer::on_block_end, block_);
      device_.announce(&Observer::on_block_run, ++block_);
    } else if (choice == 75 && is_global) {
      read_other_pages();
    } else {
      access_row();
    }
  }

  /// Mostly an aligned row of floats; now and then one of doubles, or one that is shifted by an element.
  void access_row() {
    const Place place{block_, pick(warps)};
    const size_t width = pick(8) == 0 ? sizeof(double) : sizeof(float);
    const uint64_t first = pick(4) * warp_size + (pick(8) == 0 ? 1 : 0);
    const bool writes = pick(3) == 0;
    PerLane<uint64_t> offsets;
    for (int lane = 0; lane < warp_size; ++lane) {
      offsets[lane] = (first + lane) * width;
      tell_model({block_, place.thread(lane), barriers_, offsets[lane], offsets[lane] + width, writes});
    }
    device_.announce(&Observer::on_access, Access{place,
                                                  writes ? Action::store : Action::load,
                                                  {},
                                                  memory_,
                                                  offsets,
                                                  all_lanes,
                                                  width,
                                                  false,
                                                  false,
                                                  true});
  }

  /// Makes the detector pack the first page.
  void read_other_pages() {
    PerLane<uint64_t> offsets;
    for (size_t page = 1; page < pages; ++page) {
      offsets.fill(page * ShadowMemory::page_bytes);
      device_.announce(&Observer::on_access, Access{{block_}, Action::load, {}, memory_, offsets, 1, 16});
    }
  }

  void tell_model(const Record& fresh) {
    for (const Record& old : history_) {
      const bool conflicts = old.begin < fresh.end && fresh.begin < old.end && (old.writes || fresh.writes);
      const bool is_ordered =
          old.block == fresh.block && (old.thread == fresh.thread || old.barriers < fresh.barriers);
      has_race |= conflicts && !is_ordered;
    }
    history_.push_back(fresh);
  }

  std::mt19937 random_;
  WatchedDevice watched_;
  Device& device_ = watched_.device;
  Region memory_;
  uint64_t block_ = 0;
  int barriers_ = 0;
  std::vector<Record> history_;
};

TEST_CASE("the race detector's shortcuts for whole warps change no verdict") {
  for (const Space space : {Space::global, Space::shared}) {
    constexpr int histories = 2000;
    int racy = 0;
    for (unsigned seed = 0; seed < histories; ++seed) {
      const WarpHistory history(seed, space);
      racy += history.has_race ? 1 : 0;
      CHECK_MESSAGE(history.found_race() == history.has_race, "seed ", seed);
    }
    CHECK(racy > histories / 10);
    CHECK(racy < histories - histories / 10);
  }
}

}  // namespace
}  // namespace warpschool::sim
