/// @file
/// Overruns, misalignment and bad pointers, each beside a twin that is just inside the rules.
#include "scenario.hpp"

__global__ void store_at(int* data, long long index) {
  data[index] = 1;  // blame: past_end before_start far_away null_pointer host_pointer freed managed_overrun
}
SCENARIO(last_element, "pass") { store_at<<<1, 1>>>(filled(100), 99); }
SCENARIO(past_end, "out-of-bounds") { store_at<<<1, 1>>>(filled(100), 100); }
SCENARIO(before_start, "out-of-bounds") { store_at<<<1, 1>>>(filled(100), -1); }
// says: an unsigned number that has gone below zero
SCENARIO(far_away, "out-of-bounds") { store_at<<<1, 1>>>(filled(100), 0xffffffffLL); }
SCENARIO(null_pointer, "bad-pointer") { store_at<<<1, 1>>>(nullptr, 5); }
SCENARIO(host_pointer, "bad-pointer") {
  std::vector<int> on_heap(4);
  store_at<<<1, 1>>>(on_heap.data(), 0);
  cudaDeviceSynchronize();
}
SCENARIO(freed, "bad-pointer") {
  int* data = filled(4);
  cudaFree(data);  // blame: freed
  filled(4);
  store_at<<<1, 1>>>(data, 0);
}
SCENARIO(freed_after_launch, "pass") {
  int* data = filled(4);
  store_at<<<1, 1>>>(data, 0);
  cudaFree(data);
}
SCENARIO(managed_overrun, "out-of-bounds") {
  int* data = nullptr;
  cudaMallocManaged(&data, 10 * sizeof(int));
  store_at<<<1, 1>>>(data, 10);
}
SCENARIO(host_follows_device_pointer, "bad-pointer") {
  int* data = filled(4);
  data[2] = 1;  // blame: host_follows_device_pointer
}

__global__ void one_lane_strays(const int* data, int* out, int n) {
  out[threadIdx.x] = data[threadIdx.x == 17 ? n : threadIdx.x];  // blame: one_lane_of_a_warp
}
SCENARIO(one_lane_of_a_warp, "out-of-bounds") { one_lane_strays<<<1, 32>>>(filled(32), filled(32), 32); }

__global__ void from_either(const int* even, const int* odd, int* out) {
  out[threadIdx.x] = (threadIdx.x % 2 == 0 ? even : odd)[threadIdx.x / 2];
}
SCENARIO(two_buffers_in_one_load, "pass") {
  int* out = unwritten(4);
  from_either<<<1, 4>>>(filled(2, 1), filled(2, 2), out);
  EXPECT(on_host(out, 4) == std::vector{1, 2, 1, 2});
}

__global__ void two_tiles(int* out) {
  __shared__ int first[32];
  __shared__ int second[64];
  second[threadIdx.x] = 2;
  first[threadIdx.x] = 1;  // blame: shared_overrun
  __syncthreads();
  out[threadIdx.x] = first[31 - threadIdx.x % 32] + second[threadIdx.x / 2];
}
SCENARIO(shared_overrun, "out-of-bounds") { two_tiles<<<1, 33>>>(filled(33)); }
SCENARIO(shared_fits, "pass") { two_tiles<<<1, 32>>>(filled(32)); }

__global__ void dynamic_tile() {
  extern __shared__ int tile[];
  tile[threadIdx.x] = 1;  // blame: dynamic_size_in_elements dynamic_size_forgotten
}
SCENARIO(dynamic_size_in_bytes, "pass") { dynamic_tile<<<1, 32, 32 * sizeof(int)>>>(); }
SCENARIO(dynamic_size_in_elements, "out-of-bounds") { dynamic_tile<<<1, 32, 32>>>(); }
SCENARIO(dynamic_size_forgotten, "out-of-bounds") { dynamic_tile<<<1, 32>>>(); }

__global__ void local_array(int* out, int count) {
  int table[8] = {};
  for (int i = 0; i < count; ++i) table[i] = out[i];  // blame: local_overrun
  out[0] = table[out[1]];
}
SCENARIO(local_overrun, "out-of-bounds") { local_array<<<1, 1>>>(filled(16), 9); }
SCENARIO(local_fits, "pass") { local_array<<<1, 1>>>(filled(16), 8); }

__device__ int last_of(const int* values, int count) { return values[count - 1]; }

__global__ void two_local_arrays(int* out, int first_count, int second_count) {
  int first[8] = {};
  int second[8] = {};
  for (int i = 0; i < first_count; ++i) first[i] = out[i];    // blame: first_into_neighbour
  for (int i = 0; i < second_count; ++i) second[i] = out[i];  // blame: second_into_neighbour
  out[0] = last_of(&first[4], 4) + last_of(second, 8) + last_of(&second[7], out[1] - 6);
}
SCENARIO(two_local_arrays_fit, "pass") { two_local_arrays<<<1, 1>>>(filled(16), 8, 8); }
#ifdef __CUDACC_DEBUG__  // Optimised code keeps no boundary between a function's local arrays.
SCENARIO(first_into_neighbour, "out-of-bounds") { two_local_arrays<<<1, 1>>>(filled(16), 9, 8); }
SCENARIO(second_into_neighbour, "out-of-bounds") { two_local_arrays<<<1, 1>>>(filled(16), 8, 9); }
#endif

__constant__ int weights[4] = {1, 2, 3, 4};
__global__ void read_weight(int* out) {
  out[threadIdx.x] = weights[threadIdx.x];  // blame: constant_overrun
}
SCENARIO(constant_overrun, "out-of-bounds") { read_weight<<<1, 5>>>(filled(5)); }
SCENARIO(constant_fits, "pass") { read_weight<<<1, 4>>>(filled(5)); }

__global__ void load_four(const float* in, float4* out) {
  *out = *reinterpret_cast<const float4*>(in);  // blame: vector_misaligned vector_over_the_end
}
SCENARIO(vector_aligned, "pass") { load_four<<<1, 1>>>(filled<float>(8) + 4, unwritten<float4>(1)); }
SCENARIO(vector_misaligned, "misaligned") { load_four<<<1, 1>>>(filled<float>(8) + 2, unwritten<float4>(1)); }
SCENARIO(vector_over_the_end, "out-of-bounds") {
  load_four<<<1, 1>>>(filled<float>(7) + 4, unwritten<float4>(1));
}

__global__ void carve_shared(int floats) {
  extern __shared__ float pool[];
  reinterpret_cast<double*>(pool + floats)[0] = 1;  // blame: shared_misaligned
}
SCENARIO(shared_misaligned, "misaligned") { carve_shared<<<1, 1, 64>>>(3); }
SCENARIO(shared_aligned, "pass") { carve_shared<<<1, 1, 64>>>(4); }

__global__ void use_heap(int* out, int index) {
  int* scratch = static_cast<int*>(malloc(4 * sizeof(int)));
  scratch[index] = 5;  // blame: kernel_heap_overrun
  *out = *static_cast<volatile int*>(scratch + index);
  free(scratch);
}
SCENARIO(kernel_heap_overrun, "out-of-bounds") { use_heap<<<1, 1>>>(filled(1), 4); }
SCENARIO(kernel_heap_fits, "pass") { use_heap<<<1, 1>>>(filled(1), 3); }

// In a debug build, `four` lies on the stack just after `sums`, and is stored to with no address of its own.
__device__ int4 four_of(int value) { return {value, value, value, value}; }
__global__ void array_beside_a_vector(int4* out, int index) {
  int sums[2][4] = {};
  const int4 four = four_of(index);
  sums[1][index] = four.w;
  out[0] = four;
  out[0].x = sums[1][3];
}
SCENARIO(variable_after_a_local_array, "pass") {
  int* out = filled(4);
  array_beside_a_vector<<<1, 1>>>(reinterpret_cast<int4*>(out), 3);
  EXPECT(on_host(out, 4) == std::vector{3, 3, 3, 3});
}

template <class Index>
__global__ void find_share(const char* data, char* out, int block, int n, int blocks) {
  *out = data[static_cast<Index>(block) * n / blocks];  // blame: product_overflows
}
template <class Index>
void find_share_with() {
  find_share<Index><<<1, 1>>>(filled<char>(100000), filled<char>(1), 30000, 100000, 40000);
}
// says: an int that has overflowed
SCENARIO(product_overflows, "out-of-bounds") { find_share_with<int>(); }
SCENARIO(product_in_64_bits, "pass") { find_share_with<long long>(); }

template <class Byte>
__global__ void count_byte(const Byte* text, unsigned* bins) {
  atomicAdd(&bins[*text], 1);  // blame: signed_byte_as_index
}
template <class Byte>
void count_high_byte() {
  count_byte<<<1, 1>>>(filled(1, static_cast<Byte>(0xc3)), filled<unsigned>(256));
}
// says: read it as an unsigned char
SCENARIO(signed_byte_as_index, "out-of-bounds") { count_high_byte<signed char>(); }
SCENARIO(unsigned_byte_as_index, "pass") { count_high_byte<unsigned char>(); }

__global__ void update_word_around(unsigned short* halves, int index) {
  atomicCAS(reinterpret_cast<unsigned*>(halves) + index / 2, 0, 1);  // blame: word_around_the_last_half
}
// says: Round the array's size up to whole words
SCENARIO(word_around_the_last_half, "out-of-bounds") {
  update_word_around<<<1, 1>>>(filled<unsigned short>(7), 6);
}
SCENARIO(halves_padded_to_a_word, "pass") { update_word_around<<<1, 1>>>(filled<unsigned short>(8), 6); }
