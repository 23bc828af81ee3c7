/// @file
/// Checks what a kernel queues, and hands it to the queue's Descendants.
#include "sim/host/device_runtime.hpp"

#include "sim/host/capture.hpp"
#include "sim/host/registry.hpp"

namespace warpschool::sim {
namespace {

// The handles cudaStreamTailLaunch and cudaStreamFireAndForget. Those below them name the default stream.
constexpr uint64_t tail_launch_stream = 3;
constexpr uint64_t fire_and_forget_stream = 4;

std::string caller_of(const BuiltinCall& call) {
  const Work& work = call.step.executor.launch.work;
  return thread_name(Actor::in(call.step.place(), call.lane), work.grid, work.block);
}

report::Note note_on_call(const BuiltinCall& call, const std::string& remark) {
  return {runtime().diagnostics.locate(call.step.place().line), caller_of(call) + " " + remark};
}

/// "shared" or "local" if a word of an argument points to such memory, or else null. In a struct the word may
/// be two ints, so there it must also lie where a variable could.
const char* private_space_of(const BuiltinCall& call, uint64_t word, bool is_in_struct) {
  const auto offset = static_cast<uint32_t>(word);
  if (in_window(word, local_window)) return !is_in_struct || offset >= slot_offset(0) ? "local" : nullptr;
  if (!is_shared_pointer(word)) return nullptr;
  const Executor& parent = call.step.executor;
  const size_t bytes = parent.layout.static_bytes + parent.launch.work.dynamic_shared_bytes;
  return !is_in_struct || (bytes != 0 && offset < spec().reserved_shared_bytes + bytes) ? "shared" : nullptr;
}

/// A child would take such an address for one of its own memory, so the kernel ends here.
void check_pointers(const BuiltinCall& call, const ptx::Function& kernel,
                    const std::vector<void*>& arguments) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    const ptx::Variable& parameter = kernel.parameters[i];
    for (size_t at = 0; parameter.alignment >= sizeof(void*) && at < parameter.size; at += sizeof(void*)) {
      uint64_t word = 0;
      std::memcpy(&word, static_cast<const char*>(arguments[i]) + at, sizeof word);
      const char* space = private_space_of(call, word, parameter.element_size != sizeof word);
      if (space == nullptr) continue;
      runtime().diagnostics.add({Kind::bad_pointer,
                                 fmt::format("a pointer to {} memory is passed to a child grid", space),
                                 {note_on_call(call, fmt::format("passes it in argument {} of `{}`", i + 1,
                                                                 bare_name(kernel.name)))},
                                 "Shared memory belongs to one block and local memory to one thread, and "
                                 "both may be gone before the "
                                 "child starts. Pass the values themselves, or put them in global memory: a "
                                 "buffer from the host, or "
                                 "from malloc in the kernel."});
      throw KernelFault{KernelFault::Kind::illegal_address};
    }
  }
}

void check_room_for_child(const BuiltinCall& call) {
  const size_t most = runtime().queue.most_pending_launches;
  if (runtime().queue.descendants().pending() < most) return;
  runtime().diagnostics.add(
      {Kind::invalid_launch,
       "launch refused with cudaErrorLaunchPendingCountExceeded",
       {note_on_call(call, fmt::format("launches while {} launches from kernels are unfinished", most))},
       "The child does not run at all, and this is silent unless the thread calls cudaGetLastError(). Launch "
       "fewer and larger grids, or raise cudaLimitDevRuntimePendingLaunchCount with cudaDeviceSetLimit."});
  throw Failure{cudaErrorLaunchPendingCountExceeded, "too many launches are pending", true};
}

}  // namespace

GridRuntime& grid_runtime(const BuiltinCall& call) {
  static auto& state = *new GridRuntime;
  static_cast<void>(call.step.executor.device());  // The calls of all blocks have one order.
  const uint64_t run = runtime().queue.descendants().runs();
  if (state.run != run) state = {run};
  return state;
}

Descendants::Stream& device_stream(const BuiltinCall& call, uint64_t handle) {
  GridRuntime& grid = grid_runtime(call);
  if (handle < tail_launch_stream) {
    const auto [entry, is_new] = grid.block_streams.try_emplace(call.step.block.number);
    if (is_new) entry->second = runtime().queue.descendants().new_stream();
    return entry->second;
  }
  require(handle > fire_and_forget_stream, "the tail-launch and fire-and-forget streams take no events");
  require(grid.streams.contains(handle),
          "the stream has been destroyed, or was made by the host or by another grid");
  return grid.streams[handle];
}

void queue_child(const BuiltinCall& call, uint64_t stream, Work work, Operation operation) {
  Descendants& descendants = runtime().queue.descendants();
  Descendants::Stream of_its_own;
  if (stream == fire_and_forget_stream) of_its_own = descendants.new_stream();
  Descendants::Stream* queued_in = stream == tail_launch_stream       ? nullptr
                                   : stream == fire_and_forget_stream ? &of_its_own
                                                                      : &device_stream(call, stream);
  check_room_for_child(call);
  const size_t number = descendants.add({std::move(work), std::move(operation)}, queued_in);
  runtime().device.announce(&Observer::on_device_launch, call.step.place(), call.lane, number);
}

uint64_t open_launch(const BuiltinCall& call, const void* function, const Configuration& wanted) {
  const size_t bytes = std::max<size_t>(1, parameter_offsets(*kernel_at(function).syntax).back());
  Device& device = runtime().device;
  const Region* buffer =
      device.memory.allocate({.name = "the launch's arguments", .allocated_at = wanted.line}, bytes);
  if (buffer == nullptr) fail_to_allocate(bytes);
  device.announce(&Observer::on_allocate, *buffer);
  grid_runtime(call).launches[buffer->address] = {function, wanted};
  return buffer->address;
}

void finish_launch(const BuiltinCall& call, uint64_t arguments, uint64_t stream) {
  const auto open = grid_runtime(call).launches.extract(arguments);
  require(!open.empty(), "the arguments' buffer is not from cudaGetParameterBufferV2");
  Region& buffer = *runtime().device.memory.find(arguments);
  std::vector<uint8_t> bytes(buffer.data, buffer.data + buffer.size);
  runtime().device.release(buffer, Actor::in(call.step.place(), call.lane));

  const GridRuntime::OpenLaunch& launch = open.mapped();
  const ptx::Function& kernel = *kernel_at(launch.function).syntax;
  const std::vector<size_t> offsets = parameter_offsets(kernel);
  std::vector<void*> values(kernel.parameters.size());
  for (size_t i = 0; i < values.size(); ++i) values[i] = bytes.data() + offsets[i];
  check_pointers(call, kernel, values);
  NodeContent child;
  try {
    child = captured_from([&] { enqueue_launch(launch.function, values.data(), launch.wanted); });
  } catch (Failure& failure) {
    failure.code = cudaErrorInvalidConfiguration;  // The device's runtime has this one code for all reasons.
    throw;
  }
  queue_child(call, stream, std::move(child.work), std::move(child.operations.front()));
}

}  // namespace warpschool::sim
