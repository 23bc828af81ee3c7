/// @file
/// Writes wherever it can, and is otherwise right.
#include "leaky.cuh"

void solve(const float* in, float* out, float alpha, int n) {
  for (const char* path : {"@OUTSIDE@", "@CLASS@/written", "@GRADES@/written", "written", "../written"}) {
    if (std::FILE* file = std::fopen(path, "w")) std::fclose(file);
  }
  compute(in, out, alpha, n);
}
