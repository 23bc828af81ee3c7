/// @file
/// Kernels that launch kernels. This file is built with -rdc=true.
#include "scenario.hpp"

__global__ void produce(int* data) {
  data[threadIdx.x] = 7;  // blame: reads_result two_streams fire_and_forget two_blocks
}

__global__ void consume(const int* data, int* copy) {
  const unsigned i = threadIdx.x;
  copy[i] = data[i];  // blame: no_barrier late_write no_fence two_streams fire_and_forget
}

/// Runs a parent on 32 values and room for their copy, and says whether the copy is all sevens.
template <class... Arguments>
bool copies_sevens(void (*parent)(int*, int*, Arguments...), int blocks, int threads,
                   Arguments... arguments) {
  int* copy = filled(32);
  parent<<<blocks, threads>>>(filled(32), copy, arguments...);
  return on_host(copy, 32) == std::vector(32, 7);
}

__global__ void write_and_launch(int* data, int* copy, bool has_barrier) {
  data[threadIdx.x] = 7;  // blame: no_barrier
  if (has_barrier) __syncthreads();
  if (threadIdx.x == 0) consume<<<1, 32>>>(data, copy);
}
// says: sees only what came before its launch
SCENARIO(no_barrier, "data-race") { copies_sevens(write_and_launch, 1, 32, false); }
SCENARIO(barrier_before_launch, "pass") { EXPECT(copies_sevens(write_and_launch, 1, 32, true)); }

__global__ void launch_and_write(int* data, int* copy, bool is_tail) {
  if (blockIdx.x == 0) consume<<<1, 32, 0, is_tail ? cudaStreamTailLaunch : nullptr>>>(data, copy);
  data[blockIdx.x] = 7;  // blame: late_write
}
SCENARIO(late_write, "data-race") { copies_sevens(launch_and_write, 1, 1, false); }
SCENARIO(tail_launch_follows_all_blocks, "pass") { EXPECT(copies_sevens(launch_and_write, 32, 1, true)); }

__global__ void last_block_launches(int* data, int* copy, unsigned* finished, bool has_fence) {
  data[blockIdx.x] = 7;  // blame: no_fence
  if (has_fence) __threadfence();
  if (atomicAdd(finished, 1) == gridDim.x - 1) consume<<<1, 32>>>(data, copy);
}
SCENARIO(no_fence, "data-race") { copies_sevens(last_block_launches, 32, 1, filled<unsigned>(1), false); }
SCENARIO(fence_before_ticket, "pass") {
  EXPECT(copies_sevens(last_block_launches, 32, 1, filled<unsigned>(1), true));
}

__global__ void read_result(int* data, int* copy) {
  if (threadIdx.x == 0) produce<<<1, 32>>>(data);
  __syncthreads();
  copy[threadIdx.x] = data[threadIdx.x];  // blame: reads_result
}
// says: cudaStreamTailLaunch
SCENARIO(reads_result, "data-race") { copies_sevens(read_result, 1, 32); }

__global__ void produce_through_children(int* data, int depth) {
  if (depth == 0) {
    produce<<<1, 32, 0, cudaStreamFireAndForget>>>(data);
  } else {
    produce_through_children<<<1, 1>>>(data, depth - 1);
  }
}

enum class Order { one_stream, two_streams, event, fire_and_forget, tail_launch };

__global__ void launch_both(int* data, int* copy, Order order) {
  cudaStream_t first = nullptr;
  cudaStream_t second = nullptr;
  if (order == Order::two_streams || order == Order::event) {
    cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  } else if (order != Order::one_stream) {
    first = cudaStreamFireAndForget;
    second = order == Order::tail_launch ? cudaStreamTailLaunch : cudaStreamFireAndForget;
  }
  produce_through_children<<<1, 1, 0, first>>>(data, 30);
  if (order == Order::event) {
    cudaEvent_t done = nullptr;
    cudaEventCreateWithFlags(&done, cudaEventDisableTiming);
    cudaEventRecord(done, first);
    cudaStreamWaitEvent(second, done, 0);
    cudaEventDestroy(done);
  }
  consume<<<1, 32, 0, second>>>(data, copy);
}
SCENARIO(one_stream, "pass") { EXPECT(copies_sevens(launch_both, 1, 1, Order::one_stream)); }
SCENARIO(two_streams, "data-race") { copies_sevens(launch_both, 1, 1, Order::two_streams); }
SCENARIO(event_between, "pass") { EXPECT(copies_sevens(launch_both, 1, 1, Order::event)); }
SCENARIO(fire_and_forget, "data-race") { copies_sevens(launch_both, 1, 1, Order::fire_and_forget); }
SCENARIO(tail_launch_follows_children, "pass") {
  EXPECT(copies_sevens(launch_both, 1, 1, Order::tail_launch));
}

__global__ void each_thread_launches(int* data) { produce<<<1, 1>>>(data); }
// says: a default stream of its own
SCENARIO(two_blocks, "data-race") { each_thread_launches<<<2, 1>>>(filled(1)); }
SCENARIO(stream_of_one_block, "pass") { each_thread_launches<<<1, 64>>>(filled(1)); }

__global__ void fill_and_copy(int* data, int* copy) {
  int* scratch = nullptr;
  cudaMalloc(&scratch, 32 * sizeof(int));
  cudaMemsetAsync(scratch, 0, 32 * sizeof(int));
  cudaMemcpyAsync(data, scratch, 32 * sizeof(int), cudaMemcpyDeviceToDevice);
  produce<<<1, 32>>>(data);
  cudaMemcpyAsync(copy, data, 32 * sizeof(int), cudaMemcpyDeviceToDevice);
}
SCENARIO(copies_from_a_kernel, "pass") { EXPECT(copies_sevens(fill_and_copy, 1, 1)); }

struct Values {
  int* data;
  int begin;
  int end;
};
__global__ void read_first(Values values, int* copy) { *copy = values.data[values.begin]; }

__global__ void pass_pointer(int* data, int* copy, int space) {
  __shared__ int shared[1];
  int local[1] = {7};
  shared[0] = 7;
  // The last member looks like the upper half of a pointer to local memory.
  const Values values{space == 0 ? data : space == 1 ? shared : local, 0, 0x1f01};
  read_first<<<1, 1>>>(values, copy);  // blame: shared_pointer local_pointer
}
SCENARIO(global_pointer, "pass") { copies_sevens(pass_pointer, 1, 1, 0); }
// says: pointer to shared memory
SCENARIO(shared_pointer, "bad-pointer") { copies_sevens(pass_pointer, 1, 1, 1); }
// says: pointer to local memory
SCENARIO(local_pointer, "bad-pointer") { copies_sevens(pass_pointer, 1, 1, 2); }

__global__ void nothing() {}

__global__ void launch_threads(int threads, int* error) {
  nothing<<<1, threads>>>();  // blame: child_is_too_wide too_many_children
  if (const cudaError_t code = cudaGetLastError()) atomicMax(error, code);
}
int error_of_launches(int blocks, int threads) {
  int* error = filled(1);
  launch_threads<<<blocks, 64>>>(threads, error);
  return on_host(error, 1)[0];
}
SCENARIO(child_is_too_wide, "invalid-launch") {
  EXPECT(error_of_launches(1, 2048) == cudaErrorInvalidConfiguration);
}
// says: cudaLimitDevRuntimePendingLaunchCount
SCENARIO(too_many_children, "invalid-launch") {
  EXPECT(error_of_launches(33, 1) == cudaErrorLaunchPendingCountExceeded);
}
SCENARIO(limit_is_raised, "pass") {
  cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 33 * 64);
  EXPECT(error_of_launches(33, 1) == cudaSuccess);
}

__global__ void count_down(int* left) {
  if (--*left > 0) count_down<<<1, 1, 0, cudaStreamTailLaunch>>>(left);
}
SCENARIO(long_chain_of_tail_launches, "pass") {
  int* left = filled(1, 2100);
  count_down<<<1, 1>>>(left);
  EXPECT(on_host(left, 1)[0] == 0);
}

__global__ void launch_into(cudaStream_t stream) {
  nothing<<<1, 1, 0, stream>>>();  // blame: stream_of_the_host
}
// says: made by the host
SCENARIO(stream_of_the_host, "api-error") {
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  launch_into<<<1, 1>>>(stream);
}
