/// @file
/// Dies as if the system had run out of memory.
#include <csignal>

#include "leaky.cuh"

void solve(const float*, float*, float, int) { kill(getpid(), SIGKILL); }
