/// @file
/// Asks Linux about a thread.
#include "sim/queue/host_thread.hpp"

#include <fmt/format.h>
#include <pthread.h>
#include <unistd.h>

#include <fstream>

namespace warpschool::sim {

HostThread HostThread::current() {
  HostThread thread;
  thread.id_ = gettid();
  pthread_getcpuclockid(pthread_self(), &thread.clock_);
  return thread;
}

bool HostThread::is_asleep() const {
  // The line begins "ID (NAME) STATE", and the name may hold parentheses too.
  std::string line;
  std::getline(std::ifstream(fmt::format("/proc/self/task/{}/stat", id_)), line);
  const size_t name_end = line.rfind(") ");
  return name_end == std::string::npos || line[name_end + 2] == 'S' || line[name_end + 2] == 'Z';
}

int64_t HostThread::processor_time() const {
  timespec time{};
  clock_gettime(clock_, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

}  // namespace warpschool::sim
