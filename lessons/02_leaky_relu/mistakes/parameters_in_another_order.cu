// expect: compile-error
/// @file
/// The tests call solve() as lesson.hpp declares it, with alpha before n. An `extern "C"` name says nothing
/// of its parameters, so a linker alone would let this through.

extern "C" void solve(const float* input, float* output, int n, float alpha) {  // <- here
  // Whatever stands here, it is not the function that the tests call.
}
