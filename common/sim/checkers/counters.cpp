/// @file
/// Counts how each launch uses memory, as NVIDIA's profiler would. It finds no faults, and runs only when
/// WARPSIM_COUNTERS is set.
#include <algorithm>

#include "report/journal.hpp"
#include "sim/checkers/checker.hpp"

namespace warpschool::sim {
namespace {

constexpr uint64_t sector_bytes = 32;
constexpr uint64_t bank_bytes = 4;
constexpr uint64_t bank_count = 32;

/// The different values of `offset / unit` over all bytes that these lanes touch.
std::vector<uint64_t> units_touched(const Access& access, LaneMask lanes, uint64_t unit) {
  std::vector<uint64_t> units;
  for_each_lane(lanes, [&](int lane) {
    for (size_t byte = 0; byte < access.width; byte += unit)
      units.push_back((access.offsets[lane] + byte) / unit);
  });
  std::sort(units.begin(), units.end());
  units.erase(std::unique(units.begin(), units.end()), units.end());
  return units;
}

/// Shared memory serves 128 bytes in a pass, one word from each bank. So wide accesses go half or a quarter
/// of a warp at a time, and each part takes as many passes as its busiest bank has different words.
uint64_t wavefronts_of(const Access& access) {
  const int lanes_in_part = std::min<int>(warp_size, bank_count * bank_bytes / access.width);
  uint64_t wavefronts = 0;
  for (int first = 0; first < warp_size; first += lanes_in_part) {
    const LaneMask part = all_lanes >> (warp_size - lanes_in_part) << first;
    std::array<uint64_t, bank_count> words{};
    for (const uint64_t word : units_touched(access, access.lanes & part, bank_bytes))
      ++words[word % bank_count];
    wavefronts += *std::max_element(words.begin(), words.end());
  }
  return wavefronts;
}

class Counters : public Checker {
 public:
  using Checker::Checker;

  [[nodiscard]] bool is_wanted() const override { return std::getenv("WARPSIM_COUNTERS") != nullptr; }

  void on_work_begin(const Work& /*work*/) override { loads_ = stores_ = {}; }

  void on_access(const Access& access) override {
    const Space space = access.region.label.space;
    if (access.action == Action::atomic || space == Space::local || space == Space::constant) return;
    Counts& counts = access.action == Action::load ? loads_ : stores_;
    if (space == Space::shared) {
      counts.wavefronts += wavefronts_of(access);
    } else {
      counts.requests += access.continues ? 0 : 1;
      counts.sectors += units_touched(access, access.lanes, sector_bytes).size();
    }
  }

  void on_work_end(const Work& work) override {
    if (!work.is_kernel) return;
    report::record(report::Launch{work.name,
                                  {{"global_load_requests", loads_.requests},
                                   {"global_load_sectors", loads_.sectors},
                                   {"global_store_requests", stores_.requests},
                                   {"global_store_sectors", stores_.sectors},
                                   {"shared_load_wavefronts", loads_.wavefronts},
                                   {"shared_store_wavefronts", stores_.wavefronts}}});
  }

 private:
  struct Counts {
    uint64_t requests = 0;
    uint64_t sectors = 0;
    uint64_t wavefronts = 0;
  };

  Counts loads_;
  Counts stores_;
};

const Enlist<Counters> counters;

}  // namespace
}  // namespace warpschool::sim
