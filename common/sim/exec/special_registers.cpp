/// @file
/// The special registers' names and values.
#include "sim/exec/special_registers.hpp"

#include "sim/exec/executor.hpp"

namespace warpschool::sim {
namespace {

constexpr auto warp_register_names =
    std::to_array<std::string_view>({"%tid.x", "%tid.y", "%tid.z", "%laneid", "%warpid", "%lanemask_eq",
                                     "%lanemask_lt", "%lanemask_le", "%lanemask_gt", "%lanemask_ge"});

auto warp_register_values(Dim3 thread, int warp, int lane) {
  const LaneMask self = lane_bit(lane);
  const LaneMask below = self - 1;
  return std::to_array<uint32_t>({thread.x, thread.y, thread.z, static_cast<uint32_t>(lane),
                                  static_cast<uint32_t>(warp), self, below, below | self, ~(below | self),
                                  ~below});
}

// Cooperative groups find a grid's barrier through %envreg1 and %envreg2.
constexpr auto block_register_names = std::to_array<std::string_view>({"%ctaid.x",
                                                                       "%ctaid.y",
                                                                       "%ctaid.z",
                                                                       "%smid",
                                                                       "%ntid.x",
                                                                       "%ntid.y",
                                                                       "%ntid.z",
                                                                       "%nctaid.x",
                                                                       "%nctaid.y",
                                                                       "%nctaid.z",
                                                                       "%nsmid",
                                                                       "%nwarpid",
                                                                       "%dynamic_smem_size",
                                                                       "%envreg1",
                                                                       "%envreg2",
                                                                       "WARP_SZ",
                                                                       "%clusterid.x",
                                                                       "%clusterid.y",
                                                                       "%clusterid.z",
                                                                       "%nclusterid.x",
                                                                       "%nclusterid.y",
                                                                       "%nclusterid.z",
                                                                       "%cluster_ctaid.x",
                                                                       "%cluster_ctaid.y",
                                                                       "%cluster_ctaid.z",
                                                                       "%cluster_nctaid.x",
                                                                       "%cluster_nctaid.y",
                                                                       "%cluster_nctaid.z",
                                                                       "%cluster_ctarank",
                                                                       "%cluster_nctarank",
                                                                       "%is_explicit_cluster"});

auto block_register_values(uint64_t number, const Launch& launch, const DeviceSpec& spec) {
  const uint64_t sms = spec.sm_count;
  const uint64_t warps_per_sm = spec.threads_per_sm / warp_size;
  const Dim3 block = launch.work.block;
  const Dim3 grid = launch.work.grid;
  const Dim3 index = grid.index_of(number);
  const Dim3 cluster = launch.work.cluster;
  const Dim3 place{index.x % cluster.x, index.y % cluster.y, index.z % cluster.z};
  return std::to_array<uint64_t>({index.x,
                                  index.y,
                                  index.z,
                                  number % sms,
                                  block.x,
                                  block.y,
                                  block.z,
                                  grid.x,
                                  grid.y,
                                  grid.z,
                                  sms,
                                  warps_per_sm,
                                  launch.work.dynamic_shared_bytes,
                                  launch.grid_barrier >> 32,
                                  launch.grid_barrier & UINT32_MAX,
                                  warp_size,
                                  index.x / cluster.x,
                                  index.y / cluster.y,
                                  index.z / cluster.z,
                                  grid.x / cluster.x,
                                  grid.y / cluster.y,
                                  grid.z / cluster.z,
                                  place.x,
                                  place.y,
                                  place.z,
                                  cluster.x,
                                  cluster.y,
                                  cluster.z,
                                  (place.z * cluster.y + place.y) * cluster.x + place.x,
                                  cluster.count(),
                                  launch.has_explicit_clusters});
}

uint64_t value_of(const Argument& argument, const Launch& launch) {
  if (argument.offset + argument.bytes > launch.arguments.size()) return 0;
  uint64_t bits = 0;
  std::memcpy(&bits, &launch.arguments[argument.offset], argument.bytes);
  const size_t unused = 64 - 8 * argument.bytes;
  return argument.is_signed ? static_cast<int64_t>(bits << unused) >> unused : bits;
}

}  // namespace

std::optional<Slot> special_register(std::string_view name) {
  for (uint32_t i = 0; i < warp_register_names.size(); ++i) {
    if (warp_register_names[i] == name) return Slot{i, Bank::warp};
  }
  for (uint32_t i = 0; i < block_register_names.size(); ++i) {
    if (block_register_names[i] == name) return Slot{i, Bank::block};
  }
  return std::nullopt;
}

Slot argument_register(size_t index) {
  return {static_cast<uint32_t>(block_register_names.size() + index), Bank::block};
}

void set_special_registers(Warp& warp, const Launch& launch) {
  warp.registers.resize(warp_register_names.size());
  for (int lane = 0; lane < warp_size; ++lane) {
    const Dim3 thread = launch.work.block.index_of(warp.number * warp_size + lane);
    const auto values = warp_register_values(thread, warp.number, lane);
    static_assert(values.size() == warp_register_names.size());
    for (size_t i = 0; i < values.size(); ++i) warp.registers[i].bits[lane] = values[i];
  }
}

void set_special_registers(Block& block, const Launch& launch, const DeviceSpec& spec) {
  const auto values = block_register_values(block.number, launch, spec);
  static_assert(values.size() == block_register_names.size());
  if (block.registers.empty()) {
    block.registers.resize(values.size());
    for (const Argument& argument : launch.kernel->arguments)
      block.registers.emplace_back().broadcast(value_of(argument, launch));
  }
  for (size_t i = 0; i < values.size(); ++i) {
    if (block.registers[i].bits[0] != values[i]) block.registers[i].broadcast(values[i]);
  }
}

}  // namespace warpschool::sim
