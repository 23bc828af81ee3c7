/// @file
/// Undefined values that matter, beside twins that throw them away.
#include "scenario.hpp"

/// Only the first `written` elements of the tile get a value.
template <class Use>
__global__ void use_tile(float* out, int written, Use use) {
  __shared__ float tile[64];
  if (threadIdx.x < written) tile[threadIdx.x] = 1;
  __syncthreads();
  const float value = tile[threadIdx.x];  // blame: copied times_zero as_index as_condition printed
  use(out, value, threadIdx.x < written);
}

template <class Use>
void run_with(int written, Use use) {
  float* out = filled<float>(64);
  use_tile<<<1, 64>>>(out, written, use);
  on_host(out, 64);
}

struct Copy {
  __device__ void operator()(float* out, float value, bool) const { out[threadIdx.x] = value; }
};
SCENARIO(copied, "uninitialized-read") { run_with(40, Copy()); }
SCENARIO(all_written, "pass") { run_with(64, Copy()); }

struct TimesZero {
  __device__ void operator()(float* out, float value, bool valid) const { out[threadIdx.x] = value * valid; }
};
SCENARIO(times_zero, "uninitialized-read") { run_with(63, TimesZero()); }

struct Select {
  __device__ void operator()(float* out, float value, bool valid) const {
    out[threadIdx.x] = valid ? value : 0;
  }
};
SCENARIO(not_selected, "pass") { run_with(40, Select()); }

struct ComputeAndDiscard {
  __device__ void operator()(float* out, float value, bool valid) const {
    const double result = value > 0 ? exp(double{value}) : log(1.0 - value);
    if (valid) out[threadIdx.x] = static_cast<float>(result);
  }
};
SCENARIO(branches_only_to_compute, "pass") { run_with(40, ComputeAndDiscard()); }

struct GuardedCondition {
  __device__ void operator()(float* out, float value, bool valid) const {
    if (valid && value > 0) out[threadIdx.x] = 1;
  }
};
SCENARIO(guarded_condition, "pass") { run_with(40, GuardedCondition()); }

struct Index {
  __device__ void operator()(float* out, float value, bool) const {
    atomicAdd(&out[static_cast<int>(value)], 1);
  }
};
SCENARIO(as_index, "uninitialized-read") { run_with(40, Index()); }

struct Condition {
  __device__ void operator()(float* out, float value, bool) const {
    if (value > 0) out[threadIdx.x] = 1;
  }
};
SCENARIO(as_condition, "uninitialized-read") { run_with(40, Condition()); }

struct Print {
  __device__ void operator()(float*, float value, bool) const { printf("%f\n", value); }
};
SCENARIO(printed, "uninitialized-read") { run_with(63, Print()); }

__global__ void accumulate(int* total) {
  atomicAdd(total, 1);  // blame: never_cleared
}
SCENARIO(never_cleared, "uninitialized-read") {
  int* total = unwritten(1);
  accumulate<<<1, 32>>>(total);
  on_host(total, 1);
}
SCENARIO(cleared_first, "pass") {
  int* total = unwritten(1);
  cudaMemset(total, 0, sizeof(int));
  accumulate<<<1, 32>>>(total);
  EXPECT(on_host(total, 1)[0] == 32);
}

__global__ void twice(const int* in, int* out) {
  out[threadIdx.x] = 2 * in[threadIdx.x];  // blame: through_two_launches
}
SCENARIO(through_two_launches, "uninitialized-read") {
  int* middle = unwritten(32);
  int* out = unwritten(32);
  twice<<<1, 32>>>(unwritten(32), middle);
  twice<<<1, 32>>>(middle, out);
  on_host(out, 32);
}
SCENARIO(half_of_a_buffer_used, "pass") {
  int* out = unwritten(64);
  twice<<<1, 32>>>(filled(32, 1), out);
  EXPECT(on_host(out, 64)[31] == 2);
}

__global__ void left_by_last_block(int* out) {
  __shared__ int kept[2];
  if (blockIdx.x == 0) kept[threadIdx.x] = 1;
  __syncthreads();
  out[blockIdx.x * 2 + threadIdx.x] = kept[1 - threadIdx.x] + 1;  // blame: shared_is_not_inherited
}
SCENARIO(shared_is_not_inherited, "uninitialized-read") {
  int* out = unwritten(4);
  left_by_last_block<<<2, 2>>>(out);
  on_host(out, 4);
}

__global__ void local_table(int* out, int written) {
  int table[16];
  for (int i = 0; i < written; ++i) table[i] = i;
  out[threadIdx.x] = table[threadIdx.x] + 1;  // blame: local_array
}
void read_local_table(int written) {
  int* out = unwritten(16);
  local_table<<<1, 16>>>(out, written);
  on_host(out, 16);
}
SCENARIO(local_array, "uninitialized-read") { read_local_table(15); }
SCENARIO(local_array_filled, "pass") { read_local_table(16); }

template <bool is_shared>
__global__ void mirror(int* out) {
  __shared__ int common[64];
  int own[64];
  int* tile = is_shared ? common : own;
  tile[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[out[threadIdx.x]];  // blame: shared_forgotten
}
template <bool is_shared>
void run_mirror() {
  int* out = on_device(scrambled(64, 64));
  mirror<is_shared><<<1, 64>>>(out);
  on_host(out, 64);
}
// says: declare it __shared__
SCENARIO(shared_forgotten, "uninitialized-read") { run_mirror<false>(); }
SCENARIO(shared_declared, "pass") { run_mirror<true>(); }

struct Padded {
  char tag;
  double value;
};
__global__ void copy_structs(Padded* out) {
  __shared__ Padded tile[32];
  tile[threadIdx.x].tag = 'a';
  tile[threadIdx.x].value = 1;
  __syncthreads();
  out[threadIdx.x] = tile[31 - threadIdx.x];
}
SCENARIO(struct_padding, "pass") {
  Padded* out = unwritten<Padded>(32);
  copy_structs<<<1, 32>>>(out);
  EXPECT(on_host(out, 32)[0].tag == 'a');
}

struct Fields {
  unsigned low : 4;
  unsigned high : 8;
};
__global__ void set_one_field(Fields* fields, unsigned* words, int* out, bool uses_fields) {
  if (uses_fields) {
    fields->high = threadIdx.x + 3;
    *out = static_cast<volatile Fields*>(fields)->high;
  } else {
    *out = *words | threadIdx.x;  // blame: or_into_garbage
  }
}
int set_field(bool uses_fields) {
  int* out = unwritten(1);
  set_one_field<<<1, 1>>>(unwritten<Fields>(1), unwritten<unsigned>(1), out, uses_fields);
  return on_host(out, 1)[0];
}
SCENARIO(bit_field, "pass") { EXPECT(set_field(true) == 3); }
SCENARIO(or_into_garbage, "uninitialized-read") { set_field(false); }

#ifdef __CUDACC_DEBUG__  // The optimiser picks a value for an unset variable, and so erases the fault.
#pragma nv_diag_suppress 549
__global__ void sum_from_nothing(const int* in, int* out, int n) {
  int sum;
  for (int i = 0; i < n; ++i) sum += in[i];  // blame: unset_variable
  *out = sum;
}
SCENARIO(unset_variable, "uninitialized-read") {
  int* out = unwritten(1);
  sum_from_nothing<<<1, 1>>>(filled(4), out, 4);
  on_host(out, 1);
}
#endif
