/// @file
/// Sets the simulator up, and turns what goes wrong in a runtime call into its error code.
#include "sim/cudart/runtime.hpp"

#include <cerrno>
#include <utility>

#include "report/journal.hpp"
#include "sim/cudart/host_faults.hpp"
#include "sim/cudart/host_stack.hpp"
#include "sim/exec/schedule.hpp"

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
    body(call);
    return sticky_error();
  } catch (const Failure& failure) {
    if (runtime().has_refused) return failure.code;
    // Pinned and managed memory is the host's, so the machine can refuse it before the card is full.
    if (failure.code == cudaErrorMemoryAllocation && errno == ENOMEM) report::record_out_of_memory();
    runtime().device.announce(&Observer::on_api_error,
                              ApiError{call, failure.code, error_name(failure.code), failure.explanation,
                                       failure.is_launch, failure.code == cudaErrorMemoryAllocation});
    return failure.code;
  } catch (const Unsupported& lack) {
    return refuse(call, lack.what());
  } catch (const ptx::ParseError& error) {
    return refuse(call, fmt::format("this program's device code: {}", error.what()));
  } catch (const std::bad_alloc&) {
    report::record_out_of_memory();
    return refuse(call, "a problem of this size in this machine's memory");
  }
}

}  // namespace

Runtime::Runtime() {
  device.observers = {&technique, &host_watch};
  checkers = attach_checkers(diagnostics, device.observers);
  if (const char* order = std::getenv("WARPSIM_ORDER")) device.block_order = block_order_named(order);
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
  const std::optional<KernelFault>& fault = runtime().streams.fault;
  if (!fault) return cudaSuccess;
  if (runtime().is_reset_after_fault) return cudaErrorDevicesUnavailable;
  switch (fault->kind) {
    case KernelFault::Kind::illegal_address: return cudaErrorIllegalAddress;
    case KernelFault::Kind::misaligned_address: return cudaErrorMisalignedAddress;
    case KernelFault::Kind::assertion: return cudaErrorAssert;
    case KernelFault::Kind::timeout: return cudaErrorLaunchTimeout;
    case KernelFault::Kind::unsupported: return cudaErrorNotSupported;
    default: return cudaErrorLaunchFailure;
  }
}

cudaError_t api(const char* name, const std::function<void(const Actor&)>& body, LineId line) {
  Runtime& state = runtime();
  const std::lock_guard lock(state.mutex);
  ++state.depth;
  const Actor call{.line = line != no_line ? line : host_line(state.device.lines), .call = name};
  if (state.diagnostics.in_call()) {
    state.device.instructions += cost_of_call;
    if (state.device.is_over_budget()) {
      state.device.announce(&Observer::on_stop, Stop{Stop::Reason::budget_spent, call});
      end_process();
    }
  }
  const cudaError_t result = state.streams.fault ? sticky_error() : attempt(call, body);
  if (result != cudaSuccess) last_error() = result;
  --state.depth;
  return result;
}

cudaError_t inquiry(const char* name, const std::function<void(const Actor&)>& body) {
  const std::lock_guard lock(runtime().mutex);
  const std::optional<KernelFault> fault = std::exchange(runtime().streams.fault, std::nullopt);
  const cudaError_t result = api(name, body);
  runtime().streams.fault = fault;
  return result;
}

}  // namespace warpschool::sim

/// The body of each runtime function that the simulator lacks; from_headers.cmake generates those.
extern "C" int refuse_runtime_call(const char* name) {
  using namespace warpschool::sim;
  return api(name, [&](const Actor& call) {
    const bool is_texture =
        call.call.find("Texture") != std::string::npos || call.call.find("Array") != std::string::npos;
    throw Unsupported(is_texture ? fmt::format("textures (`{}`)", name) : fmt::format("`{}`", name));
  });
}
