/// @file
/// Stand-ins for the few functions of the C library that the simulator must hear of.
#include <dlfcn.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include <cerrno>
#include <csignal>
#include <span>

#include "report/journal.hpp"
#include "sim/host/host_faults.hpp"
#include "sim/host/host_touches.hpp"

namespace warpschool::sim {
namespace {

template <class Function>
Function* in_c_library(Function* /*stand_in*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// The C library's headers may define these names as inline functions, so each gets its name from the
// assembler.
ssize_t watched_read(int file, void* buffer, size_t bytes) __asm__("read");
ssize_t watched_write(int file, const void* buffer, size_t bytes) __asm__("write");
ssize_t watched_pread(int file, void* buffer, size_t bytes, off_t offset) __asm__("pread");
ssize_t watched_pwrite(int file, const void* buffer, size_t bytes, off_t offset) __asm__("pwrite");
ssize_t watched_writev(int file, const iovec* parts, int count) __asm__("writev");
size_t watched_fread(void* buffer, size_t size, size_t count, std::FILE* file) __asm__("fread");
size_t watched_fwrite(const void* buffer, size_t size, size_t count, std::FILE* file) __asm__("fwrite");

ssize_t watched_read(int file, void* buffer, size_t bytes) {
  static auto* const real = in_c_library(watched_read, "read");
  prepare_for_system_call(buffer, bytes, Action::store);
  return real(file, buffer, bytes);
}

ssize_t watched_write(int file, const void* buffer, size_t bytes) {
  prepare_for_system_call(buffer, bytes, Action::load);
  return syscall(SYS_write, file, buffer, bytes);  // The journal needs this when memory has run out.
}

ssize_t watched_pread(int file, void* buffer, size_t bytes, off_t offset) {
  static auto* const real = in_c_library(watched_pread, "pread");
  prepare_for_system_call(buffer, bytes, Action::store);
  return real(file, buffer, bytes, offset);
}

ssize_t watched_pwrite(int file, const void* buffer, size_t bytes, off_t offset) {
  static auto* const real = in_c_library(watched_pwrite, "pwrite");
  prepare_for_system_call(buffer, bytes, Action::load);
  return real(file, buffer, bytes, offset);
}

ssize_t watched_writev(int file, const iovec* parts, int count) {
  static auto* const real = in_c_library(watched_writev, "writev");
  for (const iovec& part : std::span(parts, std::max(count, 0)))
    prepare_for_system_call(part.iov_base, part.iov_len, Action::load);
  return real(file, parts, count);
}

size_t watched_fread(void* buffer, size_t size, size_t count, std::FILE* file) {
  static auto* const real = in_c_library(watched_fread, "fread");
  prepare_for_system_call(buffer, size * count, Action::store);
  return real(buffer, size, count, file);
}

size_t watched_fwrite(const void* buffer, size_t size, size_t count, std::FILE* file) {
  static auto* const real = in_c_library(watched_fwrite, "fwrite");
  prepare_for_system_call(buffer, size * count, Action::load);
  return real(buffer, size, count, file);
}

}  // namespace warpschool::sim

/// The function behind `assert`.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" void __assert_fail(const char* condition, const char*, unsigned, const char*) noexcept {
  warpschool::sim::die_of_assert(condition);
}

/// A process cannot see who kills it, so without this the code's own SIGKILL could not be told from that of a
/// system that is out of memory.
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
