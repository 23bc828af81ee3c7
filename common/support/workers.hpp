/// @file
/// Shares numbered jobs out among threads.
#pragma once

#include <cstddef>
#include <functional>

namespace warpschool {

/// Calls `job` once with each number below `count`, on up to `threads` threads, and waits for them all.
/// After a job has thrown, no other is started, and the exception is passed on.
void run_jobs(size_t count, size_t threads, const std::function<void(size_t)>& job);

}  // namespace warpschool
