/// @file
/// Graphs, stream capture, memory pools and the per-thread default stream, with which this file is built.
#include <thread>

#include "scenario.hpp"
#include "sim/hooks.h"

__global__ void produce(int* data) {
  data[threadIdx.x] = 7;  // blame: fork_without_join missing_edge host_reads_early two_launches
}

__global__ void consume(const int* data, int* copy) {
  copy[threadIdx.x] = data[threadIdx.x];  // blame: fork_without_join missing_edge freed_before_launch
}

__global__ void increment(int* data) {
  data[threadIdx.x] += 1;  // blame: use_after_the_graph use_before_the_graph stale_contents free_beside_use
}

cudaStream_t new_stream() {
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  return stream;
}

void order(cudaStream_t first, cudaStream_t second) {
  cudaEvent_t event = nullptr;
  cudaEventCreate(&event);
  cudaEventRecord(event, first);
  cudaStreamWaitEvent(second, event);
}

cudaGraphExec_t instantiated(cudaGraph_t graph) {
  cudaGraphExec_t runnable = nullptr;
  cudaGraphInstantiate(&runnable, graph, 0);  // blame: executable_leaks
  cudaGraphDestroy(graph);
  return runnable;
}

/// Captures what a function queues in this thread's default stream.
template <class Queue>
cudaGraph_t capture(Queue queue) {
  cudaGraph_t graph = nullptr;
  cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal);
  queue();
  cudaStreamEndCapture(nullptr, &graph);  // blame: unjoined_stream
  return graph;
}

void run(cudaGraph_t graph, int times = 1) {
  const cudaGraphExec_t runnable = instantiated(graph);
  for (int i = 0; i < times; ++i) cudaGraphLaunch(runnable, nullptr);
}

void hand_over_in_capture(bool joins) {
  int* data = filled(32);
  int* copy = filled(32);
  const cudaStream_t side = new_stream();
  run(capture([&] {
    order(nullptr, side);
    produce<<<1, 32, 0, side>>>(data);
    if (joins) order(side, nullptr);
    consume<<<1, 32>>>(data, copy);
    order(side, nullptr);
  }));
  EXPECT(on_host(copy, 32) == std::vector(32, 7) || !joins);
}
// says: path of dependencies
SCENARIO(fork_without_join, "data-race") { hand_over_in_capture(false); }
SCENARIO(fork_and_join, "pass") { hand_over_in_capture(true); }

// says: has not waited for the work
SCENARIO(unjoined_stream, "api-error") {
  int* data = filled(32);
  const cudaStream_t side = new_stream();
  capture([&] { order(nullptr, side), produce<<<1, 32, 0, side>>>(data); });
}

// says: before or after the capture
SCENARIO(allocation_in_capture, "api-error") {
  void* memory = nullptr;
  capture([&] { cudaMalloc(&memory, 4); });  // blame: allocation_in_capture
}

// says: only an asynchronous fill
SCENARIO(synchronous_fill_in_capture, "api-error") {
  int* data = filled(32);
  capture([&] { cudaMemset(data, 0, 4); });  // blame: synchronous_fill_in_capture
}

// says: legacy default stream
SCENARIO(legacy_stream_in_capture, "api-error") {
  int* data = filled(32);
  capture([&] { produce<<<1, 32, 0, cudaStreamLegacy>>>(data); });  // blame: legacy_stream_in_capture
}

cudaGraphNode_t add_kernel(cudaGraph_t graph, void* kernel, std::vector<void*> arguments,
                           std::vector<cudaGraphNode_t> after = {}) {
  const cudaKernelNodeParams parameters{kernel, dim3(1), dim3(32), 0, arguments.data(), nullptr};
  cudaGraphNode_t node = nullptr;
  EXPECT(cudaGraphAddKernelNode(&node, graph, after.data(), after.size(), &parameters) == cudaSuccess);
  return node;
}

/// The producer is in a child graph, and an empty node may lead from that to the consumer.
void hand_over_by_nodes(bool has_edge) {
  int* data = filled(32);
  int* copy = filled(32);
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t child = nullptr;
  cudaGraphNode_t empty = nullptr;
  cudaGraphCreate(&graph, 0);
  cudaGraphAddChildGraphNode(&child, graph, nullptr, 0, capture([&] { produce<<<1, 32>>>(data); }));
  cudaGraphAddEmptyNode(&empty, graph, &child, has_edge ? 1 : 0);
  add_kernel(graph, reinterpret_cast<void*>(consume), {&data, &copy}, {empty});
  run(graph, 2);
  EXPECT(on_host(copy, 32) == std::vector(32, 7));
}
SCENARIO(missing_edge, "data-race") { hand_over_by_nodes(false); }
SCENARIO(path_of_edges, "pass") { hand_over_by_nodes(true); }

void launch_in_two_streams(bool is_same_executable) {
  int* data = filled(32);
  cudaDeviceSynchronize();
  const auto make = [&] { return instantiated(capture([&] { produce<<<1, 32>>>(data); })); };
  const cudaGraphExec_t first = make();
  cudaGraphLaunch(first, new_stream());
  cudaGraphLaunch(is_same_executable ? first : make(), new_stream());
}
SCENARIO(two_launches, "data-race") { launch_in_two_streams(false); }
SCENARIO(one_executable_follows_itself, "pass") { launch_in_two_streams(true); }

int read_after_launch(bool waits) {
  int* data = nullptr;
  cudaMallocManaged(&data, 32 * sizeof(int));
  cudaEvent_t done = nullptr;
  cudaEventCreate(&done);
  run(capture([&] {
    produce<<<1, 32>>>(data);
    cudaEventRecordWithFlags(done, nullptr, cudaEventRecordExternal);
  }));
  if (waits) cudaEventSynchronize(done);
  return data[3];  // blame: host_reads_early
}
SCENARIO(host_reads_early, "data-race") { read_after_launch(false); }
SCENARIO(host_waits_for_event_node, "pass") { EXPECT(read_after_launch(true) == 7); }

SCENARIO(host_node_between_copies, "pass") {
  int* data = filled(1, 1);
  int* value = nullptr;
  cudaMallocHost(&value, sizeof(int));
  const auto twice = [](void* number) { *static_cast<int*>(number) *= 2; };
  run(capture([&] {
        cudaMemcpyAsync(value, data, sizeof(int), cudaMemcpyDeviceToHost);
        cudaLaunchHostFunc(nullptr, twice, value);
        cudaMemcpyAsync(data, value, sizeof(int), cudaMemcpyHostToDevice);
      }),
      5);
  EXPECT(on_host(data, 1)[0] == 32);
}

SCENARIO(pageable_memory_is_used_during_the_launch, "pass") {
  int* data = filled(32);
  std::vector values(32, 1);
  const cudaGraphExec_t upload =
      instantiated(capture([&] { cudaMemcpyAsync(data, values.data(), 128, cudaMemcpyDefault); }));
  const cudaGraphExec_t download =
      instantiated(capture([&] { cudaMemcpyAsync(values.data(), data, 128, cudaMemcpyDefault); }));
  cudaGraphLaunch(upload, nullptr);
  values[3] = 2;
  cudaGraphLaunch(download, nullptr);
  EXPECT(values == std::vector(32, 1));
}

void read_in_host_node(bool follows_the_copy) {
  static int seen = 0;
  const int* data = filled(1, 7);
  int* value = nullptr;
  cudaMallocHost(&value, sizeof(int));
  const auto read = [](void* number) { seen = *static_cast<int*>(number); };  // blame: host_node_beside_copy
  const cudaStream_t side = new_stream();
  run(capture([&] {
    order(nullptr, side);
    cudaMemcpyAsync(value, data, sizeof(int), cudaMemcpyDeviceToHost);  // blame: host_node_beside_copy
    cudaLaunchHostFunc(follows_the_copy ? nullptr : side, read, value);
    order(side, nullptr);
  }));
  cudaDeviceSynchronize();
  EXPECT(seen == 7);
}
SCENARIO(host_node_beside_copy, "data-race") { read_in_host_node(false); }
SCENARIO(host_node_after_copy, "pass") { read_in_host_node(true); }

SCENARIO(arguments_are_read_back_and_changed, "pass") {
  int* first = filled(32);
  int* second = filled(32);
  const cudaGraph_t graph = capture([&] { produce<<<1, 32>>>(first); });
  cudaGraphNode_t node = nullptr;
  size_t count = 1;
  cudaKernelNodeParams parameters{};
  cudaGraphGetNodes(graph, &node, &count);
  cudaGraphKernelNodeGetParams(node, &parameters);
  EXPECT(parameters.func == reinterpret_cast<void*>(produce));
  EXPECT(*static_cast<int**>(parameters.kernelParams[0]) == first);
  void* argument = &second;
  parameters.kernelParams = &argument;
  cudaGraphKernelNodeSetParams(node, &parameters);
  run(graph);
  EXPECT(on_host(first, 1)[0] == 0 && on_host(second, 1)[0] == 7);
}

void update_to_two_nodes(bool falls_back) {
  int* data = filled(32);
  cudaGraphExec_t runnable = instantiated(capture([&] { produce<<<1, 32>>>(data); }));
  const cudaGraph_t longer = capture([&] { produce<<<1, 32>>>(data), increment<<<1, 32>>>(data); });
  cudaGraphExecUpdateResultInfo info{};
  cudaGraphExecUpdate(runnable, longer, &info);  // blame: update_fails_unnoticed
  if (falls_back && info.result != cudaGraphExecUpdateSuccess) runnable = instantiated(longer);
  cudaGraphLaunch(runnable, nullptr);
  EXPECT(on_host(data, 1)[0] == (falls_back ? 8 : 7));
}
SCENARIO(update_fails_unnoticed, "api-error") { update_to_two_nodes(false); }
SCENARIO(new_executable_after_failed_update, "pass") { update_to_two_nodes(true); }

SCENARIO(freed_before_launch, "bad-pointer") {
  int* data = filled(32);
  int* copy = filled(32);
  const cudaGraph_t graph = capture([&] { consume<<<1, 32>>>(data, copy); });
  cudaFree(data);  // blame: freed_before_launch
  run(graph);
}

// says: has been destroyed
SCENARIO(launch_after_destroy, "api-error") {
  const cudaGraphExec_t runnable = instantiated(capture([] {}));
  cudaGraphExecDestroy(runnable);
  cudaGraphLaunch(runnable, nullptr);  // blame: launch_after_destroy
}

void call_repeatedly(bool destroys) {
  for (int call = 0; call < 3; ++call) {
    warpsim_begin_call(1, call > 0);
    const cudaGraphExec_t runnable = instantiated(capture([] {}));
    if (destroys) cudaGraphExecDestroy(runnable);
    warpsim_end_call();
  }
}
SCENARIO(executable_leaks, "leak") { call_repeatedly(false); }
SCENARIO(executable_is_destroyed, "pass") { call_repeatedly(true); }

/// A graph that allocates, calls `use` with the memory, and frees it.
template <class Use>
cudaGraph_t with_scratch(int*& scratch, Use use) {
  return capture([&] {
    cudaMallocAsync(&scratch, 32 * sizeof(int), nullptr);
    use();
    cudaFreeAsync(scratch, nullptr);  // blame: use_after_the_graph
  });
}

SCENARIO(scratch_in_a_graph, "pass") {
  int* scratch = nullptr;
  int* copy = filled(32);
  run(with_scratch(scratch, [&] { produce<<<1, 32>>>(scratch), consume<<<1, 32>>>(scratch, copy); }), 3);
  EXPECT(on_host(copy, 32) == std::vector(32, 7));
}

SCENARIO(use_after_the_graph, "bad-pointer") {
  int* scratch = nullptr;
  run(with_scratch(scratch, [] {}));
  increment<<<1, 32>>>(scratch);
}

// says: before it is allocated
SCENARIO(use_before_the_graph, "bad-pointer") {
  int* scratch = nullptr;
  with_scratch(scratch, [] {});
  increment<<<1, 32>>>(scratch);
}

SCENARIO(free_beside_use, "data-race") {
  int* scratch = nullptr;
  const cudaStream_t side = new_stream();
  run(capture([&] {
    cudaMallocAsync(&scratch, 32 * sizeof(int), nullptr);
    cudaMemsetAsync(scratch, 0, 32 * sizeof(int));
    order(nullptr, side);
    increment<<<1, 32, 0, side>>>(scratch);
    cudaFreeAsync(scratch, nullptr);  // blame: free_beside_use
    order(side, nullptr);
  }));
}

SCENARIO(stale_contents, "uninitialized-read") {
  int* scratch = nullptr;
  const cudaGraphExec_t runnable =
      instantiated(capture([&] { cudaMallocAsync(&scratch, 32 * sizeof(int), nullptr); }));
  cudaGraphLaunch(runnable, nullptr);
  produce<<<1, 32>>>(scratch);
  cudaFreeAsync(scratch, nullptr);
  cudaGraphLaunch(runnable, nullptr);
  increment<<<1, 32>>>(scratch);
  on_host(scratch, 32);
}

__global__ void set(int* data) {
  *data = 1;  // blame: pool_memory_in_another_stream default_streams_of_two_threads
}

void use_pool_memory(bool waits) {
  cudaMemPoolProps properties{.allocType = cudaMemAllocationTypePinned,
                              .location = {cudaMemLocationTypeDevice}};
  cudaMemPool_t pool = nullptr;
  cudaMemPoolCreate(&pool, &properties);
  int* data = nullptr;
  const cudaStream_t side = new_stream();
  cudaMallocFromPoolAsync(&data, sizeof(int), pool, nullptr);  // blame: pool_memory_in_another_stream
  if (waits) order(nullptr, side);
  set<<<1, 1, 0, side>>>(data);
}
SCENARIO(pool_memory_in_another_stream, "data-race") { use_pool_memory(false); }
SCENARIO(pool_memory_after_an_event, "pass") { use_pool_memory(true); }

void set_in_two_threads(cudaStream_t second) {
  int* data = unwritten(1);
  std::thread([&] { set<<<1, 1>>>(data); }).join();
  set<<<1, 1, 0, second>>>(data);
}
// says: per-thread default stream
SCENARIO(default_streams_of_two_threads, "data-race") { set_in_two_threads(nullptr); }
SCENARIO(legacy_stream_waits_for_them, "pass") { set_in_two_threads(cudaStreamLegacy); }
