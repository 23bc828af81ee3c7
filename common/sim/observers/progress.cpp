/// @file
/// Says twice a second how far the running kernel has come. It finds no faults: no clock can tell an endless
/// loop from a long one, so it only names the line, and the instruction budget decides.
#include <chrono>

#include "report/journal.hpp"
#include "sim/checkers/checker.hpp"

namespace warpschool::sim {
namespace {

/// It ticks only every few milliseconds, but is quick enough to read at each barrier.
struct CoarseClock {
  static std::chrono::nanoseconds now() {
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  }
};

class Progress : public Checker {
 public:
  using Checker::Checker;

  void on_work_begin(const Work& work) override {
    launches_ += work.is_kernel ? 1 : 0;
    finished_blocks_ = 0;
  }

  void on_turn_end(const Place& place) override { report_if_due(&place); }
  void on_barrier(const Place& place) override { report_if_due(&place); }

  void on_block_end(uint64_t /*block*/) override {
    ++finished_blocks_;
    last_block_end_ = CoarseClock::now();
    if (last_block_end_ - last_report_ >= interval) report_if_due(nullptr);
  }

 private:
  static constexpr std::chrono::milliseconds interval{500};

  void report_if_due(const Place* place) {
    const Work* work = diagnostics.work();
    const std::chrono::nanoseconds now = CoarseClock::now();
    if (work == nullptr || now - last_report_ < interval) return;
    last_report_ = now;

    const std::string text =
        fmt::format("`{}` (launch {}) has finished {} of {}", work->name, report::grouped(launches_),
                    report::grouped(finished_blocks_), counted(work->grid.count(), "block"));
    // While blocks keep ending, the line that one of them happens to be at says nothing.
    if (place == nullptr || now - last_block_end_ < interval) return report::record_progress({{}, text});
    report::record_progress(note(place->line, fmt::format("{}, and warp {} of block {} is still running",
                                                          text, place->warp, place->block)));
  }

  uint64_t launches_ = 0;
  uint64_t finished_blocks_ = 0;
  std::chrono::nanoseconds last_report_ = CoarseClock::now();
  std::chrono::nanoseconds last_block_end_{};
};

const RegisterChecker<Progress> progress;

}  // namespace
}  // namespace warpschool::sim
