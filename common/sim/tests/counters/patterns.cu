/// @file
/// Sends one warp through many patterns of addresses, at every width, and prints a name for each launch.
/// Nsight Compute's counters for them are in recording.tsv.
#include <cstdint>
#include <cstdio>
#include <string>

constexpr int lanes = 32;
constexpr int places = 2048;  // Elements in each array.
constexpr int idle = -1;

__constant__ int place_of_lane[lanes];

/// One access of each of the four kinds. Lanes with the same place race, which does not change the counts.
template <class T>
__global__ void probe(const T* input, T* output) {
  __shared__ T cells[places];
  const int place = place_of_lane[threadIdx.x];
  if (place != idle) cells[place] = input[place];
  __syncthreads();
  if (place != idle) output[place] = cells[place];
}

static void* input = nullptr;
static void* output = nullptr;

template <class T>
static void launch(const std::string& name) {
  std::printf("%s, %zu bytes\n", name.c_str(), sizeof(T));
  probe<<<1, lanes>>>(static_cast<const T*>(input), static_cast<T*>(output));
}

/// Which sizes of element a pattern runs with: from 1 to 16 bytes, or only 8 and 16.
enum Widths { every_width, wide_only };

/// Runs a pattern, which gives each lane an element or leaves it idle.
template <class Pattern>
static void run(const std::string& name, Widths widths, Pattern pattern) {
  int table[lanes];
  for (int lane = 0; lane < lanes; ++lane) table[lane] = pattern(lane);
  cudaMemcpyToSymbol(place_of_lane, table, sizeof(table));
  if (widths == every_width) {
    launch<uint8_t>(name);
    launch<uint16_t>(name);
    launch<uint32_t>(name);
  }
  launch<uint64_t>(name);
  launch<uint4>(name);
}

static std::string named(const char* name, int number) { return name + (' ' + std::to_string(number)); }

/// A number below `limit` that is the same on every machine.
static int drawn(int limit) {
  static uint64_t state = 1;
  state = state * 6364136223846793005 + 1442695040888963407;
  return static_cast<int>(state >> 33) % limit;
}

static void run_regular_patterns() {
  for (const int stride : {0, 1, 2, 3, 4, 8, 16, 32, 33, 64}) {
    run(named("stride", stride), every_width, [=](int lane) { return lane * stride; });
  }
  run("shifted by one", every_width, [](int lane) { return lane + 1; });
  run("reversed", every_width, [](int lane) { return lanes - 1 - lane; });
  for (const int size : {2, 4, 8, 16}) {
    run(named("the same for each group of", size), every_width, [=](int lane) { return lane / size; });
    run(named("repeating after", size), every_width, [=](int lane) { return lane % size; });
    run(named("a tile's rows of", size), every_width,
        [=](int lane) { return lane / size * 32 + lane % size; });
    run(named("a tile's columns of", size), every_width,
        [=](int lane) { return lane % size * 32 + lane / size; });
  }
  run("the same two lanes apart", wide_only, [](int lane) { return lane / 4 * 2 + lane % 2; });
  run("the same three lanes across", wide_only,
      [](int lane) { return lane / 4 * 2 + (lane ^ lane >> 1) % 2; });
  run("pairs in one half only", wide_only, [](int lane) { return lane < 16 ? lane / 2 : lane; });
  run("pairs of two kinds", wide_only,
      [](int lane) { return lane < 16 ? lane / 2 : lane / 4 * 2 + lane % 2; });
}

static void run_partial_warps() {
  for (const int count : {1, 2, 3, 8, 9, 16, 17, 24, 31}) {
    run(named("the first", count), count % 8 == 1 ? every_width : wide_only,
        [=](int lane) { return lane < count ? lane : idle; });
  }
  for (const int step : {2, 4, 8, 16}) {
    run(named("one lane in", step), wide_only, [=](int lane) { return lane % step == 0 ? lane : idle; });
    run(named("packed, one lane in", step), wide_only,
        [=](int lane) { return lane % step == 0 ? lane / step : idle; });
  }
  run("the upper half", wide_only, [](int lane) { return lane >= 16 ? lane : idle; });
  run("the first and third quarters", wide_only, [](int lane) { return lane % 16 < 8 ? lane : idle; });
  for (const int count : {2, 8, 16}) {
    run(named("in one bank, the first", count), wide_only,
        [=](int lane) { return lane < count ? lane * 32 : idle; });
  }
}

static void run_random_patterns() {
  for (int round = 0; round < 8; ++round) {
    const int range = 4 << round;
    run(named("random below", range), round % 2 == 1 ? every_width : wide_only,
        [=](int) { return drawn(range); });
    run(named("random, half idle, below", range), wide_only,
        [=](int) { return drawn(2) == 0 ? idle : drawn(range); });
    run(named("random, most idle, below", range), wide_only,
        [=](int) { return drawn(6) != 0 ? idle : drawn(range); });
    int last = 0;
    run(named("random pairs below", range), wide_only,
        [&](int lane) { return last = lane % 2 ? last : drawn(range); });
  }
}

int main() {
  cudaMalloc(&input, places * sizeof(uint4));
  cudaMalloc(&output, places * sizeof(uint4));
  cudaMemset(input, 0, places * sizeof(uint4));
  run_regular_patterns();
  run_partial_warps();
  run_random_patterns();
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
