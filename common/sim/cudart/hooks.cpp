/// @file
/// The simulator's side of sim/hooks.h.
#include "sim/host/host_faults.hpp"
#include "sim/host/runtime.hpp"

namespace warpschool::sim {
namespace {

/// A call's budget in warp instructions. A plain answer needs about one for each element; a single thread
/// that does all the work of a softmax in a debug build, a few hundred.
constexpr uint64_t base_budget = 50'000'000;
constexpr uint64_t budget_per_element = 500;

/// What warpsim_give_up_after() was given.
uint64_t instructions_until_giving_up = 0;
void (*on_giving_up)(int findings) = nullptr;

void give_up_call() {
  Diagnostics& diagnostics = runtime().diagnostics;
  diagnostics.end_call();
  on_giving_up(static_cast<int>(diagnostics.recorded().size()));
}

void mark(const void* data, size_t bytes, size_t element_bytes, const char* name, Role role) {
  const std::lock_guard lock(runtime_lock());
  runtime().queue.wait_for_all();  // The harness may have queued the copy or fill that prepares it.
  const auto address = reinterpret_cast<uint64_t>(data);
  Region* region = runtime().device.memory.find(address);
  if (region == nullptr || region->is_freed || bytes > region->address + region->size - address) {
    throw std::invalid_argument(fmt::format("`{}` does not lie inside one allocation", name));
  }
  region->role = role;
  region->label.name = name;
  region->label.element_size = element_bytes;
  region->label.begin = address - region->address;
  region->label.end = region->label.begin + bytes;
  if (role == Role::output) region->taints.set(region->label.begin, bytes, never_written);
}

/// Elements that were never written still hold the harness's poison, and it reports those itself.
void check_output(const Region& output) {
  const TaintMap& taints = output.taints;
  const size_t end = output.label.end;
  for (size_t at = output.label.begin; at < end && taints.may_have_origins();
       at = taints.end_of_run(at, end)) {
    if (taints.at(at) < first_origin) continue;
    const Device& device = runtime().device;
    return device.announce(
        UndefinedUse{UndefinedUse::Use::output, device.origins[taints.at(at)], {}, &output, at});
  }
}

}  // namespace

extern "C" {

int warpsim_present() { return 1; }

void warpsim_mark_input(const void* data, size_t bytes, size_t element_bytes, const char* name) {
  mark(data, bytes, element_bytes, name, Role::input);
}

void warpsim_mark_output(void* data, size_t bytes, size_t element_bytes, const char* name) {
  mark(data, bytes, element_bytes, name, Role::output);
}

void warpsim_mark_layout(const void* data, size_t number_bytes, int is_integral, int row_length,
                         int column_length) {
  const std::lock_guard lock(runtime_lock());
  const Region* region = runtime().device.memory.find(reinterpret_cast<uint64_t>(data));
  if (region == nullptr) throw std::invalid_argument("a layout is given for memory that is not allocated");
  runtime().device.announce(&Observer::on_layout, *region,
                            Layout{number_bytes, is_integral != 0, row_length, column_length});
}

void warpsim_set_block_order(int order, unsigned long long seed) {
  const std::lock_guard lock(runtime_lock());
  runtime().queue.wait_for_all();
  runtime().device.block_order = static_cast<BlockOrder>(order);
  runtime().device.seed = seed;
}

void warpsim_give_up_after(unsigned long long instructions, void (*give_up)(int findings)) {
  instructions_until_giving_up = instructions;
  on_giving_up = give_up;
}

void warpsim_begin_call(size_t elements, int is_repeat) {
  const std::lock_guard lock(runtime_lock());
  Runtime& state = runtime();
  state.queue.wait_for_all();
  state.device.budget = {base_budget + budget_per_element * elements, false, state.device.instructions};
  if (elements == SIZE_MAX) state.device.budget = {uint64_t{1} << 62, true, state.device.instructions};
  if (on_giving_up != nullptr)
    state.device.budget = {instructions_until_giving_up, false, state.device.instructions, give_up_call};
  state.device.announce(&Observer::on_call_begin, is_repeat != 0);
  watch_host_code(true);
}

int warpsim_end_call() {
  const std::lock_guard lock(runtime_lock());
  Runtime& state = runtime();
  watch_host_code(false);
  state.queue.timeline().note_return();
  cudaDeviceSynchronize();
  state.device.give_up_if_results_are_missing();
  for (const auto& [address, region] : state.device.memory.regions()) {
    if (region->role == Role::output && !state.queue.known_fault()) check_output(*region);
  }
  state.device.announce(&Observer::on_call_end);
  state.diagnostics.end_call();
  state.device.budget = {};
  return static_cast<int>(state.diagnostics.recorded().size());
}

WarpsimWork warpsim_work() { return runtime().technique.work; }

}  // extern "C"

}  // namespace warpschool::sim
