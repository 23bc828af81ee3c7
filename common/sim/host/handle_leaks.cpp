/// @file
/// Decides when live objects are a leak.
#include "sim/host/handle_leaks.hpp"

#include "sim/host/runtime.hpp"

namespace warpschool::sim {

HandleLeaks::HandleLeaks(const char* noun, const char* destructor)
    : Checker(runtime().diagnostics),
      noun_(noun),
      destructor_(destructor),
      is_under_test_(diagnostics.in_call()) {
  runtime().device.observers.push_back(this);
}

void HandleLeaks::on_call_begin(bool is_repeat) {
  is_under_test_ = true;
  is_repeat_ = is_repeat;
  live_before_call_ = live_.size();
}

void HandleLeaks::on_call_end() {
  growing_repeats_ = is_repeat_ && live_.size() > live_before_call_ ? growing_repeats_ + 1 : 0;
  if (growing_repeats_ < 2) return;
  diagnostics.add(describe("each call leaks " + counted(live_.size() - live_before_call_, noun_),
                           live_.rbegin()->second.first, "the one that is made here is never destroyed"));
}

void HandleLeaks::on_exit() {
  constexpr size_t fewest_leaked = 4;  // A helper function may well make one for each of red, green and blue.
  if (is_under_test_ || live_.size() < fewest_leaked) return;
  // A LineId of the host's stands for a whole stack of calls, so one that recurs lies in a loop.
  std::map<Maker, size_t> counts;
  for (const auto& [handle, maker] : live_) ++counts[maker];
  for (const auto& [maker, count] : counts) {
    if (count < fewest_leaked) continue;
    diagnostics.warn(describe(fmt::format("a loop leaks {}s", noun_), maker.first,
                              fmt::format("{} that are made here are never destroyed", count)));
  }
}

report::Finding HandleLeaks::describe(std::string title, LineId line, std::string remark) const {
  return {Kind::leak,
          std::move(title),
          {note(line, std::move(remark))},
          fmt::format(
              "Each holds some of the card's resources until {} is called, so a long run will use them up. "
              "Make one and keep it, or destroy each after its last use.",
              destructor_)};
}

}  // namespace warpschool::sim
