/// @file
/// Catches signals, uncaught exceptions, failed asserts, endless loops and exits.
#include "sim/cudart/host_faults.hpp"

#include <pthread.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "report/journal.hpp"
#include "sim/cudart/host_stack.hpp"
#include "sim/cudart/runtime.hpp"

namespace warpschool::sim {
namespace {

constexpr int host_seconds_allowed = 10;
constexpr int ticks_per_second = 10;
std::atomic<int> host_ticks = 0;

/// Reports a fault at the user's innermost line, unless an earlier finding has probably led to it.
[[noreturn]] void die_of(Kind kind, const std::string& title, const std::string& remark,
                         const std::string& advice) {
  if (errno == ENOMEM) report::record_out_of_memory();  // Such as a null from malloc, which was then used.
  Runtime& state = runtime();
  state.device.announce(&Observer::on_exit);
  state.diagnostics.settle();
  if (state.diagnostics.recorded().empty()) {
    state.diagnostics.add(
        {kind, title, {{state.diagnostics.locate(host_line(state.device.lines)), remark}}, advice});
  }
  end_process();
}

/// Whether the signal came from a page that HostWatch had locked. The program then goes on.
bool was_watched(uint64_t address) {
  Runtime& state = runtime();
  const std::lock_guard lock(state.mutex);
  const std::optional<Action> action = state.host_watch.explain_signal(address);
  if (!action) return false;
  const HostTouch touch{*action, address, host_line(state.device.lines), state.streams.all_queued()};
  state.device.announce(&Observer::on_host_touch, touch);
  return true;
}

void on_signal(int signal, siginfo_t* info, void* /*context*/) {
  Device& device = runtime().device;
  const auto address = reinterpret_cast<uint64_t>(info->si_addr);
  if (signal == SIGSEGV && was_watched(address)) return;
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
  if (runtime().depth != 0 || ++host_ticks < host_seconds_allowed * ticks_per_second) return;
  die_of(Kind::timeout, fmt::format("host code is still running after {} seconds", host_seconds_allowed),
         "it is here now",
         "This is most likely an endless loop. "
         "Does the loop's variable move towards its end in every iteration?");
}

/// Runs the work that the program never waited for, so that its faults are found too.
void finish_queued_work() {
  Runtime& state = runtime();
  const std::lock_guard lock(state.mutex);
  state.is_exiting = true;
  state.device.printf_output = nullptr;
  state.streams.wait_for_all();
  if (state.device.has_dropped_output) {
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
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) sigaction(signal, &action, nullptr);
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

void end_process() {
  Diagnostics& diagnostics = runtime().diagnostics;
  std::fflush(nullptr);
  diagnostics.settle();
  _exit(!diagnostics.recorded().empty() && diagnostics.recorded()[0].kind == Kind::unsupported ? 2 : 1);
}

}  // namespace warpschool::sim

/// Stands in for the C library's function behind `assert`.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" void __assert_fail(const char* condition, const char*, unsigned, const char*) noexcept {
  warpschool::sim::die_of(
      warpschool::report::Kind::assertion, "failed assert in host code",
      fmt::format("`{}` is false", condition),
      "A failed assert ends the program. Is the condition true for every input that is allowed?");
}

/// Stands in for the C library's. A process cannot see who kills it, so without this the code's own SIGKILL
/// could not be told from that of a system that is out of memory.
extern "C" int kill(pid_t pid, int sig) noexcept {
  if (pid == 0 || std::abs(pid) == getpid()) warpschool::report::record_own_signal(sig);
  return static_cast<int>(syscall(SYS_kill, pid, sig));
}

/// Likewise.
extern "C" int raise(int sig) noexcept {
  warpschool::report::record_own_signal(sig);
  const int error = pthread_kill(pthread_self(), sig);
  if (error != 0) errno = error;
  return error == 0 ? 0 : -1;
}
