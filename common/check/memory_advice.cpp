/// @file
/// The rules on how a kernel uses global and shared memory.
#include <fmt/core.h>

#include "check/advice_rules.hpp"

namespace warpschool::advice_rules {
namespace {

/// The sectors that a better order of addresses would save. A broadcast, or one lane's store, uses little of
/// its sector too, but takes no more than the four of a coalesced warp.
uint64_t scattered_sectors(const report::GlobalTraffic& traffic) {
  if (traffic.sectors <= 4 * traffic.requests || share(traffic.bytes, traffic.bytes_moved()) > 0.6) return 0;
  return traffic.sectors - std::max(traffic.requests, traffic.bytes / report::sector_size);
}

}  // namespace

Result uncoalesced(const Subject& subject) {
  const auto wasted = [](const Counters& line) {
    return scattered_sectors(line.global_loads) + scattered_sectors(line.global_stores);
  };
  if (share(subject.sum(wasted), subject.total.global().sectors) < fair_share) return {};
  const auto& [where, line] = subject.worst(wasted);
  const bool is_load = scattered_sectors(line.global_loads) >= scattered_sectors(line.global_stores);
  const report::GlobalTraffic& traffic = is_load ? line.global_loads : line.global_stores;
  const char* cure =
      subject.total.tensor.instructions > 0
          ? "Pass each tile through shared memory, and move it there in whole rows, 16 bytes to a lane."
          : "Let threadIdx.x pick the fastest-varying index, so that neighbouring lanes have "
            "neighbouring addresses: give a row to a warp and not to a thread, or split an array of "
            "structs into arrays. Where the order is fixed, change it in shared memory.";
  return Advice{
      "uncoalesced", where,
      fmt::format("Uncoalesced {}: a warp's request touches {} sectors of 32 bytes, and uses {} of them. {}",
                  is_load ? "loads" : "stores", figure(share(traffic.sectors, traffic.requests)),
                  percent(share(traffic.bytes, traffic.bytes_moved())), cure)};
}

Result reloads(const Subject& subject) {
  const Counters& counts = subject.of_launch;
  // Bytes, and not sectors: those that uncoalesced loads waste have their own rule.
  const double times =
      share(counts.global_loads.bytes, subject.launch.distinct_sectors * report::sector_size);
  if (times < 4 || counts.shared_loads.requests > counts.global_loads.requests / 4) return {};
  return Advice{
      "reloads", subject.worst([](const Counters& line) { return line.global_loads.bytes; }).first,
      fmt::format("Repeated loads: the kernel loads {} times as many bytes as it touches. Caches serve "
                  "most of the repeats, but each takes an instruction and a cache's bandwidth. Let a "
                  "thread compute several neighbouring results from what it has loaded, or let the block "
                  "keep a tile in shared memory.",
                  figure(times))};
}

Result narrow_loads(const Subject& subject) {
  const report::GlobalTraffic& loads = subject.total.global_loads;
  const double in_flight = share(loads.lane_bytes, subject.total.load_batches);
  const bool is_streaming = share(loads.bytes, loads.bytes_moved()) > 0.75 &&
                            subject.of_launch.global_loads.sectors <= 2 * subject.launch.distinct_sectors;
  const bool does_little_else = subject.total.warp_instructions < 50 * subject.total.global().requests;
  const bool is_large = subject.of_launch.global_loads.requests >= 1024;
  if (!is_streaming || !does_little_else || !is_large || in_flight >= 8) return {};
  return Advice{
      "narrow-loads", subject.worst([](const Counters& line) { return line.load_batches; }).first,
      fmt::format("Narrow loads: a thread requests {} byte{} and then waits, which is too little to keep an "
                  "H100's memory busy. Load 16 bytes at a time, as a float4 or a uint4 does, or issue "
                  "several loads before using any.",
                  figure(in_flight), in_flight == 1 ? "" : "s")};
}

Result bank_conflicts(const Subject& subject) {
  const report::SharedTraffic all = subject.total.shared();
  const uint64_t passes = all.wavefronts + subject.total.global().requests;
  if (share(all.conflicts, passes) < 1.5 * fair_share) return {};
  const auto& [where, line] = subject.worst([](const Counters& one) { return one.shared().conflicts; });
  const bool is_load = line.shared_loads.conflicts >= line.shared_stores.conflicts;
  const report::SharedTraffic& traffic = is_load ? line.shared_loads : line.shared_stores;
  const char* cure =
      subject.total.tensor.instructions > 0
          ? "Pad each row of the tile by 16 bytes, or swizzle it: XOR the number of each 16-byte piece "
            "with its row's."
      : traffic.lane_bytes > 4 * traffic.lanes
          ? "Give neighbouring lanes neighbouring vectors, or pad each row by one vector."
          : "If the lanes go down a column, pad each row by one word, as in tile[32][33]. If each lane "
            "has a run of neighbouring values, move it as one vector, or interleave the lanes' runs.";
  return Advice{
      "bank-conflicts", where,
      fmt::format("Bank conflicts: these {} take {} times the wavefronts that they need, since a warp "
                  "wants several words of one bank. Conflicts are {} of all the kernel's wavefronts. {}",
                  is_load ? "loads" : "stores",
                  figure(share(traffic.wavefronts, traffic.wavefronts - traffic.conflicts)),
                  percent(share(all.conflicts, all.wavefronts)), cure)};
}

Result register_blocking(const Subject& subject) {
  const Counters& total = subject.total;
  const double each = share(total.flops() * sizeof(float), total.shared_loads.lane_bytes);
  const bool reuses_tiles = total.shared_loads.lane_bytes >= 8 * total.shared_stores.lane_bytes;
  if (!reuses_tiles || total.tensor.instructions > 0 || each < 0.75 || each > 2.5) return {};
  return Advice{
      "register-blocking",
      subject.worst([](const Counters& line) { return line.shared_loads.lane_bytes; }).first,
      fmt::format(
          "Little reuse in registers: the kernel does {} FLOP for each float loaded from shared memory, "
          "which cannot feed the arithmetic units at that rate. Let each thread compute a small "
          "tile of results, so that each loaded value serves several.",
          figure(each))};
}

}  // namespace warpschool::advice_rules
