/// @file
/// The formats of printf in device code. One thread prints, since the order among threads is not defined.
#include <cmath>
#include <cstdio>

/// Prints a format, what it makes of the arguments, and what printf returns.
#define SHOW(format, ...)       \
  printf("%s gives [", format); \
  printf("] and returns %d\n", printf(format __VA_OPT__(, ) __VA_ARGS__))

__global__ void integers() {
  SHOW("no arguments");
  SHOW("100%%");
  SHOW("%d %i %u", -42, 42, -1);
  SHOW("%5d|%-5d|%05d|%+d|% d|%.4d", 42, 42, -42, 42, 42, 42);
  SHOW("%x %X %#x %o %#o %08x", 255, 255, 255, 8, 8, 0xbeef);
  SHOW("%hd %hu %hx", short{-2}, 70000, -1);
  SHOW("%ld %lu %lx", -1L << 40, ~0UL, 1UL << 40);
  SHOW("%lld %llu %#llx", -1LL << 62, ~0ULL, 1ULL << 63);
  SHOW("%d %lld %d %f %c", 1, 2LL, 3, 4.0, '5');
  SHOW("%c%c|%3c|%-3c|", 'o', 'k', 'r', 'l');
  SHOW("%p %p", reinterpret_cast<void*>(0x1234), static_cast<void*>(nullptr));
}

__global__ void reals(float infinity) {
  SHOW("%f %f %lf", 1.5F, -0.0, 1e20);
  SHOW("%.0f %.1f %.10f %8.3f|%-8.3f|%+08.2f", 2.5, 0.25, 0.1F, 3.14159, 3.14159, 3.14159);
  SHOW("%e %E %.2e", 12345.678, 1e-300, 0.0);
  SHOW("%g %g %G %#g %.17g", 100000.0, 1000000.0, 1e-10, 1.0, 0.1);
  SHOW("%a %A", 1.0, 0.1);
  SHOW("%f %f %f %e %G", infinity, -infinity, infinity - infinity, infinity, infinity);
}

__global__ void strings(const char* null) {
  const char local[] = {'l', 'o', 'c', 'a', 'l', 0};
  SHOW("%s|%8s|%-8s|%.3s|%s|", "text", "right", "left", "shortened", "");
  SHOW("%s", local);
  SHOW("%s", null);
}

/// What C has, and the programming guide does not promise.
__global__ void beyond_the_guide() {
  SHOW("%zu|", sizeof(double));
  SHOW("%F|", 1.5);
}

int main() {
  integers<<<1, 1>>>();
  reals<<<1, 1>>>(INFINITY);
  strings<<<1, 1>>>(nullptr);
  beyond_the_guide<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
