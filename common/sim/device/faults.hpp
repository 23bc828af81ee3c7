/// @file
/// What can go wrong in a program, as data. The checkers put it into words.
#pragma once

#include <optional>

#include "sim/device/inspector.hpp"

namespace warpschool::sim {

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

  Reason reason;                              ///< What is wrong.
  Place place;                                ///< Where the thread is.
  int lane;                                   ///< Which thread of that warp.
  const Label& memory;                        ///< What holds the mbarrier.
  uint64_t offset;                            ///< Where in it.
  Mbarrier state;                             ///< As it is now.
  int64_t count = 0;                          ///< See Reason.
  const MbarrierFault* other_wait = nullptr;  ///< With `never_completes`: a wait at another line, if any.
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
  LineId copied_at = no_line;        ///< For what an asynchronous copy or product has yet to fill: that one.
  std::optional<NamedValues> index;  ///< For unwritten memory, under `-G`: the variables in the index.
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
    too_few_registers,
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

}  // namespace warpschool::sim
