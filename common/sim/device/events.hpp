/// @file
/// What the simulator announces while a program runs. The core only says what happened; the checkers listen,
/// decide what it means and put it into words.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "sim/device/agents.hpp"
#include "sim/device/lanes.hpp"
#include "sim/device/region.hpp"

namespace warpschool::sim {

/// The size of a grid or a block, or an index into one.
struct Dim3 {
  uint32_t x = 1;  ///< Varies fastest.
  uint32_t y = 1;  ///< The second dimension.
  uint32_t z = 1;  ///< Varies slowest.

  /// How many elements a grid or block of this size has.
  [[nodiscard]] uint64_t count() const { return uint64_t{x} * y * z; }
  /// The index of its nth element.
  [[nodiscard]] Dim3 index_of(uint64_t n) const {
    return {static_cast<uint32_t>(n % x), static_cast<uint32_t>(n / x % y), static_cast<uint32_t>(n / x / y)};
  }
};

/// Counts the pieces of work from 1, in the order in which they were queued.
using WorkNumber = uint64_t;

/// What has queued a piece of work.
enum class Source : uint8_t {
  stream,             ///< The host, in a stream.
  per_thread_stream,  ///< The host, in the default stream of one of its threads.
  graph,              ///< The launch of a graph.
  kernel,             ///< A thread of a kernel.
};

/// How much of a kernel, or of work that descends from it, comes before another of its descendants.
struct Precedence {
  bool is_whole = false;  ///< All of it does.
  size_t launch = 0;      ///< If not 0: what came before its launch of the descendant with this number.
};

/// One piece of work in a stream: a kernel launch, a copy, or another operation.
struct Work {
  std::string name;                 ///< The kernel's bare name, or the runtime call's.
  LineId line = no_line;            ///< The host line that queued it.
  bool is_kernel = false;           ///< Whether it is a launch.
  Dim3 grid;                        ///< For a kernel.
  Dim3 block;                       ///< For a kernel.
  size_t stream = 0;                ///< 0 for the default stream.
  std::string symbol;               ///< For a kernel: its mangled name.
  size_t dynamic_shared_bytes = 0;  ///< For a kernel: for each block.
  bool may_talk_to_host =
      false;     ///< It is a kernel with accesses that include the host, and there is host memory.
  Dim3 cluster;  ///< For a kernel: the blocks in each of its thread block clusters.
  /// For a programmatic dependent launch: the work before it in its stream, which may still run until this
  /// one's `griddepcontrol.wait`; or 0.
  WorkNumber primary = 0;
  bool may_launch_dependents =
      false;  ///< It is a kernel that can let such a launch start before it has ended.

  WorkNumber number = 0;   ///< Its own.
  WorkNumber horizon = 0;  ///< All work with a lower number must finish before it starts.
  /// Whether the work with some number must. It can be asked only while this one runs.
  std::function<bool(WorkNumber)> follows = [](WorkNumber) { return true; };
  bool is_awaited = false;  ///< It runs because the host waits.
  bool is_alone = false;    ///< All other work is certain to run wholly before or wholly after it.

  Source source = Source::stream;  ///< What has queued it.
  /// Work from a kernel has the `number` of the host's launch that it descends from, and this counts it
  /// from 1.
  size_t descendant = 0;
  /// For such work, while it runs: how much of another with the same `number` comes before it.
  std::function<Precedence(size_t descendant)> precedence_of_relative;

  /// How much of work that has run comes before this, which is running.
  [[nodiscard]] Precedence precedence_of(const Work& earlier) const {
    if (descendant != 0 && earlier.number == number) return precedence_of_relative(earlier.descendant);
    return {follows(earlier.number)};
  }
};

/// Where in the grid, and in the source, something happens.
struct Place {
  uint64_t block = 0;     ///< Counted through the grid, x fastest.
  int warp = 0;           ///< Within the block.
  LineId line = no_line;  ///< The user's innermost line.

  /// The number within the block of the thread in this lane.
  [[nodiscard]] int thread(int lane) const { return warp * warp_size + lane; }
};

/// What an access does to memory.
enum class Action : uint8_t { load, store, atomic };

/// The threads with which an access or a fence may communicate.
enum class Scope : uint8_t {
  none,     ///< A plain access: none.
  block,    ///< Its own block's.
  cluster,  ///< Its own cluster's.
  device,   ///< All.
};

/// How an instruction takes part in the memory model.
struct Ordering {
  Scope scope = Scope::none;   ///< Not `none` for an atomic or volatile access, which PTX calls strong.
  bool is_volatile = false;    ///< Strong only by being volatile.
  bool includes_host = false;  ///< Volatile, or for the whole system, so the host may watch it.
  bool releases = false;       ///< It acts as if a fence came first, but only for its own address.
  bool acquires = false;       ///< Likewise for a fence after it.
  bool draws_ticket = false;   ///< An atomic that counts, and returns the count before it.
  bool is_read_only = false;   ///< `ld.global.nc`, whose cache does not see the kernel's stores.
  bool bypasses_l1 = false;    ///< `ld.cg` or `ld.cv`, which no stale line of the SM's own cache can answer.
  bool starts_cas_loop = false;  ///< A plain load of what a compare-and-swap will then check.
  bool is_update = false;  ///< A volatile store of a value that was computed from a load of the same address.
  bool is_on_mbarrier = false;  ///< An operation on an mbarrier: a store to initialise one, and else a load.
};

/// One instruction's access to one region, by up to 32 lanes. It is in bounds, and about to happen.
struct Access {
  Place place;                       ///< Whose.
  Action action;                     ///< What it does.
  Ordering ordering;                 ///< What it promises.
  Region& region;                    ///< What it touches.
  const PerLane<uint64_t>& offsets;  ///< Each lane's first byte; for an absent lane, another's.
  LaneMask lanes;                    ///< Which lanes take part.
  size_t width;                      ///< Bytes for each lane.
  /// The instruction belongs to cooperative groups, whose authors know when a warp's lanes move in step.
  bool trusts_warp = false;
  bool continues = false;      ///< Other lanes of this instruction touched another region just before.
  bool is_contiguous = false;  ///< All 32 lanes take part, and each starts where the one before ends.
  /// Who makes it. A bulk copy or a product has one lane, and a range of any length as its `width`.
  Agent agent = Agent::thread;

  /// Whether it may poll or set a flag of the host's.
  [[nodiscard]] bool talks_to_host() const { return ordering.includes_host && region.is_on_host(); }
};

/// Something at which threads arrive and wait: a named barrier, an mbarrier or a cluster's barrier. What a
/// thread did before it arrived in one phase comes before what another does once it has waited for that
/// phase's end.
struct SyncObject {
  static constexpr uint64_t cluster_barrier = 16;  ///< The ids below this are those of the named barriers.
  static constexpr uint64_t first_mbarrier = 32;   ///< An mbarrier's id is this plus its shared address.

  uint64_t id = 0;     ///< Within its block.
  uint64_t block = 0;  ///< The block that has it. A cluster's barrier is its first block's.
};

/// The memory for which `fence.proxy.async` orders a thread's accesses with those of the async proxy.
struct ProxyFence {
  bool covers_shared = true;  ///< Shared memory.
  bool covers_global = true;  ///< All other memory.
};

/// An mbarrier: a phase ends once all its arrivals have come, and all the bytes that it was told to expect.
struct Mbarrier {
  uint64_t phase = 0;               ///< How many have ended.
  int64_t expected_arrivals = 0;    ///< In each phase.
  int64_t pending_arrivals = 0;     ///< Still to come in this one.
  int64_t expected_bytes = 0;       ///< In this phase so far.
  int64_t arrived_bytes = 0;        ///< Likewise.
  LineId initialized_at = no_line;  ///< Its `mbarrier.init`.
  LineId expected_at = no_line;     ///< This phase's last `expect_tx`.
  LineId copied_at = no_line;       ///< The last copy that has completed on this phase.
  bool has_copies = false;          ///< Whether any has.
  bool hides_last_phase = false;    ///< Copies have ended the last phase, and no thread has tested it yet.
};

/// A wrong use of an mbarrier.
struct MbarrierFault {
  /// What is wrong.
  enum class Reason {
    uninitialized,  ///< It has not been initialised, or has been invalidated or overwritten since.
    misplaced,      ///< It is not in shared memory, or is another block's and the operation needs its own.
    bad_count,      ///< `count` is outside what an mbarrier can hold.
    too_many_arrivals,  ///< `count` arrivals come, which is more than are pending.
    too_many_bytes,     ///< All arrivals have come, and more bytes than were expected.
    never_completes,    ///< The actor waits for it, and no thread is left that could end the phase.
  };

  Reason reason;        ///< What is wrong.
  Place place;          ///< Where the thread is.
  int lane;             ///< Which thread of that warp.
  const Label& memory;  ///< What holds the mbarrier.
  uint64_t offset;      ///< Where in it.
  Mbarrier state;       ///< As it is now.
  int64_t count = 0;    ///< See Reason.
};

/// What a shuffle has passed between a warp's lanes.
struct Shuffle {
  const PerLane<uint8_t>& sources;  ///< The lane that each lane has read.
  const PerLane<uint64_t>& values;  ///< What each lane brought.
  LaneMask undefined;               ///< The lanes whose result is undefined.
};

/// A runtime call's read or write of device memory, about to happen.
struct Transfer {
  Action action;         ///< A load or a store.
  const Region& region;  ///< What it touches.
  size_t offset;         ///< Its first byte.
  size_t bytes;          ///< Its length.
};

/// Who does something: a kernel's thread, or the host.
struct Actor {
  LineId line = no_line;  ///< At which line.
  uint64_t block = 0;     ///< For a thread: its block.
  int thread = -1;        ///< Its number in the block, or -1 for the host.
  std::string call;       ///< For the host: the runtime call, or empty for the program's own code.

  /// The thread in one lane of a warp.
  static Actor in(const Place& place, int lane) { return {place.line, place.block, place.thread(lane)}; }
};

/// Host code touches managed or pinned memory without having waited for the work that uses it.
struct HostRace {
  const Label& memory;  ///< What both touch.
  uint64_t offset;      ///< Where in it.
  size_t width;         ///< Of a kernel's access; 0 for a copy.
  LineId host_line;     ///< Where the host does so.
  Action host_action;   ///< A load or a store.
  Actor work;           ///< The line of the work's access, and its name.
  Action work_action;   ///< What the work does.
};

/// Two accesses to one place that nothing orders. The running work makes the later one.
struct Race {
  const Label& memory;    ///< What they touch.
  uint64_t offset;        ///< Where in it.
  size_t width;           ///< In bytes.
  Actor earlier;          ///< Who came first in this run.
  Action earlier_action;  ///< A load or a store.
  Actor later;            ///< Who came second.
  Action later_action;    ///< A load or a store.
  bool spans_work;        ///< Whether the earlier one belongs to another launch or copy.
};

/// What a test harness knows of a buffer's values.
struct Layout {
  size_t number_bytes = 0;   ///< The size of one number. An element may hold several.
  bool is_integral = false;  ///< Whether they are ints.
  int row_length = 0;        ///< Not 0 for a row-major matrix.
  int column_length = 0;     ///< Not 0 for a column-major one.
};

/// An access that cannot be carried out.
struct BadAccess {
  /// Why not.
  enum class Reason {
    outside,         ///< It is not wholly inside the region.
    misaligned,      ///< Its address is no multiple of its width.
    freed,           ///< The region has been freed.
    read_only,       ///< It writes constant memory.
    not_global,      ///< The instruction is for global memory, and the address is shared or local.
    local_atomic,    ///< An atomic on a thread's local memory.
    unmapped,        ///< The address is null, the host's, or made up.
    freed_by_host,   ///< The host hands CUDA's memory to `free` or `delete`.
    device_on_host,  ///< The host follows a device pointer.
  };

  Reason reason;                    ///< Why not.
  Actor actor;                      ///< Whose.
  Action action;                    ///< What it would do.
  uint64_t address;                 ///< Its first byte.
  size_t width;                     ///< In bytes; 0 when unknown.
  const Region* region;             ///< The region that it was meant for, if any.
  bool may_be_signed_byte = false;  ///< The code that formed the address widens a signed byte somewhere.
  size_t alignment = width;         ///< What its address must be a multiple of.
};

/// A subscript that lies outside its dimension, in an access that still lies inside the array.
struct RowOverrun {
  Actor actor;         ///< Whose.
  const Label& array;  ///< What it touches.
  uint64_t offset;     ///< Where in it.
  int64_t index;       ///< The subscript.
  size_t length;       ///< Of that dimension.
};

/// Where an undefined value came from.
struct Origin {
  /// The ways in which one arises.
  enum class Cause {
    unset_variable,
    unwritten_memory,
    absent_lane,
    copy_in_flight,
    read_before_wait,
    product_in_flight,
    accumulator_before_wait
  };

  Cause cause = Cause::unset_variable;  ///< How it arose.
  Actor actor;                          ///< The first to meet it at that line.
  Dim3 grid;                            ///< Of that thread's launch.
  Dim3 block;                           ///< Of that thread's launch.
  Label memory;                         ///< For unwritten memory: which.
  size_t offset = 0;                    ///< For unwritten memory: where.
  size_t width = 0;                     ///< For unwritten memory: how many bytes.
  int source_lane = 0;                  ///< For an absent lane: which.
  bool source_is_live = false;          ///< For an absent lane: it is running, but outside the mask.
  LineId copied_at = no_line;  ///< For what an asynchronous copy or product has yet to fill: that one.
};

/// An undefined value comes to matter.
struct UndefinedUse {
  /// How it matters.
  enum class Use { address, branch, printed, output, copied_to_host };

  Use use;                         ///< How it matters.
  const Origin& origin;            ///< Where it came from.
  Actor actor;                     ///< Who uses it.
  const Region* region = nullptr;  ///< For an output or a copy: the region that holds it.
  size_t offset = 0;               ///< Where in that region.
};

/// A warp-wide instruction whose mask is wrong.
struct MaskFault {
  Actor actor;            ///< A thread that runs the instruction.
  std::string operation;  ///< Such as "shuffle".
  LaneMask mask;          ///< The mask that it gives.
  Actor awaited;          ///< A thread in the mask that waits elsewhere; the host if the actor is not in it.
  bool awaited_at_barrier;       ///< Whether it waits at a barrier and not at another warp-wide instruction.
  bool is_aligned = false;       ///< The instruction has no mask: all 32 lanes must run it together.
  bool awaited_is_gone = false;  ///< For such a one: the awaited lane has exited, or was never launched.
};

/// A load or store of a whole matrix, by `wmma`, `ldmatrix` or `stmatrix`, that breaks their rules.
struct MatrixFault {
  /// Which rule.
  enum class Reason {
    misaligned_row,    ///< A row for `ldmatrix` or `stmatrix` starts at no multiple of the alignment.
    misaligned_start,  ///< A matrix for `wmma` does.
    bad_stride,        ///< Its leading dimension is no such multiple.
    lanes_disagree,    ///< The actor names another matrix than lane 0 does.
    wrong_space,       ///< A row is not in shared memory, or a matrix for `wmma` is in local memory.
  };

  Reason reason;          ///< Which rule.
  Actor actor;            ///< Who breaks it.
  std::string operation;  ///< Such as "`ldmatrix`".
  const Region& region;   ///< What the address lies in.
  uint64_t address;       ///< The actor's.
  int alignment;          ///< In bytes.
  int element_bits;       ///< The width of an element.
  uint32_t stride;        ///< For `wmma`: the actor's leading dimension, in elements.
};

/// Something that ends a kernel or the program at once.
struct Stop {
  /// What.
  enum class Reason {
    assertion,
    trap,
    bad_call,
    stack_overflow,
    endless_loop,
    budget_spent,
    deadlock,
    incomplete_barrier,
    incomplete_cluster_barrier,
    incomplete_warpgroup,
    warpgroup_disagrees,
    bad_cluster_rank,
    bad_source_size,
    unsupported
  };

  Reason reason;       ///< What.
  Actor actor;         ///< Who was running.
  std::string detail;  ///< The failed condition, the blocks that fill the card, or what is not supported.
};

/// A runtime call that returns an error.
struct ApiError {
  Actor actor;              ///< Which call, where.
  int code;                 ///< The cudaError_t.
  std::string name;         ///< Such as "cudaErrorInvalidValue".
  std::string explanation;  ///< What was wrong with the call, with its numbers.
  bool is_launch;           ///< Whether it refused to launch a kernel.
  bool is_out_of_memory;    ///< The card is full, which need not be the program's fault.
};

struct BadBulkCopy;
struct Instruction;
struct TextureFault;

/// Thrown when a block that runs ahead of its turn, on another thread of the host, cannot go on there.
struct MustRunInOrder {};

/// How much an observer hears of a kernel. Each level has the ones before it, and costs more.
enum class Detail {
  no_accesses,    ///< Blocks, synchronisation and faults.
  device_memory,  ///< Accesses to memory that other blocks can see too.
  all_memory,     ///< Accesses to a block's own memory too.
  instructions,   ///< Every instruction too. All blocks then run on one thread of the host.
};

/// Listens to the simulator. Override only what you need.
class Observer {
 public:
  virtual ~Observer() = default;

  /// How much it wants to hear of the kernel that has just begun.
  [[nodiscard]] virtual Detail detail() const { return Detail::no_accesses; }

  /// For Detail::all_memory: an observer that takes its place for blocks that run ahead on another thread.
  /// That one hears each of their events at once, and throws MustRunInOrder if it has anything to report.
  /// This one hears them later, without the accesses to the blocks' own memory.
  [[nodiscard]] virtual std::unique_ptr<Observer> make_block_observer() const { throw MustRunInOrder(); }

  /// A test harness describes an input or an output of the next call.
  virtual void on_layout(const Region&, const Layout&) {}
  /// A test harness calls the code under test; `is_repeat` if with the same size as the last time.
  virtual void on_call_begin(bool /*is_repeat*/) {}
  /// That call has returned and its work has run.
  virtual void on_call_end() {}
  /// The program ends.
  virtual void on_exit() {}

  /// A region has been allocated.
  virtual void on_allocate(const Region&) {}
  /// A region is about to be freed or to go out of use.
  virtual void on_release(const Region&, const Actor&) {}
  /// A runtime call fails.
  virtual void on_api_error(const ApiError&) {}
  /// The program shows that it has seen this error code, by fetching it or asking for its name.
  virtual void on_error_noticed(int /*code*/) {}

  /// A copy has been queued behind work that waits for the host, and is going to touch these bytes.
  virtual void on_transfer_held(const Work&, const Transfer&) {}
  /// A host function starts, or a kernel talks to the host. The host may now know that work has got so far.
  virtual void on_signal_to_host() {}
  /// A piece of work starts. It stays alive until on_work_end().
  virtual void on_work_begin(const Work&) {}
  /// It has finished, or been stopped.
  virtual void on_work_end(const Work&) {}
  /// The host has now waited for this piece of work.
  virtual void on_waited_for(WorkNumber) {}
  /// The host has waited for all work so far.
  virtual void on_idle() {}
  /// A copy or a fill touches a region.
  virtual void on_transfer(const Transfer&) {}
  /// A cudaMemcpy from pageable memory, which has returned already, has now reached the device.
  virtual void on_upload_end(const Transfer&) {}
  /// A stream has come to the cudaMallocAsync that made this region.
  virtual void on_allocate_in_stream(const Region&) {}
  /// A free is about to run that has not waited for the device.
  virtual void on_free_in_stream(const Region&) {}
  /// The host touches memory too early.
  virtual void on_host_race(const HostRace&) {}
  /// A host function has changed the pageable source of a copy behind it, which has taken its bytes already.
  virtual void on_stale_source(const Work& /*host_function*/, const Work& /*copy*/) {}
  /// A runtime call copies between ranges that overlap.
  virtual void on_overlapping_copy(const Actor&) {}

  /// A block starts, or goes on after giving way to others. The events that follow are its own.
  virtual void on_block_run(uint64_t /*block*/) {}
  /// A warp that is in a long loop, or that polls, gives way to others here.
  virtual void on_turn_end(const Place&) {}
  /// All the block's threads have exited.
  virtual void on_block_end(uint64_t /*block*/) {}
  /// These lanes are about to run an instruction. All lanes that come to a branch run it, taken or not.
  virtual void on_instruction(const Place&, const Instruction&, LaneMask) {}
  /// Lanes touch memory. Only from Detail::device_memory on.
  virtual void on_access(const Access&) {}
  /// All live threads of the block pass a barrier.
  virtual void on_barrier(const Place&) {}
  /// These lanes pass a `__syncwarp` together; `is_whole_warp` if no other lane is live.
  virtual void on_warp_sync(const Place&, LaneMask, bool /*is_whole_warp*/) {}
  /// These lanes run a fence.
  virtual void on_fence(const Place&, LaneMask, const Ordering&) {}
  /// These lanes run `fence.proxy.async`.
  virtual void on_proxy_fence(const Place&, LaneMask, ProxyFence) {}
  /// These lanes arrive at an object of their cluster.
  virtual void on_arrive(const Place&, LaneMask, SyncObject) {}
  /// They arrive with `.relaxed`, which releases only what came before their last fence.
  virtual void on_relaxed_arrive(const Place&, LaneMask, SyncObject) {}
  /// All that an object was waiting for has arrived, and its next phase begins.
  virtual void on_phase_end(SyncObject) {}
  /// These lanes have waited for the end of an object's last phase.
  virtual void on_wait(const Place&, LaneMask, SyncObject) {}
  /// They have waited with `.relaxed`, which acquires nothing until their next fence.
  virtual void on_relaxed_wait(const Place&, LaneMask, SyncObject) {}
  /// Each of these lanes issues an asynchronous operation. Its accesses follow.
  virtual void on_async_issue(const Place&, LaneMask, Agent) {}
  /// The operation that was issued last will have brought so many bytes when this mbarrier's phase ends.
  virtual void on_complete_tx(const Place&, Agent, SyncObject, uint32_t /*bytes*/) {}
  /// Each `cp.async` that these lanes have issued will have completed when this mbarrier's phase ends.
  virtual void on_copies_arrive(const Place&, LaneMask, SyncObject) {}
  /// These lanes close a group of asynchronous operations.
  virtual void on_commit_group(const Place&, LaneMask, GroupKind) {}
  /// These lanes wait for all their groups but the newest few.
  virtual void on_wait_for_groups(const Place&, LaneMask, GroupKind, uint32_t /*pending*/) {}
  /// A thread queues the work with this Work::descendant.
  virtual void on_device_launch(const Place&, int /*lane*/, size_t /*descendant*/) {}
  /// These lanes run `griddepcontrol.wait`, in a kernel that has a Work::primary.
  virtual void on_wait_for_primary(const Place&, LaneMask) {}
  /// These lanes have run a shuffle.
  virtual void on_shuffle(const Place&, LaneMask) {}
  /// What that shuffle has passed. Only for Detail::instructions.
  virtual void on_shuffled_values(const Place&, LaneMask, const Shuffle&) {}
  /// The race checker has found a race. Only Diagnostics::race_observer is told. The program goes on.
  virtual void on_race(const Race&) {}
  /// An undefined value matters. The program goes on.
  virtual void on_undefined_use(const UndefinedUse&) {}
  /// A subscript leads from one row into another. The program goes on.
  virtual void on_row_overrun(const RowOverrun&) {}
  /// A block passes the barrier at this line without a thread that went round it and has exited.
  virtual void on_barrier_skipped(const Actor& /*waiting*/, int /*absent_thread*/) {}

  /// An access cannot be carried out. This and the events below end the kernel.
  virtual void on_bad_access(const BadAccess&) {}
  /// A bulk or tensor copy cannot be carried out.
  virtual void on_bad_bulk_copy(const BadBulkCopy&) {}
  /// Two threads of a block wait at different barriers.
  virtual void on_barrier_mismatch(const Actor&, const Actor&) {}
  /// A texture or a surface is misused. A mere warning lets the kernel go on.
  virtual void on_texture_fault(const TextureFault&) {}
  /// An mbarrier is used wrongly.
  virtual void on_mbarrier_fault(const MbarrierFault&) {}
  /// A mask is wrong.
  virtual void on_mask_fault(const MaskFault&) {}
  /// A matrix cannot be loaded or stored.
  virtual void on_matrix_fault(const MatrixFault&) {}
  /// Anything else ends it.
  virtual void on_stop(const Stop&) {}
};

}  // namespace warpschool::sim
