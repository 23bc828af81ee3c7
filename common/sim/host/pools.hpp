/// @file
/// Memory that is allocated in stream order: the pools that it comes from, and the allocations of graphs.
///
/// Every allocation still gets a region of its own, so that a use after its free is found. A pool only keeps
/// the accounts that a program can ask for.
#pragma once

#include "sim/host/runtime.hpp"

namespace warpschool::sim {

/// What a pool reserves in order to hold so many bytes.
uint64_t in_whole_pieces(uint64_t bytes);

/// A memory pool.
struct MemoryPool {
  /// A number of bytes, with the most that it has been.
  struct Gauge {
    uint64_t current = 0;  ///< Now.
    uint64_t high = 0;     ///< Since the program last reset this.
  };

  /// Counts an allocation.
  void take(uint64_t bytes);

  /// Gives unused memory back to the card, but keeps at least so much.
  void trim_to(uint64_t bytes);

  /// Gives back what is past the release threshold, if the host has waited for the last free.
  void release_if_waited_for();

  uint64_t release_threshold = 0;  ///< What it may keep when the host waits.
  uint64_t largest = UINT64_MAX;   ///< What it may reserve.
  std::array<int, 3> may_reuse{1, 1,
                               1};      ///< The three cudaMemPoolReuse attributes, which change nothing here.
  Gauge used;                           ///< What is allocated.
  Gauge reserved;                       ///< What it holds of the card's memory.
  std::optional<WorkNumber> last_free;  ///< Unless memory has been released since.
};

/// All pools.
struct MemoryPools {
  Handles<cudaMemPool_t, MemoryPool> handles{"memory pool", cudaErrorInvalidValue};  ///< Those that exist.
  cudaMemPool_t default_pool = handles.add({});                                      ///< The card's own.
  cudaMemPool_t current = default_pool;      ///< What cudaMallocAsync draws on.
  MemoryPool of_graphs;                      ///< What graphs draw on.
  std::map<uint64_t, cudaMemPool_t> owners;  ///< The pool of each allocation, by address; null for a graph.
};

/// The one MemoryPools.
MemoryPools& memory_pools();

/// The properties of a pool of the card's own memory.
cudaMemPoolProps device_pool_properties();

/// Fails unless a pool with these properties is one of the card's own memory.
/// @throws Failure, Unsupported
void check_pool_properties(const cudaMemPoolProps& wanted);

/// Notes that the next work to be queued frees a region, which may be a pool's or a graph's.
void note_free(Region& region);

/// What a graph's node allocates. It has one address for all launches, and memory from the node until a free.
/// Nodes and queued operations share it, and with the last of them its region goes or becomes an ordinary
/// one.
class GraphAllocation {
 public:
  /// Reserves the address.
  /// @throws Failure if the card has no room.
  static std::shared_ptr<GraphAllocation> make(size_t bytes, LineId line);

  /// The one that starts at an address.
  /// @throws Failure if there is none.
  static std::shared_ptr<GraphAllocation> at(uint64_t address);

  /// Only for make().
  explicit GraphAllocation(const Region& region) : address_(region.address), bytes_(region.size) {}
  GraphAllocation(const GraphAllocation&) = delete;
  GraphAllocation& operator=(const GraphAllocation&) = delete;
  ~GraphAllocation();

  /// Its first byte.
  [[nodiscard]] uint64_t address() const { return address_; }

  /// Its size.
  [[nodiscard]] size_t bytes() const { return bytes_; }

  /// Whether it will be allocated once all queued work has run.
  [[nodiscard]] bool is_allocated() const;

  /// Says that its allocation, or a free, is being queued.
  void set_allocated(bool is_allocated) const;

  bool is_freed_by_its_graph = false;  ///< Then nothing else may free it.

 private:
  /// Null once cudaDeviceReset has taken it.
  [[nodiscard]] Region* region() const;

  uint64_t address_;
  size_t bytes_;
};

/// Fails with cudaErrorMemoryAllocation.
[[noreturn]] void fail_to_allocate(size_t bytes);

}  // namespace warpschool::sim
