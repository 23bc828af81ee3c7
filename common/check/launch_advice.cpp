/// @file
/// The rules on a launch's shape, and on what its blocks take of an SM.
#include <fmt/core.h>

#include "check/advice_rules.hpp"
#include "report/estimate.hpp"
#include "report/h100.hpp"
#include "support/strings.hpp"

namespace warpschool::advice_rules {

Result spills(const Subject& subject) {
  const std::optional<report::Occupancy>& occupancy = subject.launch.occupancy;
  if (!occupancy || occupancy->spilled_bytes == 0) return {};
  return Advice{
      "spills",
      {},
      fmt::format("Register spills: ptxas gives a thread {} registers, and moves {} to local memory. The "
                  "counts above leave that traffic out. Keep fewer values alive, by a smaller tile for each "
                  "thread or less unrolling{}.",
                  occupancy->registers, counted(occupancy->spilled_bytes, "byte"),
                  occupancy->registers < 255 ? ", or loosen __launch_bounds__ or -maxrregcount" : "")};
}

Result block_size(const Subject& subject) {
  const report::Launch& launch = subject.launch;
  const uint64_t lanes = launch.warps_per_block() * warp_lanes;
  if (share(launch.block_size, lanes) > 0.8 || launch.blocks == 1) return {};
  return Advice{
      "partial-warps",
      {},
      fmt::format("Partial warps: a block of {} takes up {} lanes. Make its size a multiple of 32, such as "
                  "128 or 256.",
                  counted(launch.block_size, "thread"), lanes)};
}

Result low_occupancy(const Subject& subject) {
  const report::Launch& launch = subject.launch;
  if (!launch.occupancy) return {};
  const report::Occupancy& occupancy = *launch.occupancy;
  if (occupancy.blocks_per_sm == 0) {
    return Advice{
        "low-occupancy",
        {},
        fmt::format("No block fits on an H100's SM, for want of {}, so the launch would fail there. Use "
                    "smaller blocks, or __launch_bounds__({}).",
                    occupancy.limiter, launch.block_size)};
  }
  // A kernel with large tiles or a pipeline of copies spends the SM's resources on purpose.
  const Counters& total = subject.total;
  const bool hides_latency = launch.bytes_in_flight > 0 || total.tensor.instructions > 0 ||
                             share(total.global_loads.lane_bytes, total.load_batches) >= 64 ||
                             total.flops() > total.thread_instructions;
  const bool has_small_blocks = contains(occupancy.limiter, "blocks per SM");
  if (hides_latency || occupancy.share > (has_small_blocks ? 0.5 : 0.4) || launch.blocks == 1) return {};
  const std::string cure =
      has_small_blocks ? "An SM holds at most 32 blocks, so give each at least 64 threads."
      : contains(occupancy.limiter, "shared memory")
          ? fmt::format("A block has {} of it: use less, or share it among more threads.",
                        counted(occupancy.shared_bytes, "byte"))
          : fmt::format(
                "A thread has {}: keep fewer values alive, or ask for more blocks with "
                "__launch_bounds__({}, {}).",
                occupancy.registers, launch.block_size, occupancy.blocks_per_sm + 1);
  return Advice{
      "low-occupancy",
      {},
      fmt::format("Low occupancy: an SM holds {} of the warps that it could, limited by {}, so it has few "
                  "to run while others wait for memory. {}",
                  percent(occupancy.share), occupancy.limiter, cure)};
}

Result few_blocks(const Subject& subject) {
  // A warp with fewer instructions is over before more blocks could start.
  constexpr uint64_t worth_splitting = 200;
  const report::Launch& launch = subject.launch;
  if (launch.blocks > report::h100::sms * 3 / 4 || launch.longest_warp < worth_splitting) return {};
  return Advice{
      "few-blocks",
      {},
      fmt::format("Too few blocks: a block runs on one SM, so a grid of {} leaves {} of an H100's {} idle. "
                  "If your real problem gives no larger a grid, give each block less of it.",
                  launch.blocks, report::h100::sms - launch.blocks, report::h100::sms)};
}

Result short_launches(const Subject& subject) {
  if (subject.kernel.launches < 100 || !subject.launch.occupancy) return {};
  if (report::estimate_of(subject.launch).limiter != report::Limiter::launch) return {};
  return Advice{
      "short-launches",
      {},
      fmt::format("Short launches: each of these {} takes longer to start than to do its work. If that "
                  "holds at your real size, fuse kernels, move the loop into one, or replay the launches "
                  "as a CUDA graph.",
                  grouped(subject.kernel.launches))};
}

}  // namespace warpschool::advice_rules
