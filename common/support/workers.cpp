/// @file
/// Each thread takes the next number until none is left, so a slow job holds up no other.
#include "support/workers.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace warpschool {

void run_jobs(size_t count, size_t threads, const std::function<void(size_t)>& job) {
  std::atomic<size_t> next = 0;
  const auto take_jobs = [&] {
    try {
      for (size_t i = next++; i < count; i = next++) job(i);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> workers(std::min(threads, count));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, take_jobs);
  for (std::future<void>& worker : workers) worker.get();
}

}  // namespace warpschool
