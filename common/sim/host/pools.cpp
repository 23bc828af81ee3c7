/// @file
/// Keeps the pools' accounts, and the regions of graphs.
#include "sim/host/pools.hpp"

#include <algorithm>

namespace warpschool::sim {
namespace {

/// A pool takes memory from the card in pieces of this size.
constexpr uint64_t piece_bytes = uint64_t{32} << 20;

void set_gauge(MemoryPool::Gauge& gauge, uint64_t bytes) { gauge = {bytes, std::max(gauge.high, bytes)}; }

std::map<uint64_t, std::weak_ptr<GraphAllocation>>& graph_allocations() {
  static auto& all = *new std::map<uint64_t, std::weak_ptr<GraphAllocation>>;
  return all;
}

}  // namespace

uint64_t in_whole_pieces(uint64_t bytes) { return (bytes + piece_bytes - 1) / piece_bytes * piece_bytes; }

void MemoryPool::take(uint64_t bytes) {
  release_if_waited_for();
  set_gauge(used, used.current + bytes);
  set_gauge(reserved, std::max(reserved.current, in_whole_pieces(used.current)));
}

void MemoryPool::trim_to(uint64_t bytes) {
  if (bytes < reserved.current) reserved.current = in_whole_pieces(std::max(bytes, used.current));
}

void MemoryPool::release_if_waited_for() {
  if (!last_free || !runtime().queue.order().is_waited_for(*last_free)) return;
  last_free.reset();
  trim_to(release_threshold / piece_bytes * piece_bytes);
}

MemoryPools& memory_pools() {
  static auto& all = *new MemoryPools;
  return all;
}

cudaMemPoolProps device_pool_properties() {
  return {.allocType = cudaMemAllocationTypePinned, .location = {cudaMemLocationTypeDevice, 0}};
}

void check_pool_properties(const cudaMemPoolProps& wanted) {
  require(wanted.allocType != cudaMemAllocationTypeInvalid, "allocType must be cudaMemAllocationTypePinned");
  require(wanted.location.type != cudaMemLocationTypeInvalid,
          "location.type must be cudaMemLocationTypeDevice");
  if (wanted.allocType != cudaMemAllocationTypePinned || wanted.location.type != cudaMemLocationTypeDevice)
    throw Unsupported("pools of host or managed memory");
  require(wanted.location.id == 0, "the simulator has only device 0");
}

void note_free(Region& region) {
  MemoryPools& pools = memory_pools();
  region.is_being_freed = true;
  const auto owner = pools.owners.extract(region.address);
  if (owner && owner.mapped() == nullptr) pools.of_graphs.used.current -= region.size;
  if (!owner || !pools.handles.all().contains(owner.mapped())) return;  // Memory outlives its pool.
  MemoryPool& pool = pools.handles[owner.mapped()];
  pool.release_if_waited_for();
  pool.used.current -= region.size;
  pool.last_free = runtime().queue.order().last() + 1;
}

std::shared_ptr<GraphAllocation> GraphAllocation::make(size_t bytes, LineId line) {
  Region* region = runtime().device.memory.allocate({.allocated_at = line}, bytes);
  if (region == nullptr) fail_to_allocate(bytes);
  region->is_from_graph = region->is_stream_ordered = region->is_being_freed = region->is_freed = true;
  auto allocation = std::make_shared<GraphAllocation>(*region);
  graph_allocations()[region->address] = allocation;
  return allocation;
}

std::shared_ptr<GraphAllocation> GraphAllocation::at(uint64_t address) {
  const auto known = graph_allocations().find(address);
  require(known != graph_allocations().end(), "a graph can free only memory that a graph has allocated");
  return known->second.lock();
}

GraphAllocation::~GraphAllocation() {
  graph_allocations().erase(address_);
  Region* memory = region();
  if (memory != nullptr && memory->is_freed) {
    runtime().device.memory.release(*memory, memory->freed_at);
  } else if (memory != nullptr) {
    memory->is_from_graph = false;
  }
}

Region* GraphAllocation::region() const {
  Region* memory = runtime().device.memory.find(address_);
  return memory != nullptr && memory->data != nullptr ? memory : nullptr;
}

bool GraphAllocation::is_allocated() const { return region() != nullptr && !region()->is_being_freed; }

void GraphAllocation::set_allocated(bool is_allocated) const {
  Region* memory = region();
  if (memory == nullptr) return;
  if (!is_allocated) return note_free(*memory);
  memory->is_being_freed = false;
  memory_pools().owners[address_] = nullptr;
  memory_pools().of_graphs.take(bytes_);
}

void fail_to_allocate(size_t bytes) {
  throw Failure{cudaErrorMemoryAllocation,
                fmt::format("it asks for {} bytes, and the simulated card has {} free", bytes,
                            runtime().device.memory.free_bytes())};
}

}  // namespace warpschool::sim
