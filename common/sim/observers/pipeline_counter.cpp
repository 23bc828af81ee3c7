/// @file
/// A copy or a product counts as in flight from its issue until a wait covers it.
#include "sim/observers/pipeline_counter.hpp"

#include <algorithm>

#include "sim/exec/instruction.hpp"
#include "sim/observers/traffic.hpp"

namespace warpschool::sim {

PipelineCounter::WarpState& PipelineCounter::warp_at(const Place& place) {
  BlockState& block = blocks_[place.block];
  const auto [warp, is_new] = block.warps.try_emplace(place.warp);
  if (is_new) warp->second.waited_for = block.waited_for_by_all;
  return warp->second;
}

void PipelineCounter::on_block_end(uint64_t block) {
  const auto ended = blocks_.extract(block);
  if (!ended) return;
  const auto& warps = ended.mapped().warps;
  most_bytes_in_flight_ = std::max(most_bytes_in_flight_, ended.mapped().copies.most_bytes());
  if (std::ranges::none_of(warps, [](const auto& warp) { return warp.second.has_multiplied; })) return;
  for (const auto& [index, warp] : warps)
    counts_.producer_bytes += warp.has_multiplied ? 0 : warp.copied_bytes;
}

void PipelineCounter::on_instruction(const Place& place, const Instruction& instruction, LaneMask lanes) {
  const InstructionKind& kind = instruction.kind;
  if (kind.cost.sfu > 0 && kind.category != Category::division) {
    ++counts_.special_functions;
    counts_.overlapped_functions += warp_at(place).wgmma_groups > 0 ? 1 : 0;
  }
  if (kind.category != Category::product || !has_lane(lanes, 0)) return;
  const BlockState& block = blocks_[place.block];
  WarpState& warp = warp_at(place);
  warp.has_multiplied = true;
  if (kind.is_wmma) counts_.wmma_ops += kind.operations();
  if (kind.factors_in_registers < 2) counts_.wgmma_ops += kind.operations();
  if (block.copies.has_cp_async() || warp.waited_for != block.issued)
    counts_.pipelined_ops += kind.operations();
}

void PipelineCounter::on_access(const Access& access) {
  if (access.agent == Agent::thread || !is_counted(access)) return;
  const uint64_t bytes = std::popcount(access.lanes) * access.width;
  if (access.region.label.space != Space::shared) {
    if (access.agent == Agent::bulk_load) counts_.bulk_read_bytes += bytes;
    if (access.agent == Agent::bulk_store) counts_.bulk_written_bytes += bytes;
  } else if (access.agent == Agent::cp_async) {
    warp_at(access.place).copied_bytes += bytes;
    blocks_[access.place.block].copies.issue(access.place, access.lanes, access.width);
  }
}

// One thread may wait for an mbarrier on behalf of all, who then meet it at a barrier.
void PipelineCounter::on_barrier(const Place& place) {
  const auto block = blocks_.find(place.block);
  if (block == blocks_.end() || block->second.issued.empty()) return;
  CopyCounts& by_any = block->second.waited_for_by_all;
  for (const auto& [index, warp] : block->second.warps)
    for (const auto& [mbarrier, copies] : warp.waited_for)
      by_any[mbarrier] = std::max(by_any[mbarrier], copies);
  for (auto& [index, warp] : block->second.warps) warp.waited_for = by_any;
}

void PipelineCounter::on_async_issue(const Place& /*place*/, LaneMask /*lanes*/, Agent /*agent*/) {
  receivers_ = 0;
}

void PipelineCounter::on_complete_tx(const Place& place, Agent agent, SyncObject mbarrier, uint32_t bytes) {
  if (agent != Agent::bulk_load) return;
  BlockState& receiver = blocks_[mbarrier.block];
  receiver.copies.track_bulk(bytes, mbarrier);
  ++receiver.issued[mbarrier.id];
  warp_at(place).copied_bytes += bytes;
  // Only the second receiver shows that the first one's bytes came by multicast.
  if (++receivers_ > 1) counts_.multicast_bytes += uint64_t{bytes} * (receivers_ == 2 ? 2 : 1);
}

void PipelineCounter::on_copies_arrive(const Place& place, LaneMask lanes, SyncObject mbarrier) {
  blocks_[mbarrier.block].copies.track(place, lanes, mbarrier);
}

void PipelineCounter::on_commit_group(const Place& place, LaneMask lanes, GroupKind kind) {
  if (kind == GroupKind::cp_async) blocks_[place.block].copies.commit(place, lanes);
  if (kind == GroupKind::wgmma && has_lane(lanes, 0)) ++warp_at(place).wgmma_groups;
}

void PipelineCounter::on_wait_for_groups(const Place& place, LaneMask lanes, GroupKind kind,
                                         uint32_t pending) {
  if (kind == GroupKind::cp_async) blocks_[place.block].copies.wait_for_groups(place, lanes, pending);
  if (kind == GroupKind::wgmma) warp_at(place).wgmma_groups = std::min(warp_at(place).wgmma_groups, pending);
}

void PipelineCounter::on_phase_end(SyncObject object) { blocks_[object.block].copies.end_phase(object); }

void PipelineCounter::on_wait(const Place& place, LaneMask /*lanes*/, SyncObject object) {
  BlockState& block = blocks_[object.block];
  block.copies.wait(object);
  if (const auto issued = block.issued.find(object.id); issued != block.issued.end())
    warp_at(place).waited_for[object.id] = issued->second;
}

}  // namespace warpschool::sim
