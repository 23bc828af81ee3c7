/// @file
/// Random histories, judged by the race checker and by a slow, plain model that keeps a vector clock for each
/// thread and compares every access with every other.
#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "sim/tests/unit/watched_device.hpp"

namespace warpschool::sim {
namespace {

constexpr int blocks = 3;
constexpr int warps = 2;
constexpr int lanes = 3;  // Of each warp.
constexpr int threads = blocks * warps * lanes;
constexpr int cells = 3;

using Clock = std::array<int, threads>;

void merge(Clock& into, const Clock& from) {
  for (int i = 0; i < threads; ++i) into[i] = std::max(into[i], from[i]);
}

class Model {
 public:
  void access(int thread, int cell, Action action) {
    if (action == Action::atomic) {
      merge(known_[thread], flags_[cell]);
      merge(flags_[cell], fenced_[thread]);
    }
    for (const Record& old : history_) {
      const bool conflicts = old.cell == cell && (old.action != action || action == Action::store);
      has_race |= conflicts && known_[thread][old.thread] < old.time;
    }
    history_.push_back({thread, ++known_[thread][thread], cell, action});
  }

  void fence(int thread) { fenced_[thread] = known_[thread]; }

  void synchronise(const std::vector<int>& group) {
    for (auto* clocks : {&known_, &fenced_}) {
      Clock common{};
      for (const int thread : group) merge(common, (*clocks)[thread]);
      for (const int thread : group) (*clocks)[thread] = common;
    }
  }

  bool has_race = false;

 private:
  struct Record {
    int thread;
    int time;
    int cell;
    Action action;
  };

  std::array<Clock, threads> known_{};
  std::array<Clock, threads> fenced_{};
  std::array<Clock, cells> flags_{};
  std::vector<Record> history_;
};

/// What a history may hold.
enum class Mix {
  barriers,    ///< Blocks run one after another, and synchronise whole blocks and whole warps.
  everything,  ///< Blocks take turns, and there are partial masks, fences and flags too.
};

/// Plays one random history to both the checkers and the model.
class Trial {
 public:
  Trial(unsigned seed, Mix mix) : random_(seed), is_plain_(mix == Mix::barriers) {
    const Work work{.is_kernel = true, .grid = {blocks}, .block = {warps * warp_size}};
    device_.announce(&Observer::on_work_begin, work);
    for (int steps = pick(60); steps > 0 && !model.has_race; --steps) play();
    device_.announce(&Observer::on_work_end, work);
  }

  [[nodiscard]] bool found_race() const { return !watched_.diagnostics.recorded().empty(); }

  Model model;

 private:
  int pick(int count) { return static_cast<int>(random_() % count); }

  [[nodiscard]] int thread_of(int warp, int lane) const { return (block_ * warps + warp) * lanes + lane; }

  void play() {
    if (pick(12) == 0) block_ = is_plain_ ? std::min(block_ + 1, blocks - 1) : pick(blocks);
    device_.announce(&Observer::on_block_run, block_);
    const Place place{static_cast<uint64_t>(block_), pick(warps)};
    const int lane = pick(lanes);
    switch (pick(is_plain_ ? 4 : 8)) {
      case 0: return barrier(place);
      case 1: return sync_warp(place, (1 << lanes) - 1 - (is_plain_ ? 0 : pick((1 << lanes) - 1)));
      case 2:
      case 3: return access(place, lane, 1 + pick(cells - 1), pick(4) == 0 ? Action::store : Action::load);
      case 4:
      case 5: return fence(place, lane);
      default: return access(place, lane, pick(8) == 0 ? 1 : 0, Action::atomic);
    }
  }

  void barrier(const Place& place) {
    std::vector<int> group(warps * lanes);
    std::iota(group.begin(), group.end(), thread_of(0, 0));
    model.synchronise(group);
    device_.announce(&Observer::on_barrier, place);
  }

  void sync_warp(const Place& place, LaneMask mask) {
    std::vector<int> group;
    for_each_lane(mask, [&](int lane) { group.push_back(thread_of(place.warp, lane)); });
    model.synchronise(group);
    device_.announce(&Observer::on_warp_sync, place, mask, group.size() == lanes);
  }

  void fence(const Place& place, int lane) {
    model.fence(thread_of(place.warp, lane));
    device_.announce(&Observer::on_fence, place, lane_bit(lane),
                     Ordering{.scope = Scope::device, .releases = true, .acquires = true});
  }

  void access(const Place& place, int lane, int cell, Action action) {
    model.access(thread_of(place.warp, lane), cell, action);
    PerLane<uint64_t> offsets{};
    offsets[lane] = cell * sizeof(int);
    const Ordering ordering{.scope = action == Action::atomic ? Scope::device : Scope::none,
                            .acquires = true};
    device_.announce(&Observer::on_access,
                     Access{place, action, ordering, memory_, offsets, lane_bit(lane), sizeof(int)});
  }

  std::mt19937 random_;
  bool is_plain_;
  int block_ = 0;
  WatchedDevice watched_;
  Device& device_ = watched_.device;
  Region memory_{{}, cells * sizeof(int)};
};

struct Tally {
  int clean = 0;
  int racy = 0;
  int missed = 0;
};

/// Each racy history ends with the access that first makes it so, which leaves the checker no second chance.
Tally play_histories(Mix mix) {
  Tally tally;
  for (unsigned seed = 0; seed < 20000; ++seed) {
    const Trial trial(seed, mix);
    ++(trial.model.has_race ? tally.racy : tally.clean);
    tally.missed += trial.model.has_race && !trial.found_race() ? 1 : 0;
    if (!trial.model.has_race) CHECK_MESSAGE(!trial.found_race(), "seed ", seed);
  }
  CHECK(tally.clean > 500);
  CHECK(tally.racy > 500);
  return tally;
}

TEST_CASE("with barriers, the checker agrees with the model") {
  CHECK(play_histories(Mix::barriers).missed == 0);
}

// The checker remembers two readers of a cell, and the model all. docs/simulator.md states that limit.
TEST_CASE("with masks and flags too, it accuses no clean history and misses under 1 race in 200") {
  const Tally tally = play_histories(Mix::everything);
  CHECK(tally.missed * 200 < tally.racy);
}

}  // namespace
}  // namespace warpschool::sim
