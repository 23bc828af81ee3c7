/// @file
/// The rules on a kernel's atomics, branches, arrays and arithmetic.
#include <fmt/core.h>

#include "check/advice_rules.hpp"
#include "report/symbols.hpp"
#include "support/strings.hpp"

namespace warpschool::advice_rules {

Result contention(const Subject& subject) {
  const Counters& counts = subject.of_launch;
  const uint64_t hottest = subject.launch.atomics_on_one_address;
  // One atomic a block on each address is what the usual cure leaves, unless every thread makes one.
  const bool is_combined = hottest <= 2 * subject.launch.blocks &&
                           (counts.barriers > 0 || 2 * counts.global_atomics < subject.launch.threads());
  if (hottest < 64 || is_combined) return {};
  return Advice{
      "contention", subject.worst([](const Counters& line) { return line.global_atomics; }).first,
      fmt::format("Atomic contention: {} of a launch's {} go to one address, where they run one after "
                  "another. Combine values in the block first, by shuffles for a sum or in a copy of the "
                  "bins in shared memory, and then make one atomic for each block and address.",
                  grouped(hottest), counted(counts.global_atomics, "global atomic"))};
}

/// The hardware can count the lanes that add 1 to one integer, but it adds floats by a compare-and-swap loop.
Result shared_contention(const Subject& subject) {
  const auto waiting = [](const Counters& line) {
    return line.shared_atomics > 0 && line.float_atomics > 0 ? line.atomic_collisions : 0;
  };
  const double part = share(subject.sum(waiting), subject.total.shared_atomics);
  if (part < 0.5) return {};
  return Advice{
      "contention", subject.worst(waiting).first,
      fmt::format("Atomic contention: {} of the shared atomics wait for another lane of their warp on the "
                  "same address. Add the lanes' values by shuffles first, and let one lane make the atomic.",
                  percent(part))};
}

Result divergence(const Subject& subject) {
  const uint64_t size = subject.launch.block_size;
  const double filled = share(size, subject.launch.warps_per_block() * warp_lanes);
  const double active = subject.total.active_lanes();
  const char* cure =
      "A warp runs both sides of a branch, and a loop until its last lane is done. Give neighbouring "
      "threads the same kind and amount of work, so that a warp is busy or idle as a whole.";
  if (active < 0.72 * filled * warp_lanes) {
    const auto& [where, line] = subject.worst(
        [](const Counters& one) { return one.warp_instructions * warp_lanes - one.thread_instructions; });
    return Advice{
        "divergence", where,
        fmt::format("Divergence: {} of a warp's 32 lanes are active on average, and {} on this line. {}",
                    figure(active), figure(line.active_lanes()), cure)};
  }
  // A short branch hides in the average, as in a reduction whose busy threads lie ever further apart.
  const auto& [where, line] = subject.worst([](const Counters& one) { return one.shared().requests; });
  const report::SharedTraffic traffic = line.shared();
  const double lanes = share(traffic.lanes, traffic.requests);
  const bool is_most =
      2 * traffic.requests > subject.total.shared().requests + subject.total.global().requests;
  const bool is_repeated = subject.of_launch.shared().requests >= 8 * subject.launch.warps();
  if (!is_most || !is_repeated || lanes > 0.3 * filled * warp_lanes) return {};
  return Advice{
      "divergence", where,
      fmt::format("Divergence: only {} of a warp's 32 lanes take part in this line's accesses to shared "
                  "memory. {}",
                  figure(lanes), cure)};
}

Result local_memory(const Subject& subject) {
  const Counters& total = subject.total;
  // printf's arguments pass through local memory too, but are only stored.
  const uint64_t loaded =
      total.local_load_bytes + total.global_loads.lane_bytes + total.shared_loads.lane_bytes;
  if (share(total.local_load_bytes, loaded) < fair_share) return {};
  return Advice{
      "local-memory", subject.worst([](const Counters& line) { return line.local_requests; }).first,
      fmt::format("Local memory: {} go to a thread's own array, which lives in memory since registers "
                  "cannot be indexed at run time. Give its loops constant bounds and `#pragma unroll`, or "
                  "put it in shared memory.",
                  counted(total.local_requests, "request"))};
}

Result double_precision(const Subject& subject) {
  const std::string signature = report::demangled(subject.launch.symbol);
  if (!contains(signature, "float") || contains(signature, "double")) return {};
  if (share(subject.total.fp64_flops, subject.total.flops()) < fair_share) return {};
  return Advice{
      "double-precision", subject.worst([](const Counters& line) { return line.fp64_flops; }).first,
      fmt::format("Double precision: the kernel takes floats, but {} of its arithmetic is in double. If "
                  "that is not meant, write constants as 0.5f. An H100 has half the rate for doubles, and "
                  "most other cards a 32nd or less.",
                  percent(share(subject.total.fp64_flops, subject.total.flops())))};
}

}  // namespace warpschool::advice_rules
