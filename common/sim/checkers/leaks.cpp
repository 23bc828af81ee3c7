/// @file
/// Memory that grows each time the code under test is called. A scratch buffer that is kept for the next
/// call is no leak, and neither is memory that a program leaves to its exit.
#include <algorithm>

#include "sim/checkers/checker.hpp"

namespace warpschool::sim {
namespace {

class Leaks : public Checker {
 public:
  using Checker::Checker;

  void on_call_begin(bool is_repeat) override {
    is_repeat_ = is_repeat;
    growth_ = 0;
    allocated_.clear();
  }

  void on_allocate(const Region& region) override {
    if (!diagnostics.in_call()) return;
    growth_ += static_cast<int64_t>(region.size);
    allocated_.push_back(&region);
  }

  void on_release(const Region& region, const Actor& /*actor*/) override {
    if (region.label.space == Space::shared) return;
    growth_ -= static_cast<int64_t>(region.size);
    std::erase(allocated_, &region);
  }

  void on_call_end() override {
    growing_repeats_ = is_repeat_ && growth_ > 0 ? growing_repeats_ + 1 : 0;
    if (growing_repeats_ < 2) return;
    const Region& kept = *allocated_.front();
    diagnostics.add({Kind::leak,
                     fmt::format("each call leaks {}", counted(growth_, "byte")),
                     {note(kept.label.allocated_at,
                           fmt::format("this allocation of {} is never freed", counted(kept.size, "byte")))},
                     "A caller that calls in a loop will fill the card. Pair each allocation with a free on "
                     "every path, or let a DeviceBuffer do it."});
  }

 private:
  bool is_repeat_ = false;
  int64_t growth_ = 0;
  int growing_repeats_ = 0;
  std::vector<const Region*> allocated_;  ///< During this call, and still alive.
};

const RegisterChecker<Leaks> leaks;

}  // namespace
}  // namespace warpschool::sim
