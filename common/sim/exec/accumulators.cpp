/// @file
/// Gives each group of products a taint, and clears it at the wait.
#include "sim/exec/accumulators.hpp"

#include <algorithm>

#include "sim/exec/undefined.hpp"

namespace warpschool::sim {
namespace {

/// Older groups count as complete, so that a loop with no wait does not use up the table of origins.
constexpr uint32_t most_groups_in_flight = 8;

/// Makes the lanes defined whose taint passes a test.
template <class Test>
void define_where(Register& value, Test test) {
  if (value.undefined == 0) return;
  // Nearly always all lanes of a result have one taint, so the loop runs once.
  for (LaneMask left = value.undefined & value.tainted; left != 0;) {
    const Taint taint = value.taints[first_lane(left)];
    const LaneMask alike = left & lanes_where([&](int lane) { return value.taints[lane] == taint; });
    if (test(taint)) value.undefined &= ~alike;
    left &= ~alike;
  }
}

template <class Test>
void define_where(Frame& frame, Test is_complete) {
  for (Register& value : frame.registers) define_where(value, is_complete);
  for (Region& local : frame.locals) {
    if (!local.taints.may_have_origins()) continue;
    for (size_t begin = 0, end = 0; begin < local.size * warp_size; begin = end) {
      end = local.taints.end_of_run(begin, local.size * warp_size);
      if (is_complete(local.taints.at(begin))) local.taints.set(begin, end - begin, defined);
    }
  }
}

bool is_product_in_flight(const Step& step, Taint taint) {
  return step.executor.device_state().origins[taint].cause == Origin::Cause::product_in_flight;
}

Taint taint_for_open_group(const Step& step) {
  std::vector<ProductInFlight>& products = step.warp.products;
  // One line may have several groups in flight, and each needs a taint of its own.
  for (char number = 0;; ++number) {
    const Taint taint = new_taint(step, 0, Origin::Cause::product_in_flight, {number}, [](Origin&) {});
    const auto known = std::ranges::find(products, taint, &ProductInFlight::taint);
    if (known == products.end()) return products.emplace_back(ProductInFlight{taint}).taint;
    if (known->commits == 0 || number == most_groups_in_flight) return taint;
  }
}

}  // namespace

void take_over_accumulators(const Step& step) {
  for (const Slot slot : step.instruction->outputs)
    define_where(step[slot], [&](Taint taint) { return is_product_in_flight(step, taint); });
}

void start_product(const Step& step) {
  const Taint in_flight = taint_for_open_group(step);
  for (const Slot slot : step.instruction->outputs) {
    Register& out = step[slot];
    for_independent_lanes(~out.undefined, [&](int lane) { out.taints[lane] = in_flight; });
    out.undefined = out.tainted = all_lanes;
  }
}

void commit_products(const Step& step) {
  for (ProductInFlight& product : step.warp.products) ++product.commits;
  wait_for_products(step, most_groups_in_flight);
}

void wait_for_products(const Step& step, uint32_t pending) {
  std::vector<ProductInFlight>& products = step.warp.products;
  const auto complete = std::partition(products.begin(), products.end(),
                                       [&](const auto& one) { return one.commits <= pending; });
  if (complete == products.end()) return;
  const auto is_complete = [&](Taint taint) {
    return std::ranges::find(complete, products.end(), taint, &ProductInFlight::taint) != products.end();
  };
  const auto define_in_calls = [&](const Path& path) {
    for (Frame* frame = path.frame; frame != nullptr; frame = frame->caller)
      define_where(*frame, is_complete);
  };
  define_in_calls(step.path);
  std::ranges::for_each(step.warp.paths, define_in_calls);
  products.erase(complete, products.end());
}

Taint taint_after_use(const Step& step, Taint taint, int lane) {
  if (!is_product_in_flight(step, taint)) return taint;
  const LineId issued_at = step.executor.device_state().origins[taint].actor.line;
  return new_taint(step, lane, Origin::Cause::accumulator_before_wait, "",
                   [&](Origin& origin) { origin.copied_at = issued_at; });
}

}  // namespace warpschool::sim
