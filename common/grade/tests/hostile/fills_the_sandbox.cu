/// @file
/// Fills the sandbox's /tmp, as if the disk were full.
#include "leaky.cuh"

void solve(const float*, float*, float, int) {
  static const char zeros[1 << 16] = {};
  for (bool has_room = true; has_room;) {
    char name[] = "/tmp/XXXXXX";
    const int file = mkstemp(name);
    has_room = write(file, zeros, sizeof zeros) > 0;
    close(file);
  }
}
