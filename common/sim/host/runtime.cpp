/// @file
/// Sets the simulator up, and turns what goes wrong in a runtime call into its error code.
#include "sim/host/runtime.hpp"

#include <algorithm>
#include <cerrno>
#include <utility>

#include "report/block_orders.hpp"
#include "report/journal.hpp"
#include "report/lenient.hpp"
#include "report/text.hpp"
#include "sim/host/host_faults.hpp"
#include "sim/host/host_stack.hpp"
#include "sim/queue/lacks.hpp"

namespace warpschool::sim {
namespace {

/// What a runtime call takes from a test's budget, so that an endless loop of calls ends too.
constexpr uint64_t cost_of_call = 500;

cudaError_t refuse(const Actor& call, const std::string& what) {
  runtime().device.announce(&Observer::on_stop, Stop{Stop::Reason::unsupported, call, what});
  runtime().has_refused = true;
  return cudaErrorNotSupported;
}

cudaError_t attempt(const Actor& call, const std::function<void(const Actor&)>& body) {
  try {
    if (WorkQueue::is_in_host_function())
      throw Failure{cudaErrorNotPermitted, "a host function may make no runtime call"};
    const std::optional<std::string> lack = lack_in([&] { body(call); });
    return lack ? refuse(call, *lack) : cudaSuccess;
  } catch (const Failure& failure) {
    if (runtime().has_refused) return failure.code;
    // Pinned and managed memory is the host's, so the machine can refuse it before the card is full.
    if (failure.code == cudaErrorMemoryAllocation && errno == ENOMEM) report::record_out_of_memory();
    runtime().device.announce(&Observer::on_api_error,
                              ApiError{call, failure.code, error_name(failure.code), failure.explanation,
                                       failure.is_launch, failure.code == cudaErrorMemoryAllocation});
    return failure.code;
  }
}

/// An object in static memory that is never destroyed.
template <class T>
T& lasting() {
  alignas(T) static std::array<std::byte, sizeof(T)> storage;
  static T* const object = new (storage.data()) T;
  return *object;
}

[[noreturn]] void refuse_setting(const char* setting, std::span<const std::string_view> choices) {
  fmt::print(stderr, "{} must be {}.\n", setting, report::alternatives(choices));
  std::_Exit(2);
}

const DeviceSpec& chosen_card() {
  const char* name = std::getenv(report::card_variable);
  if (const DeviceSpec* card = name == nullptr ? cards.front() : card_named(name)) return *card;
  refuse_setting("The card", card_names);
}

BlockOrder chosen_block_order() {
  const char* name = std::getenv("WARPSIM_ORDER");
  if (name == nullptr) return BlockOrder::ascending;
  const auto* const found = std::ranges::find(report::block_orders, name);
  if (found == report::block_orders.end()) refuse_setting("The order of blocks", report::block_orders);
  return static_cast<BlockOrder>(found - report::block_orders.begin());
}

void on_lock_change(bool is_held) {
  if (!is_held) runtime().host_watch.lock_pages();
  page_locks().set_shared_pages_open(is_held);
}

cudaError_t run_call(const char* name, const std::function<void(const Actor&)>& body, LineId line,
                     bool needs_device) {
  const std::lock_guard lock(runtime_lock());
  Runtime& state = runtime();
  const Actor call{.line = line != no_line ? line : host_line(state.device.lines), .call = name};
  state.queue.timeline().note_runtime_call(call);
  if (state.diagnostics.in_call()) {
    state.device.instructions += cost_of_call;
    if (state.device.is_over_budget()) {
      state.device.announce(&Observer::on_stop, Stop{Stop::Reason::budget_spent, call});
      end_process();
    }
  }
  cudaError_t result = needs_device ? sticky_error() : cudaSuccess;
  if (result == cudaSuccess) result = attempt(call, body);
  if (result == cudaSuccess && needs_device) result = sticky_error();
  if (result != cudaSuccess && result != cudaErrorNotReady) last_error() = result;
  return result;
}

/// This is read as the library loads, before any code under test could set the variable.
const bool wants_lenient_run = [] {
  const char* value = std::getenv(report::lenient_variable);
  return value != nullptr && std::string_view(value) == "1";
}();

}  // namespace

RuntimeLock& runtime_lock() { return lasting<RuntimeLock>(); }

PageLocks& page_locks() { return lasting<PageLocks>(); }

Runtime::Runtime() : device(chosen_card()) {
  runtime_lock().on_change = on_lock_change;
  device.observers = {&technique, &host_watch, &queue, &queue.timeline()};
  checkers = attach_checkers(diagnostics, device.observers);
  device.block_order = chosen_block_order();
  device.is_lenient = diagnostics.is_lenient = wants_lenient_run;
  if (const char* seed = std::getenv("WARPSIM_SEED")) device.seed = std::strtoull(seed, nullptr, 10);
  if (const char* budget = std::getenv("WARPSIM_BUDGET")) {
    constexpr uint64_t largest = uint64_t{1} << 62;
    if (const uint64_t limit = std::strtoull(budget, nullptr, 10))
      device.budget.limit = std::min(limit, largest);
  }
}

Runtime& runtime() {
  static auto* const instance = new Runtime;
  return *instance;
}

cudaError_t& last_error() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

cudaError_t sticky_error() {
  const std::optional<KernelFault> fault = runtime().queue.known_fault();
  if (!fault) return cudaSuccess;
  return runtime().is_reset_after_fault ? cudaErrorDevicesUnavailable : error_of(*fault);
}

cudaError_t api(const char* name, const std::function<void(const Actor&)>& body, LineId line) {
  return run_call(name, body, line, true);
}

cudaError_t inquiry(const char* name, const std::function<void(const Actor&)>& body) {
  return run_call(name, body, no_line, false);
}

const char* error_name(cudaError_t error) {
  static constexpr std::pair<int, const char*> names[] = {
#include "error_names.inc"  // Generated from the toolkit's header.
  };
  for (const auto& [code, name] : names) {
    if (code == error) return name;
  }
  return "unrecognized error code";
}

size_t stream_of(cudaStream_t handle) {
  if (handle == nullptr) handle = null_stream;
  if (handle == cudaStreamLegacy) return Streams::default_stream;
  if (handle != cudaStreamPerThread) return runtime().streams[handle].number;
  thread_local const size_t own = runtime().queue.streams().create_per_thread();
  return own;
}

}  // namespace warpschool::sim
