/// @file
/// The orders in which blocks run, and blocks that run side by side on the host's cores. The judge runs each
/// scenario on one thread and on several, and both must say the same.
#include <algorithm>
#include <numeric>

#include "scenario.hpp"
#include "sim/hooks.h"

__global__ void note_arrival(unsigned* count, unsigned* arrivals) {
  arrivals[atomicAdd(count, 1)] = blockIdx.x;
}

std::vector<unsigned> arrivals_in(WarpsimBlockOrder order, unsigned long long seed, unsigned blocks) {
  warpsim_set_block_order(order, seed);
  unsigned* arrivals = unwritten<unsigned>(blocks);
  note_arrival<<<blocks, 1>>>(filled<unsigned>(1), arrivals);
  return on_host(arrivals, blocks);
}
SCENARIO(every_block_runs_once_in_each_order, "pass") {
  for (const unsigned blocks : {1, 2, 33, 64, 1000}) {
    const std::vector<unsigned> ascending = arrivals_in(warpsim_ascending, 1, blocks);
    EXPECT(std::ranges::is_sorted(ascending));
    for (const WarpsimBlockOrder order : {warpsim_reversed, warpsim_shuffled, warpsim_overlapped})
      EXPECT(std::ranges::is_permutation(arrivals_in(order, 1, blocks), ascending));
  }
  EXPECT(arrivals_in(warpsim_reversed, 1, 3) == std::vector<unsigned>{2, 1, 0});
  EXPECT(arrivals_in(warpsim_shuffled, 1, 50) == arrivals_in(warpsim_shuffled, 1, 50));
  EXPECT(arrivals_in(warpsim_shuffled, 1, 50) != arrivals_in(warpsim_shuffled, 2, 50));
}

/// The thread that draws the last ticket resets the counter, whichever lane that is.
__global__ void draw_tickets(unsigned* count, unsigned* tickets) {
  tickets[threadIdx.x] = atomicAdd(count, 1);
  if (tickets[threadIdx.x] == blockDim.x - 1) *count = 0;
}
SCENARIO(warps_and_lanes_are_reversed_too, "pass") {
  for (const WarpsimBlockOrder order : {warpsim_ascending, warpsim_reversed}) {
    warpsim_set_block_order(order, 1);
    unsigned* tickets = unwritten<unsigned>(70);
    draw_tickets<<<1, 70>>>(filled<unsigned>(1), tickets);
    const std::vector<unsigned> drawn = on_host(tickets, 70);
    for (unsigned t = 0; t < 70; ++t) EXPECT(drawn[t] == (order == warpsim_reversed ? 69 - t : t));
  }
}

/// Waits for the tile before its own, whose number is a ticket or else the block's index.
__device__ void add_link(volatile int* counts, unsigned* tickets) {
  const unsigned tile = tickets != nullptr ? atomicAdd(tickets, 1) : blockIdx.x;
  int before = 0;
  while (tile > 0 && before == 0) before = counts[tile - 1];  // blame: chain_by_index_fills_the_card
  counts[tile] = before + 1;
}
__global__ void chain(int* counts, unsigned* tickets) { add_link(counts, tickets); }
namespace cub {
__global__ void chain(int* counts, unsigned* tickets) { add_link(counts, tickets); }
}  // namespace cub

int resident_links() {
  int sms = 0;
  int per_sm = 0;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, chain, 1, 0);
  return sms * per_sm;
}

void run_chain(void (*kernel)(int*, unsigned*), WarpsimBlockOrder order, int tiles, unsigned* tickets) {
  warpsim_set_block_order(order, 3);
  int* counts = filled(tiles);
  kernel<<<tiles, 1>>>(counts, tickets);
  EXPECT(on_host(counts, tiles).back() == tiles);
}
SCENARIO(chain_by_ticket, "pass") { run_chain(chain, warpsim_reversed, 3000, filled<unsigned>(1)); }
SCENARIO(chain_by_index_that_the_card_holds, "pass") {
  run_chain(chain, warpsim_reversed, resident_links(), nullptr);
}
// says: may not have started
SCENARIO(chain_by_index_fills_the_card, "timeout") {
  run_chain(chain, warpsim_reversed, resident_links() + 1, nullptr);
}
SCENARIO(cub_may_chain_by_index, "pass") {
  for (const WarpsimBlockOrder order : {warpsim_reversed, warpsim_shuffled, warpsim_overlapped})
    run_chain(cub::chain, order, 3000, nullptr);
}

/// Each block reads an unchanging flag again and again, as a search that may be called off does.
__global__ void work_until_told(const volatile int* stop, int* steps) {
  int step = 0;
  while (step < 100 && *stop == 0) ++step;
  steps[blockIdx.x] = step;
}
SCENARIO(blocks_that_poll_and_work_do_not_wait, "pass") {
  warpsim_set_block_order(warpsim_reversed, 1);
  int* steps = unwritten(1000);
  work_until_told<<<1000, 1>>>(filled(1), steps);
  EXPECT(on_host(steps, 1000) == std::vector<int>(1000, 100));
}

__global__ void count_in_two_steps(int* count) { atomicExch(count, atomicAdd(count, 0) + 1); }
SCENARIO(overlapped_blocks_lose_updates, "pass") {
  for (const WarpsimBlockOrder order : {warpsim_shuffled, warpsim_overlapped}) {
    warpsim_set_block_order(order, 1);
    int* count = filled(1);
    count_in_two_steps<<<20, 1>>>(count);
    EXPECT((on_host(count, 1)[0] == 20) == (order == warpsim_shuffled));
  }
}

constexpr int blocks = 300;
constexpr int threads = 64;
constexpr int count = blocks * threads;

/// Each block reverses its part, twice over and through global memory, so it reads what it has written.
__global__ void reverse_twice(int* data, int* scratch) {
  const unsigned own = blockIdx.x * threads + threadIdx.x;
  const unsigned mirror = blockIdx.x * threads + threads - 1 - threadIdx.x;
  scratch[own] = data[mirror] + 1;
  __syncthreads();
  data[own] = scratch[mirror] + 1;
}
SCENARIO(a_block_reads_its_own_stores, "pass") {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);
  int* data = on_device(values);
  reverse_twice<<<blocks, threads>>>(data, filled(count));
  std::iota(values.begin(), values.end(), 2);
  EXPECT(on_host(data, count) == values);
}

__global__ void interleave_bytes(char* out) {
  out[threadIdx.x * blocks + blockIdx.x] = static_cast<char>(threadIdx.x);
}
SCENARIO(blocks_write_bytes_of_one_word, "pass") {
  char* out = unwritten<char>(count);
  interleave_bytes<<<blocks, threads>>>(out);
  const std::vector<char> bytes = on_host(out, count);
  for (int i = 0; i < count; ++i) EXPECT(bytes[i] == i / blocks);
}

enum class Fault { none, shared_race, global_race, overrun, undefined_value };

/// Only block 200 has the fault, long after blocks have begun to run side by side.
__global__ void late_fault(const int* in, int* out, Fault fault) {
  __shared__ int tile[threads + 1];
  if (blockIdx.x != 200) fault = Fault::none;
  const unsigned own = blockIdx.x * threads + threadIdx.x;
  const unsigned source = fault == Fault::overrun ? own + count : own;
  tile[threadIdx.x] = in[source];  // blame: late_overrun late_shared_race
  if (fault != Fault::shared_race) __syncthreads();
  const unsigned mirror = threads - threadIdx.x - (fault == Fault::undefined_value ? 0 : 1);
  const int value = tile[mirror];  // blame: late_shared_race late_undefined_value
  out[fault == Fault::global_race ? own - threads : own] = 3 * value;  // blame: late_global_race
}

void run_with(Fault fault) {
  int* out = filled(count);
  late_fault<<<blocks, threads>>>(filled(count, 1), out, fault);
  const std::vector<int> values = on_host(out, count);
  EXPECT(fault != Fault::none || values == std::vector(count, 3));
}
SCENARIO(no_late_fault, "pass") { run_with(Fault::none); }
// says: of block 200
SCENARIO(late_shared_race, "data-race") { run_with(Fault::shared_race); }
// says: thread 0 of block 199 writes it
SCENARIO(late_global_race, "data-race") { run_with(Fault::global_race); }
// says: thread 0 of block 200
SCENARIO(late_overrun, "out-of-bounds") { run_with(Fault::overrun); }
// says: thread 0 of block 200
SCENARIO(late_undefined_value, "uninitialized-read") { run_with(Fault::undefined_value); }

/// The last thread of the grid may write an element that the first block has written long before.
__global__ void fill_and_return(int* data, bool returns) {
  const unsigned own = blockIdx.x * blockDim.x + threadIdx.x;
  const bool is_last = own == gridDim.x * blockDim.x - 1;
  data[is_last && returns ? 77 : own] = 1;  // blame: race_across_a_large_array
}
SCENARIO(fill_of_a_large_array, "pass") { fill_and_return<<<2048, 256>>>(unwritten(2048 * 256), false); }
// says: thread 77 of block 0 writes it
SCENARIO(race_across_a_large_array, "data-race") {
  fill_and_return<<<2048, 256>>>(unwritten(2048 * 256), true);
}
