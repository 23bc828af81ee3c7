/// @file
/// Says twice a second how far the running kernel has come. It finds no faults: no clock can tell an endless
/// loop from a long one, so it only names the line, and the instruction budget decides.
#include <chrono>

#include "report/journal.hpp"
#include "sim/checkers/checker.hpp"

namespace warpschool::sim {
namespace {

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
    report_if_due(nullptr);
    last_block_end_ = Clock::now();
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds interval{500};

  void report_if_due(const Place* place) {
    const Work* work = diagnostics.work();
    const Clock::time_point now = Clock::now();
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
  Clock::time_point last_report_ = Clock::now();
  Clock::time_point last_block_end_;
};

const RegisterChecker<Progress> progress;

}  // namespace
}  // namespace warpschool::sim
