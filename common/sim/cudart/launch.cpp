/// @file
/// Launching kernels, and asking about them.
#include <span>
#include <utility>

#include "sim/cudart/host_stack.hpp"
#include "sim/cudart/registry.hpp"
#include "sim/exec/grid.hpp"

namespace warpschool::sim {
namespace {

/// What a launch with too few or too many threads or blocks fails with.
constexpr cudaError_t bad_shape =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;

/// What stands between `<<<` and `>>>`.
struct Configuration {
  dim3 grid;
  dim3 block;
  size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
  LineId line = no_line;
  bool is_cooperative = false;
};

// nvcc turns `kernel<<<...>>>(a, b)` into a push of the configuration and a call of a generated function,
// which pops it and launches. Only the push comes straight from the user's line.
thread_local std::vector<Configuration> pushed;
thread_local LineId popped_line = no_line;

struct KernelLimits {
  size_t static_shared_bytes = 0;
  size_t most_dynamic_shared_bytes = 0;
  uint64_t most_threads = spec().threads_per_block;
};

KernelLimits& limits_of(Function& kernel) {
  static auto& known = *new std::map<const Function*, KernelLimits>;
  if (const auto found = known.find(&kernel); found != known.end()) return found->second;
  const size_t shared_bytes = runtime().program.static_shared_bytes(kernel);
  KernelLimits limits{shared_bytes,
                      spec().shared_bytes_per_block - std::min(shared_bytes, spec().shared_bytes_per_block)};
  if (kernel.syntax->max_threads != 0)
    limits.most_threads = std::min(limits.most_threads, kernel.syntax->max_threads);
  return known[&kernel] = limits;
}

[[noreturn]] void refuse_launch(cudaError_t code, const std::string& explanation) {
  throw Failure{code, explanation, true};
}

void check_extents(const char* whole, const char* parts, Dim3 size, const std::array<uint32_t, 3>& largest) {
  const std::array extents{size.x, size.y, size.z};
  for (size_t axis = 0; axis < extents.size(); ++axis) {
    if (extents[axis] != 0 && extents[axis] <= largest[axis]) continue;
    refuse_launch(bad_shape, fmt::format("the {} has {} {} in {}, and must have 1 to {}", whole,
                                         extents[axis], parts, "xyz"[axis], largest[axis]));
  }
}

void check(const Launch& launch, const KernelLimits& limits) {
  const Dim3 block = launch.work.block;
  check_extents("block", "threads", block, spec().largest_block);
  check_extents("grid", "blocks", launch.work.grid, spec().largest_grid);
  if (std::cmp_greater(block.count(), spec().threads_per_block)) {
    refuse_launch(bad_shape, fmt::format("a block of {} x {} x {} has {} threads, and may have {}", block.x,
                                         block.y, block.z, block.count(), spec().threads_per_block));
  }
  if (block.count() > limits.most_threads) {
    refuse_launch(cudaErrorInvalidValue,
                  fmt::format("the block has {} threads, and the kernel's __launch_bounds__ allow {}",
                              block.count(), limits.most_threads));
  }
  if (const int registers = launch.kernel->machine_registers;
      std::cmp_greater(block.count(), spec().resident_threads(registers))) {
    refuse_launch(
        cudaErrorLaunchOutOfResources,
        fmt::format("each thread of `{}` needs {} registers, so an SM's {} are enough for a block of {} "
                    "threads, and this one has {}",
                    launch.work.name, registers, spec().registers_per_sm, spec().resident_threads(registers),
                    block.count()));
  }
  if (launch.work.dynamic_shared_bytes > limits.most_dynamic_shared_bytes) {
    refuse_launch(cudaErrorInvalidValue,
                  fmt::format("it asks for {} bytes of dynamic shared memory, and may have {}",
                              launch.work.dynamic_shared_bytes, limits.most_dynamic_shared_bytes));
  }
}

void run(Launch& launch, bool is_cooperative) {
  Device& device = runtime().device;
  Region* barrier = nullptr;
  if (is_cooperative) {
    constexpr size_t barrier_bytes = 16;
    barrier = device.memory.allocate({.name = "the grid's barrier"}, barrier_bytes);
    if (barrier == nullptr) throw std::bad_alloc();
    device.announce(&Observer::on_allocate, *barrier);
    barrier->taints.set(0, barrier_bytes, defined);
    launch.grid_barrier = barrier->address;
  }
  Grid(runtime().program, launch).run();
  if (barrier != nullptr) device.release(*barrier, {});
}

/// A kernel may use the host's memory that its arguments point into, and any `__managed__` variable.
void watch_host_memory(const Launch& launch) {
  Runtime& state = runtime();
  const auto watch = [&](const Region* region) {
    if (region != nullptr) state.host_watch.watch(*region, 0, region->size, Action::store);
  };
  for (size_t offset = 0; offset + sizeof(uint64_t) <= launch.arguments.size(); offset += sizeof(uint64_t)) {
    uint64_t address = 0;
    std::memcpy(&address, &launch.arguments[offset], sizeof address);
    watch(state.device.memory.find(address));
  }
  for (const Region* variable : state.program.managed_variables()) watch(variable);
}

void enqueue_launch(const void* function, void** arguments, const Configuration& wanted) {
  Function& kernel = kernel_at(function);
  const KernelLimits& limits = limits_of(kernel);
  Launch launch{.kernel = &kernel,
                .work = {.name = bare_name(kernel.syntax->name),
                         .line = wanted.line,
                         .is_kernel = true,
                         .grid = {wanted.grid.x, wanted.grid.y, wanted.grid.z},
                         .block = {wanted.block.x, wanted.block.y, wanted.block.z},
                         .stream = stream_of(wanted.stream),
                         .symbol = kernel.syntax->name,
                         .dynamic_shared_bytes = wanted.shared_bytes}};
  check(launch, limits);
  launch.resident_blocks =
      spec().sm_count * spec().resident_blocks(launch.work.block.count(),
                                               limits.static_shared_bytes + wanted.shared_bytes,
                                               kernel.machine_registers);
  if (wanted.is_cooperative && launch.work.grid.count() > launch.resident_blocks) {
    refuse_launch(cudaErrorCooperativeLaunchTooLarge,
                  fmt::format("all {} blocks of a cooperative launch must run at once, and the card holds {}",
                              launch.work.grid.count(), launch.resident_blocks));
  }

  const std::vector<size_t> offsets = parameter_offsets(*kernel.syntax);
  launch.arguments.resize(offsets.back());
  for (size_t i = 0; i < kernel.syntax->parameters.size(); ++i) {
    std::memcpy(launch.arguments.data() + offsets[i], arguments[i], kernel.syntax->parameters[i].size);
  }
  runtime().streams.enqueue(launch.work, [launch, is_cooperative = wanted.is_cooperative](
                                             const Work&) mutable { run(launch, is_cooperative); });
  watch_host_memory(launch);
}

cudaError_t launch_kernel(const void* function, void** arguments, Configuration wanted) {
  const LineId chevrons = std::exchange(popped_line, no_line);
  return api(
      "the launch",
      [&](const Actor& call) {
        wanted.line = call.line;
        enqueue_launch(function, arguments, wanted);
      },
      chevrons);
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): nvcc chose these names.
extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
  const std::lock_guard lock(runtime().mutex);
  pushed.push_back({grid, block, shared_bytes, stream, host_line(runtime().device.lines)});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, void* stream) {
  if (pushed.empty()) return cudaErrorMissingConfiguration;
  const Configuration top = pushed.back();
  pushed.pop_back();
  *grid = top.grid;
  *block = top.block;
  *shared_bytes = top.shared_bytes;
  *static_cast<cudaStream_t*>(stream) = top.stream;
  popped_line = top.line;
  return cudaSuccess;
}

/// CUDA 13 launches through a handle. Here that is the kernel's host address.
cudaError_t __cudaGetKernel(const void** handle, const void* function) {
  *handle = function;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void* handle, dim3 grid, dim3 block, void** arguments,
                               size_t shared_bytes, cudaStream_t stream) {
  return launch_kernel(handle, arguments, {grid, block, shared_bytes, stream});
}

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  return launch_kernel(function, arguments, {grid, block, shared_bytes, stream});
}

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  return launch_kernel(function, arguments, {grid, block, shared_bytes, stream, no_line, true});
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* function, void** arguments) {
  return api(__func__, [&](const Actor& call) {
    require(config != nullptr, "the configuration is null");
    Configuration wanted{config->gridDim, config->blockDim, config->dynamicSmemBytes, config->stream,
                         call.line};
    for (const cudaLaunchAttribute& attribute : std::span(config->attrs, config->numAttrs)) {
      if (attribute.id == cudaLaunchAttributeClusterDimension) throw Unsupported("thread-block clusters");
      if (attribute.id == cudaLaunchAttributeCooperative)
        wanted.is_cooperative = attribute.val.cooperative != 0;
    }
    enqueue_launch(function, arguments, wanted);
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* result, const void* function) {
  return api(__func__, [&](const Actor&) {
    Function& kernel = kernel_at(function);
    cudaFuncAttributes attributes{};
    attributes.sharedSizeBytes = limits_of(kernel).static_shared_bytes;
    attributes.maxDynamicSharedSizeBytes = static_cast<int>(limits_of(kernel).most_dynamic_shared_bytes);
    attributes.maxThreadsPerBlock = std::min(static_cast<int>(limits_of(kernel).most_threads),
                                             spec().resident_threads(kernel.machine_registers));
    attributes.numRegs = kernel.machine_registers != 0 ? kernel.machine_registers
                                                       : spec().registers_per_sm / spec().threads_per_block;
    attributes.ptxVersion = kernel.unit->module.architecture;
    attributes.binaryVersion = spec().compute_capability;
    give(result, attributes);
  });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  return api(__func__, [&](const Actor&) {
    KernelLimits& limits = limits_of(kernel_at(function));
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
    require(value >= 0 && limits.static_shared_bytes + value <= spec().opt_in_shared_bytes(),
            fmt::format("a block of this card can have {} KiB of shared memory in all",
                        spec().opt_in_shared_bytes() >> 10)
                .c_str());
    limits.most_dynamic_shared_bytes = value;
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* function, cudaFuncCache) {
  return api(__func__, [&](const Actor&) { kernel_at(function); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* function,
                                                                   int threads, size_t shared_bytes,
                                                                   unsigned) {
  return api(__func__, [&](const Actor&) {
    require(threads > 0, "the block has no threads");
    Function& kernel = kernel_at(function);
    give(blocks, spec().resident_blocks(threads, limits_of(kernel).static_shared_bytes + shared_bytes,
                                        kernel.machine_registers));
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function, int threads,
                                                          size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, threads, shared_bytes, 0);
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace warpschool::sim
