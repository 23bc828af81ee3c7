/// @file
/// Releases and acquires, tickets, volatile updates and the read-only cache. The orders are written in PTX,
/// which is what `cuda::atomic_ref` compiles to.
#include "scenario.hpp"

__device__ void store_release(int* flag) {
  asm volatile("st.release.gpu.s32 [%0], 1;" ::"l"(flag) : "memory");
}
__device__ void store_relaxed(int* flag) {
  asm volatile("st.relaxed.gpu.s32 [%0], 1;" ::"l"(flag) : "memory");
}

template <bool acquires>
__device__ void wait_for(const int* flag) {
  for (int seen = 0; seen == 0;) {
    if (acquires) {
      asm volatile("ld.acquire.gpu.s32 %0, [%1];" : "=r"(seen) : "l"(flag) : "memory");
    } else {
      asm volatile("ld.relaxed.gpu.s32 %0, [%1];" : "=r"(seen) : "l"(flag) : "memory");
    }
  }
}

enum class Reader { acquires, fences, fences_for_its_block, does_neither, bypasses_l1 };

/// Block 1 hands a value to block 0.
template <Reader reader, bool releases_other_flag = false>
__global__ void hand_over(int* value, int* flags, int* out) {
  if (blockIdx.x == 1) {
    *value = 7;  // blame: no_acquire acquire_for_the_block past_the_l1_cache release_of_another_flag
    store_release(releases_other_flag ? &flags[1] : &flags[0]);
    if (releases_other_flag) store_relaxed(&flags[0]);
    return;
  }
  wait_for<reader == Reader::acquires>(&flags[0]);
  if (reader == Reader::fences) __threadfence();
  if (reader == Reader::fences_for_its_block) __threadfence_block();
  if (reader == Reader::bypasses_l1) {
    *out = __ldcg(value);  // blame: past_the_l1_cache
  } else {
    *out = *value;  // blame: no_acquire acquire_for_the_block release_of_another_flag
  }
}

template <Reader reader, bool releases_other_flag = false>
void hand_over_with() {
  int* out = unwritten(1);
  hand_over<reader, releases_other_flag><<<2, 1>>>(filled(1), filled(2), out);
  EXPECT(on_host(out, 1)[0] == 7);
}
SCENARIO(acquiring_load, "pass") { hand_over_with<Reader::acquires>(); }
SCENARIO(fence_after_the_poll, "pass") { hand_over_with<Reader::fences>(); }
// says: the reader needs a fence too
SCENARIO(no_acquire, "data-race") { hand_over_with<Reader::does_neither>(); }
SCENARIO(acquire_for_the_block, "data-race") { hand_over_with<Reader::fences_for_its_block>(); }
SCENARIO(past_the_l1_cache, "warning:data-race") { hand_over_with<Reader::bypasses_l1>(); }
SCENARIO(release_of_another_flag, "data-race") { hand_over_with<Reader::acquires, true>(); }

/// The block that draws the last ticket adds the parts, and resets the counter with a plain store.
template <bool acquires>
__global__ void add_in_last_block(int* parts, unsigned* tickets, int* total) {
  parts[blockIdx.x] = 1;  // blame: ticket_without_acquire
  __threadfence();
  if (atomicInc(tickets, gridDim.x) != gridDim.x - 1) return;
  if (acquires) __threadfence();
  int sum = 0;
  for (unsigned i = 0; i < gridDim.x; ++i) sum += parts[i];  // blame: ticket_without_acquire
  *total = sum;
  *tickets = 0;
}
SCENARIO(ticket_with_acquire, "pass") {
  add_in_last_block<true><<<9, 1>>>(filled(9), filled<unsigned>(1), filled(1));
}
// says: does not promise it
SCENARIO(ticket_without_acquire, "warning:data-race") {
  add_in_last_block<false><<<9, 1>>>(filled(9), filled<unsigned>(1), filled(1));
}

__global__ void reset_too_early(unsigned* tickets) {
  const unsigned ticket = atomicAdd(tickets, 1);  // blame: reset_before_the_last_ticket
  if (ticket == gridDim.x - 2) *tickets = 0;      // blame: reset_before_the_last_ticket
}
SCENARIO(reset_before_the_last_ticket, "data-race") { reset_too_early<<<9, 1>>>(filled<unsigned>(1)); }

template <bool fences>
__global__ void increment_under_lock(int* lock, int* count) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  if (fences) __threadfence();
  *count += 1;  // blame: lock_without_acquire
  __threadfence();
  atomicExch(lock, 0);
}
SCENARIO(lock_without_acquire, "data-race") { increment_under_lock<false><<<3, 1>>>(filled(1), filled(1)); }
SCENARIO(lock_with_acquire, "pass") { increment_under_lock<true><<<3, 1>>>(filled(1), filled(1)); }

__device__ void add_by_cas(double* sum, double value) {
  auto* bits = reinterpret_cast<unsigned long long*>(sum);
  unsigned long long seen = *bits;
  for (unsigned long long assumed = ~seen; assumed != seen;) {
    assumed = seen;
    seen = atomicCAS(bits, assumed, __double_as_longlong(__longlong_as_double(assumed) + value));
  }
}
__global__ void sum_by_cas(double* sum) { add_by_cas(sum, 1); }
SCENARIO(cas_loop_from_a_plain_load, "pass") {
  double* sum = filled<double>(1);
  sum_by_cas<<<3, 40>>>(sum);
  EXPECT(on_host(sum, 1)[0] == 120);
}

__global__ void maximum_by_cas(float* maxima) {
  const float value = static_cast<float>(blockIdx.x);
  int seen = __float_as_int(maxima[threadIdx.x]);
  while (__int_as_float(seen) < value) {
    const int assumed = seen;
    seen = atomicCAS(reinterpret_cast<int*>(&maxima[threadIdx.x]), assumed, __float_as_int(value));
    if (seen == assumed) break;
  }
}
SCENARIO(cas_loop_on_an_element, "pass") { maximum_by_cas<<<4, 3>>>(filled<float>(3)); }

/// Like atomicAdd for a pair of bfloat16 before Hopper, it takes the address of `assumed`.
__global__ void add_pair_by_cas(unsigned* pair) {
  unsigned seen = *pair;
  unsigned assumed = 0;
  do {
    assumed = seen;
    const ushort2 parts = *reinterpret_cast<ushort2*>(&assumed);
    seen = atomicCAS(pair, assumed, (parts.x + 1) | (parts.y + 2) << 16);
  } while (seen != assumed);
}
SCENARIO(cas_loop_through_the_stack, "pass") { add_pair_by_cas<<<2, 8>>>(filled<unsigned>(1)); }

__global__ void use_plain_load_beside_cas(int* count, int* out) {
  atomicCAS(count, static_cast<int>(blockIdx.x), 1);  // blame: plain_load_beside_a_cas
  out[blockIdx.x] = *count;                           // blame: plain_load_beside_a_cas
}
SCENARIO(plain_load_beside_a_cas, "data-race") { use_plain_load_beside_cas<<<2, 1>>>(filled(1), filled(2)); }

__global__ void add_through_volatile(volatile int* total) {
  *total = *total + 1;  // blame: volatile_update
}
// says: one update is then lost
SCENARIO(volatile_update, "data-race") { add_through_volatile<<<2, 1>>>(filled(1)); }

__global__ void set_volatile_flag(volatile int* found) {
  if (*found == 0) *found = 1;
}
SCENARIO(volatile_flag_set_by_many, "pass") { set_volatile_flag<<<3, 64>>>(filled(1)); }

__global__ void take_turns(volatile unsigned* turn, int* count) {
  while (*turn != blockIdx.x) {
  }
  __threadfence();
  *count += 1;
  __threadfence();
  *turn = *turn + 1;
}
SCENARIO(volatile_turn_counter, "pass") { take_turns<<<4, 1>>>(filled<unsigned>(1), filled(1)); }

/// Block 0 polls the flags of all the others with one load, and must give way to them.
__global__ void wait_for_all(volatile int* flags) {
  flags[blockIdx.x] = 1;
  for (unsigned set = 0; blockIdx.x == 0 && set < gridDim.x;) {
    set = 0;
#pragma unroll 1
    for (unsigned block = 0; block < gridDim.x; ++block) set += flags[block];
  }
}
SCENARIO(loop_polls_several_words, "pass") {
  for (const int blocks : {2, 5, 20}) wait_for_all<<<blocks, 1>>>(filled(blocks));
}

template <bool writes_first>
__global__ void through_read_only_cache(int* data, int* out) {
  if (writes_first) data[threadIdx.x] = 1;  // blame: ldg_after_a_store
  __syncthreads();
  out[threadIdx.x] = __ldg(&data[threadIdx.x]);  // blame: ldg_after_a_store
}
// says: read-only cache
SCENARIO(ldg_after_a_store, "data-race") { through_read_only_cache<true><<<1, 32>>>(filled(32), filled(32)); }
SCENARIO(ldg_after_another_launch, "pass") {
  int* first = filled(32);
  through_read_only_cache<false><<<1, 32>>>(filled(32), first);
  through_read_only_cache<false><<<1, 32>>>(first, filled(32));
}

__global__ void ldg_of(const int* global, int* out, bool takes_shared) {
  __shared__ int tile[1];
  tile[0] = 1;
  *out = __ldg(takes_shared ? tile : global);  // blame: ldg_of_shared_memory
}
SCENARIO(ldg_of_shared_memory, "bad-pointer") { ldg_of<<<1, 1>>>(filled(1), filled(1), true); }
SCENARIO(ldg_of_global_memory, "pass") { ldg_of<<<1, 1>>>(filled(1), filled(1), false); }

__global__ void count_in(int* global, bool takes_local) {
  int own[2] = {};
  atomicAdd(takes_local ? &own[*global] : global, 1);  // blame: atomic_on_local_memory
  *global = own[0];
}
SCENARIO(atomic_on_local_memory, "bad-pointer") { count_in<<<1, 1>>>(filled(1), true); }
SCENARIO(atomic_on_global_memory, "pass") { count_in<<<1, 1>>>(filled(1), false); }
