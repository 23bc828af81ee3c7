/// @file
/// Catches signals, uncaught exceptions, failed asserts, endless loops and exits.
#include "sim/host/host_faults.hpp"

#include <sys/time.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "report/journal.hpp"
#include "sim/host/host_stack.hpp"
#include "sim/host/host_touches.hpp"
#include "sim/host/runtime.hpp"

namespace warpschool::sim {
namespace {

constexpr int host_seconds_allowed = 10;
constexpr int ticks_per_second = 10;
std::atomic<int> host_ticks = 0;

/// Reports a fault at the user's innermost line, unless an earlier finding has probably led to it.
[[noreturn]] void die_of(Kind kind, const std::string& title, const std::string& remark,
                         const std::string& advice) {
  if (errno == ENOMEM) report::record_out_of_memory();  // Such as a null from malloc, which was then used.
  if (PageLocks::is_any_locked()) runtime_lock().lock();
  Runtime& state = runtime();
  state.device.announce(&Observer::on_exit);
  state.diagnostics.settle();
  if (state.diagnostics.recorded().empty()) {
    state.diagnostics.add(
        {kind, title, {{state.diagnostics.locate(host_line(state.device.lines)), remark}}, advice});
  }
  end_process();
}

/// The allocation that `free` or `delete` has been given, if a crash at this address comes of that; or null.
/// The C library looks for its own header just before the pointer.
const Region* wrongly_freed(uint64_t address) {
  constexpr uint64_t header_bytes = 16;
  const Region* region = runtime().device.memory.nearest(address);
  if (region == nullptr) return nullptr;
  const uint64_t start = region->address + region->label.begin;
  return address < start && start - address <= header_bytes ? region : nullptr;
}

void on_signal(int signal, siginfo_t* info, void* context) {
  const auto address = reinterpret_cast<uint64_t>(info->si_addr);
  const int error = errno;
  ucontext_t& registers = *static_cast<ucontext_t*>(context);
  if (signal == SIGSEGV ? handle_touch(address, registers) : signal == SIGTRAP && handle_step(registers)) {
    errno = error;
    return;
  }
  if (PageLocks::is_any_locked()) runtime_lock().lock();  // Which opens the pages that the heap may share.
  Device& device = runtime().device;
  if (const Region* region = signal == SIGSEGV ? wrongly_freed(address) : nullptr) {
    device.announce(
        &Observer::on_bad_access,
        BadAccess{
            BadAccess::Reason::freed_by_host, {host_line(device.lines)}, Action::load, address, 0, region});
    end_process();
  }
  if (signal == SIGSEGV && Memory::is_device_address(address)) {
    const Actor host{host_line(device.lines)};
    device.announce(&Observer::on_bad_access, BadAccess{BadAccess::Reason::device_on_host, host, Action::load,
                                                        address, 0, device.memory.nearest(address)});
    end_process();
  }
  const char* advice = signal == SIGFPE ? "This is what an integer division by zero does on the host."
                       : signal == SIGABRT
                           ? "Either the code called abort(), or the C library found the heap damaged."
                           : "Look for a null or dangling pointer, an index past the end of a host array, or "
                             "a stack that an array or a recursion has outgrown.";
  die_of(Kind::crash, fmt::format("crash in host code ({})", strsignal(signal)), "it happens here", advice);
}

/// Nothing catches the exception, so the stack has not been unwound and still shows the throw.
[[noreturn]] void on_terminate() {
  std::string remark = "std::terminate is called here";
  try {
    if (const std::exception_ptr thrown = std::current_exception()) std::rethrow_exception(thrown);
  } catch (const std::exception& exception) {
    remark = fmt::format("this throws: {}", exception.what());
  } catch (...) {
    remark = "this throws";
  }
  die_of(Kind::crash, "uncaught exception in host code", remark,
         "Nothing catches it, so it ends the program.");
}

void on_tick(int /*signal*/) {
  if (runtime_lock().is_held() || ++host_ticks < host_seconds_allowed * ticks_per_second) return;
  die_of(Kind::timeout, fmt::format("host code is still running after {} seconds", host_seconds_allowed),
         "it is here now",
         "This is most likely an endless loop. Does the loop's variable move towards its end in every "
         "iteration?");
}

/// Runs the work that the program never waited for, so that its faults are found too.
void finish_queued_work() {
  Runtime& state = runtime();
  state.queue.finish_at_exit();
  state.host_watch.clear();
  if (!state.device.held_output.empty()) {
    std::fflush(stdout);
    std::fputs(
        "note: a kernel called printf, but the program ended without waiting for it. As on a GPU, its output "
        "is lost; call cudaDeviceSynchronize() first.\n",
        stderr);
  }
}

void on_exit_during_call() {
  if (!runtime().diagnostics.in_call()) return;
  die_of(Kind::crash, "the program exits before the call returns", "it exits here",
         "The caller never gets to look at the result. Return instead.");
}

void on_process_exit() {
  const std::lock_guard lock(runtime_lock());
  Runtime& state = runtime();
  finish_queued_work();
  state.device.announce(&Observer::on_exit);
  state.diagnostics.settle();
  // Whoever reads a journal chooses the exit status.
  if (!state.diagnostics.recorded().empty() && std::getenv(report::journal_variable) == nullptr)
    end_process();
}

const struct Installer {
  Installer() {
    // A stack of its own lets the handler run when the program's has overflowed.
    static std::array<char, size_t{1} << 18> handler_stack;
    const stack_t stack{.ss_sp = handler_stack.data(), .ss_flags = 0, .ss_size = handler_stack.size()};
    sigaltstack(&stack, nullptr);
    struct sigaction action {};
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP})
      sigaction(signal, &action, nullptr);
    std::set_terminate(on_terminate);
    std::atexit(on_process_exit);
  }
} installer;

}  // namespace

void watch_host_code(bool watch) {
  // Handlers from before `main` run inside the dynamic loader, where the stack cannot be walked.
  [[maybe_unused]] static const int registered = std::atexit(on_exit_during_call);
  host_ticks = 0;
  std::signal(SIGVTALRM, on_tick);
  const timeval tick{0, watch ? 1'000'000 / ticks_per_second : 0};
  const itimerval timer{tick, tick};
  setitimer(ITIMER_VIRTUAL, &timer, nullptr);
}

void die_of_assert(const char* condition) {
  die_of(Kind::assertion, "failed assert in host code", fmt::format("`{}` is false", condition),
         "A failed assert ends the program. Is the condition true for every input that is allowed?");
}

void end_process() {
  Diagnostics& diagnostics = runtime().diagnostics;
  std::fflush(nullptr);
  diagnostics.settle();
  _exit(!diagnostics.recorded().empty() && diagnostics.recorded()[0].kind == Kind::unsupported ? 2 : 1);
}

}  // namespace warpschool::sim
