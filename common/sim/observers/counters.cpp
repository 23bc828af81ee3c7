/// @file
/// Counts what each line of each launch does, as NVIDIA's profiler would. It finds no faults, and runs only
/// when WARPSIM_COUNTERS is set.
#include <unordered_map>
#include <utility>

#include "report/journal.hpp"
#include "sim/checkers/checker.hpp"
#include "sim/observers/demand_counter.hpp"
#include "sim/observers/load_batch.hpp"
#include "sim/observers/pipeline_counter.hpp"
#include "sim/observers/traffic.hpp"
#include "sim/observers/uncached_copy.hpp"

namespace warpschool::sim {
namespace {

void count_global(const Access& access, const Footprint& footprint, report::GlobalTraffic& traffic) {
  traffic.requests += access.continues ? 0 : 1;
  traffic.lanes += std::popcount(access.lanes);
  traffic.lane_bytes += std::popcount(access.lanes) * access.width;
  traffic.sectors += footprint.sectors;
  traffic.bytes += footprint.bytes;
  traffic.wide_bytes += access.width >= 16 ? footprint.bytes : 0;
}

void count_shared(const Access& access, report::SharedTraffic& traffic) {
  const Passes passes = passes_of(access);
  traffic.requests += access.continues ? 0 : 1;
  traffic.lanes += std::popcount(access.lanes);
  traffic.lane_bytes += std::popcount(access.lanes) * access.width;
  traffic.wavefronts += passes.wavefronts;
  traffic.conflicts += passes.conflicts;
}

void count_product(const InstructionKind& kind, report::TensorWork& work) {
  uint64_t& ops = kind.element_bits <= 8    ? work.ops_8_bit
                  : kind.element_bits == 16 ? work.ops_16_bit
                  : kind.element_bits == 32 ? work.ops_tf32
                                            : work.ops_fp64;
  ops += kind.operations();
  ++work.instructions;
}

void count_instruction(const InstructionKind& kind, LaneMask mask, report::Counters& counters) {
  const uint64_t lanes = std::popcount(mask);
  // A warp's lanes may come to an instruction on matrices apart, but they run it once.
  const uint64_t warps = has_lane(mask, 0) ? 1 : 0;
  ++counters.warp_instructions;
  counters.thread_instructions += lanes;
  switch (kind.category) {
    case Category::fp32_operation: counters.fp32_flops += lanes; break;
    case Category::fp32_fma: counters.fp32_flops += 2 * lanes; break;
    case Category::fp64_operation: counters.fp64_flops += lanes; break;
    case Category::fp64_fma: counters.fp64_flops += 2 * lanes; break;
    case Category::division: counters.divisions += lanes; break;
    case Category::conversion: counters.conversions += lanes; break;
    case Category::float_atomic: counters.float_atomics += lanes; break;
    case Category::ldmatrix: counters.matrix_loads += warps; break;
    case Category::stmatrix: counters.matrix_stores += warps; break;
    case Category::product:
      if (warps != 0) count_product(kind, counters.tensor);
      break;
    default: break;
  }
}

/// The different sectors that accesses have touched.
class SectorSet {
 public:
  /// Adds an access's sectors, and returns how many of them are new.
  uint64_t add(const Access& access) {
    std::vector<bool>& is_touched = regions_[access.region.address];
    is_touched.resize(access.region.size / sector_bytes + 1);
    uint64_t fresh = 0;
    for_each_lane(access.lanes, [&](int lane) {
      const uint64_t end = access.offsets[lane] + access.width;
      for (uint64_t sector = access.offsets[lane] / sector_bytes; sector * sector_bytes < end; ++sector) {
        fresh += is_touched[sector] ? 0 : 1;
        is_touched[sector] = true;
      }
    });
    return fresh;
  }

 private:
  std::unordered_map<uint64_t, std::vector<bool>> regions_;  ///< By address.
};

/// What is kept for each warp while its block runs.
struct WarpCounts {
  uint64_t instructions = 0;
  LoadBatch batch;
  bool is_copying =
      false;  ///< Whether it has issued a `cp.async` since it last waited. Those are a batch too.
};

/// What is kept while a launch runs.
struct LaunchCounts {
  report::Launch launch;
  std::vector<report::Counters> lines;                           ///< For each LineId.
  std::unordered_map<uint64_t, std::vector<WarpCounts>> blocks;  ///< Those that have begun and not ended.
  std::unordered_map<uint64_t, uint64_t> atomics;                ///< For each global address.
  SectorSet loaded;
  SectorSet stored;
};

class LineCounters : public Checker {
 public:
  using Checker::Checker;

  [[nodiscard]] bool is_wanted() const override { return std::getenv(report::counters_variable) != nullptr; }
  [[nodiscard]] Detail detail() const override { return Detail::instructions; }
  [[nodiscard]] std::vector<Observer*> listeners() override { return {this, &demand_, &pipeline_}; }

  void on_call_begin(bool /*is_repeat*/) override { is_in_call_ = true; }
  void on_call_end() override { is_in_call_ = false; }

  void on_transfer(const Transfer& /*transfer*/) override { has_transferred_ = true; }

  void on_work_begin(const Work& work) override {
    has_transferred_ = false;
    counts_ = {{.kernel = work.name,
                .blocks = work.grid.count(),
                .block_size = work.block.count(),
                .symbol = work.symbol,
                .dynamic_shared_bytes = work.dynamic_shared_bytes}};
  }

  void on_block_run(uint64_t block) override {
    warps_ = &counts_.blocks[block];
    warps_->resize((counts_.launch.block_size + warp_size - 1) / warp_size);
  }

  void on_block_end(uint64_t block) override {
    for (const WarpCounts& warp : *warps_)
      counts_.launch.longest_warp = std::max(counts_.launch.longest_warp, warp.instructions);
    counts_.blocks.erase(block);
  }

  void on_instruction(const Place& place, const Instruction& instruction, LaneMask lanes) override {
    count_instruction(instruction.kind, lanes, at(place));
    ++warp_at(place).instructions;
    warp_at(place).batch.follow(instruction);
    instruction_ = &instruction;
  }

  void on_access(const Access& access) override {
    if (!is_counted(access)) return;
    const Space space = access.region.label.space;
    report::Counters& counters = at(access.place);
    if (access.agent != Agent::thread) return on_asynchronous(access, counters);
    if (access.ordering.releases && !access.continues) ++counters.fences;
    const bool is_load = access.action == Action::load;
    if (space == Space::local) {
      ++counters.local_requests;
      if (is_load) counters.local_load_bytes += std::popcount(access.lanes) * access.width;
    } else if (access.action == Action::atomic) {
      on_atomic(access, counters);
    } else if (space == Space::shared) {
      count_shared(access, is_load ? counters.shared_loads : counters.shared_stores);
    } else if (is_load) {
      count_global(access, footprint_of(access), counters.global_loads);
      counts_.launch.distinct_sectors += counts_.loaded.add(access);
      if (!access.continues && warp_at(access.place).batch.add(*instruction_))
        counters.load_batches += std::popcount(access.lanes);
    } else {
      count_global(access, footprint_of(access), counters.global_stores);
      counts_.launch.distinct_sectors += counts_.stored.add(access);
      warp_at(access.place).batch.note_store();
    }
  }

  void on_async_issue(const Place& place, LaneMask /*lanes*/, Agent agent) override {
    if (agent == Agent::cp_async) ++at(place).async_copies;
    if (agent == Agent::bulk_load || agent == Agent::bulk_store) ++at(place).bulk_copies;
  }
  void on_wait_for_groups(const Place& place, LaneMask /*lanes*/, GroupKind kind,
                          uint32_t /*pending*/) override {
    if (kind == GroupKind::cp_async) warp_at(place).is_copying = false;
  }
  void on_copies_arrive(const Place& place, LaneMask /*lanes*/, SyncObject /*mbarrier*/) override {
    warp_at(place).is_copying = false;
  }
  void on_complete_tx(const Place& place, Agent agent, SyncObject /*mbarrier*/, uint32_t bytes) override {
    if (agent == Agent::bulk_load) at(place).bulk_load_bytes += bytes;
  }

  void on_shuffle(const Place& place, LaneMask /*lanes*/) override { ++at(place).shuffles; }
  void on_fence(const Place& place, LaneMask /*lanes*/, const Ordering& /*ordering*/) override {
    ++at(place).fences;
    warp_at(place).batch.close();
  }
  void on_barrier(const Place& place) override {
    ++at(place).barriers;
    for (WarpCounts& warp : *warps_) warp.batch.close();
  }

  void on_work_end(const Work& work) override {
    if (!work.is_kernel) {
      if (is_in_call_ && has_transferred_) report::record_transfer();
      return;
    }
    for (LineId line = 0; line < counts_.lines.size(); ++line) {
      if (counts_.lines[line].warp_instructions == 0) continue;
      // Inside a library's own kernel no line is the user's, so its counts go to the line that launched it.
      counts_.launch.lines[diagnostics.locate(line == no_line ? work.line : line)] += counts_.lines[line];
    }
    counts_.launch.demand = demand_.demand();
    counts_.launch.pipeline = pipeline_.counts();
    counts_.launch.bytes_in_flight = pipeline_.most_bytes_in_flight();
    report::record(counts_.launch);
  }

 private:
  /// Only `cp.async` goes through the load/store unit, whose requests and wavefronts the other counters are
  /// of.
  void on_asynchronous(const Access& access, report::Counters& counters) {
    if (access.region.label.space != Space::shared) {
      if (access.action != Action::store) counts_.launch.distinct_sectors += counts_.loaded.add(access);
      if (access.action != Action::load) counts_.launch.distinct_sectors += counts_.stored.add(access);
      if (access.agent != Agent::cp_async) return;
      Footprint footprint = footprint_of(access);
      if (access.ordering.bypasses_l1) {  // Its sectors depend on where it writes, which is announced next.
        footprint.sectors = 0;
        uncached_copy_.add_sources(access);
      }
      count_global(access, footprint, counters.global_loads);
      if (!std::exchange(warp_at(access.place).is_copying, true))
        counters.load_batches += std::popcount(access.lanes);
    } else if (access.agent == Agent::cp_async) {
      counters.global_loads.sectors += uncached_copy_.take_sectors(access);
      counters.async_copy_bytes += std::popcount(access.lanes) * access.width;
    } else if (access.agent == Agent::bulk_store) {
      counters.bulk_store_bytes += access.width;
    }
  }

  void on_atomic(const Access& access, report::Counters& counters) {
    const uint64_t lanes = std::popcount(access.lanes);
    counters.atomic_collisions += lanes - footprint_of(access).bytes / access.width;
    if (access.region.label.space == Space::shared) {
      counters.shared_atomics += lanes;
      counters.shared_atomic_conflicts += passes_of(access).conflicts;
      return;
    }
    counters.global_atomics += lanes;
    counts_.launch.distinct_sectors += counts_.loaded.add(access) + counts_.stored.add(access);
    uint64_t& most = counts_.launch.atomics_on_one_address;
    for_each_lane(access.lanes, [&](int lane) {
      most = std::max(most, ++counts_.atomics[access.region.address + access.offsets[lane]]);
    });
    warp_at(access.place).batch.close();
  }

  report::Counters& at(const Place& place) {
    if (place.line >= counts_.lines.size()) counts_.lines.resize(place.line + 1);
    return counts_.lines[place.line];
  }

  WarpCounts& warp_at(const Place& place) { return (*warps_)[place.warp]; }

  LaunchCounts counts_;
  UncachedCopy uncached_copy_;
  DemandCounter demand_;
  PipelineCounter pipeline_;
  std::vector<WarpCounts>* warps_ = nullptr;  ///< Those of the running block.
  const Instruction* instruction_ = nullptr;  ///< The one that is running.
  bool has_transferred_ = false;              ///< In the running work.
  bool is_in_call_ = false;
};

const RegisterChecker<LineCounters> line_counters;

}  // namespace
}  // namespace warpschool::sim
