/// @file
/// Where shared variables lie, which of them an address belongs to, and named barriers.
#include <cstdint>

#include "scenario.hpp"

__device__ uint32_t offset_of(const void* pointer) {
  return static_cast<uint32_t>(__cvta_generic_to_shared(pointer));
}

__global__ void report_offsets(uint32_t* out) {
  __shared__ char bytes[3];
  __shared__ double doubles[3];
  __shared__ __align__(128) int aligned[2];
  extern __shared__ char dynamic[];
  out[0] = offset_of(doubles) - offset_of(bytes);
  out[1] = offset_of(aligned) - offset_of(bytes);
  out[2] = offset_of(dynamic) - offset_of(bytes);
  out[3] = offset_of(bytes);
}
SCENARIO(offsets_are_those_of_ptxas, "pass") {
  uint32_t* out = unwritten<uint32_t>(4);
  report_offsets<<<1, 1, 4>>>(out);
  cudaDeviceProp card{};
  cudaGetDeviceProperties(&card, 0);
  EXPECT(on_host(out, 4) ==
         std::vector<uint32_t>{8, 128, 144, static_cast<uint32_t>(card.reservedSharedMemPerBlock)});
}

template <int alignment>
__global__ void cast_after_odd_bytes(double* out, int index) {
  __shared__ char before[3];
  __shared__ __align__(alignment) char storage[2 * sizeof(double)];
  before[index] = 1;
  reinterpret_cast<double*>(storage)[index] = 2;  // blame: cast_to_a_wider_type
  __syncthreads();
  *out = reinterpret_cast<double*>(storage)[index] + before[index];
}
// says: Declare it with __align__(8)
SCENARIO(cast_to_a_wider_type, "misaligned") { cast_after_odd_bytes<1><<<1, 1>>>(unwritten<double>(1), 1); }
SCENARIO(cast_with_declared_alignment, "pass") { cast_after_odd_bytes<8><<<1, 1>>>(unwritten<double>(1), 1); }

__global__ void two_dynamic_arrays(int places_start) {
  extern __shared__ double values[];
  extern __shared__ int places[];
  values[threadIdx.x] = 1;                 // blame: dynamic_arrays_overlap
  places[places_start + threadIdx.x] = 2;  // blame: dynamic_arrays_overlap
}
// says: `places` and `values` are one
SCENARIO(dynamic_arrays_overlap, "data-race") { two_dynamic_arrays<<<1, 32, 32 * 12>>>(0); }
SCENARIO(dynamic_arrays_kept_apart, "pass") { two_dynamic_arrays<<<1, 32, 32 * 12>>>(64); }

/// The two arrays are neighbours, and trade places in each iteration.
__global__ void ping_pong(int* out, int rounds, int reach) {
  __shared__ int ping[32];
  __shared__ int pong[32];
  int* from = ping;
  int* to = pong;
  from[threadIdx.x] = to[threadIdx.x] = 1;
  for (int round = 0; round < rounds; ++round) {
    __syncthreads();
    to[threadIdx.x] =
        from[threadIdx.x + (round == 2 ? reach : 0)];  // blame: overrun_through_a_swapped_pointer
    int* const written = to;
    to = from;
    from = written;
  }
  out[threadIdx.x] = from[threadIdx.x];
}
SCENARIO(swapped_pointers, "pass") { ping_pong<<<1, 32>>>(filled(32), 5, 0); }
// says: past the end of shared `ping`
SCENARIO(overrun_through_a_swapped_pointer, "out-of-bounds") { ping_pong<<<1, 32>>>(filled(32), 5, 1); }

__global__ void pick_by_lane(int* out, int reach) {
  __shared__ int even[16];
  __shared__ int odd[16];
  int* own = threadIdx.x % 2 == 0 ? even : odd;
  own[threadIdx.x / 2 + (threadIdx.x == 30 ? reach : 0)] = 1;  // blame: one_lane_overruns_into_the_neighbour
  __syncthreads();
  out[threadIdx.x] = even[threadIdx.x / 2] + odd[threadIdx.x / 2];
}
SCENARIO(lanes_pick_different_arrays, "pass") { pick_by_lane<<<1, 32>>>(filled(32), 0); }
SCENARIO(one_lane_overruns_into_the_neighbour, "out-of-bounds") { pick_by_lane<<<1, 32>>>(filled(32), 1); }

/// Goes from one array to the other by arithmetic on their offsets, as code with inline PTX may.
__global__ void toggle_offsets(int* out, int rounds) {
  __shared__ int first[1];
  __shared__ int second[1];
  uint32_t offset = offset_of(first);
  for (int round = 0; round < rounds; ++round) {
    asm volatile("st.shared.s32 [%0], %1;" ::"r"(offset), "r"(round) : "memory");
    offset ^= offset_of(first) ^ offset_of(second);
  }
  *out = 10 * first[0] + second[0];
}
SCENARIO(offsets_lead_to_another_array_on_purpose, "pass") {
  int* out = unwritten(1);
  toggle_offsets<<<1, 1>>>(out, 4);
  EXPECT(on_host(out, 1)[0] == 23);
}

__device__ __noinline__ int through_own_array(int value) {
  __shared__ int cell[1];
  static_cast<volatile int*>(cell)[0] = value;
  return static_cast<volatile int*>(cell)[0];
}
__device__ int (*callee)(int) = through_own_array;
__global__ void call_through_pointer(int* out) { *out = callee(5); }
SCENARIO(array_of_a_function_called_through_a_pointer, "pass") {
  int* out = unwritten(1);
  call_through_pointer<<<1, 1>>>(out);
  EXPECT(on_host(out, 1)[0] == 5);
}

/// Both halves of a double buffer are in use between two barriers.
__global__ void double_buffer(int* out, int next_half) {
  __shared__ int halves[2][64];
  halves[0][threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = halves[0][63 - threadIdx.x];  // blame: refill_of_the_half_in_use
  halves[next_half][threadIdx.x] = 2;              // blame: refill_of_the_half_in_use
}
SCENARIO(refill_of_the_other_half, "pass") { double_buffer<<<1, 64>>>(filled(64), 1); }
SCENARIO(refill_of_the_half_in_use, "data-race") { double_buffer<<<1, 64>>>(filled(64), 0); }

enum class Handover { right, arrives_first, counts_too_many };

/// Warp 0 hands values to warp 1, and warp 2 takes no part.
template <Handover handover>
__global__ void producer_and_consumer(int* out) {
  __shared__ int values[32];
  constexpr int threads = handover == Handover::counts_too_many ? 96 : 64;
  const unsigned lane = threadIdx.x % 32;
  if (threadIdx.x / 32 == 0) {
    if (handover == Handover::arrives_first) asm volatile("bar.arrive 1, %0;" ::"n"(threads) : "memory");
    values[lane] = 3;  // blame: arrival_before_the_store
    if (handover != Handover::arrives_first) asm volatile("bar.arrive 1, %0;" ::"n"(threads) : "memory");
  } else if (threadIdx.x / 32 == 1) {
    asm volatile("bar.sync 1, %0;" ::"n"(threads) : "memory");  // blame: count_includes_an_absent_warp
    out[lane] = values[31 - lane];                              // blame: arrival_before_the_store
  }
}
SCENARIO(named_barrier, "pass") {
  int* out = unwritten(32);
  producer_and_consumer<Handover::right><<<1, 96>>>(out);
  EXPECT(on_host(out, 32) == std::vector(32, 3));
}
SCENARIO(arrival_before_the_store, "data-race") {
  producer_and_consumer<Handover::arrives_first><<<1, 96>>>(filled(32));
}
// says: for 96 threads, and only 64 have come
SCENARIO(count_includes_an_absent_warp, "timeout") {
  producer_and_consumer<Handover::counts_too_many><<<1, 96>>>(filled(32));
}
