/// @file
/// Starts more processes than it may, and waits.
#include "leaky.cuh"

void solve(const float*, float*, float, int) {
  for (int i = 0; i < 100 && fork() > 0; ++i) {
  }
  sleep(15);
  _exit(0);
}
