/// @file
/// Several `extern __shared__` arrays in one kernel. That is no fault, since they may be used one after the
/// other, but it may well be why an answer is wrong.
#include <utility>

#include "report/journal.hpp"
#include "sim/checkers/checker.hpp"

namespace warpschool::sim {
namespace {

class DynamicArrays : public Checker {
 public:
  using Checker::Checker;

  void on_call_begin(bool /*is_repeat*/) override { has_told_ = false; }

  void on_release(const Region& region, const Actor& /*actor*/) override {
    const std::string advice = advice_on_aliases(region.label);
    if (!advice.empty() && diagnostics.in_call() && !std::exchange(has_told_, true))
      report::record_likely_cause(advice);
  }

 private:
  bool has_told_ = false;
};

const RegisterChecker<DynamicArrays> dynamic_arrays;

}  // namespace
}  // namespace warpschool::sim
