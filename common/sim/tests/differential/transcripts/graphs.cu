/// @file
/// The runtime's answers about stream capture, graphs and memory pools.
#include <cstdint>
#include <thread>

#include "transcript.hpp"

constexpr size_t bytes = 1024;
int pageable[bytes];
int *device, *pinned, *managed;
void* memory;
cudaStream_t stream, other, non_blocking;
cudaEvent_t event, earlier;
cudaGraph_t graph;
cudaGraphExec_t runnable;
cudaGraphNode_t first, second, node;
cudaStreamCaptureStatus status;
size_t count;

__global__ void add(int* total, int amount) { atomicAdd(total, amount); }
__global__ void set(int* total, int value) { *total = value; }
void on_host(void* /*data*/) {}
void callback(cudaStream_t /*stream*/, cudaError_t /*status*/, void* /*data*/) {}

void set_up() {
  cudaMalloc(&device, bytes);
  cudaMemset(device, 0, bytes);
  cudaMallocHost(&pinned, bytes);
  cudaStreamCreate(&stream);
  cudaStreamCreate(&other);
  cudaStreamCreateWithFlags(&non_blocking, cudaStreamNonBlocking);
  cudaEventCreate(&event);
  cudaEventCreate(&earlier);
  add<<<1, 1>>>(device, 0);
  set<<<1, 1>>>(device, 0);
  cudaEventRecord(earlier, other);
  cudaDeviceSynchronize();
}

cudaError_t launch(cudaStream_t in, int amount = 1, int threads = 1) {
  add<<<1, threads, 0, in>>>(device, amount);
  return cudaGetLastError();
}

/// What a launch of the executable graph adds to device[0].
int sum_of_launch() {
  cudaMemset(device, 0, sizeof(int));
  if (const cudaError_t error = cudaGraphLaunch(runnable, stream)) return -error;
  cudaMemcpy(pageable, device, sizeof(int), cudaMemcpyDeviceToHost);
  return pageable[0];
}

// CUDA 13 gave these calls a parameter for the edges' data.
#if CUDART_VERSION >= 13000
#define NO_EDGE_DATA nullptr,
#else
#define NO_EDGE_DATA
#endif
cudaError_t add_edge(cudaGraphNode_t from, cudaGraphNode_t to) {
  return cudaGraphAddDependencies(graph, &from, &to, NO_EDGE_DATA 1);
}
cudaError_t remove_edge(cudaGraphNode_t from, cudaGraphNode_t to) {
  return cudaGraphRemoveDependencies(graph, &from, &to, NO_EDGE_DATA 1);
}
size_t edges() { return cudaGraphGetEdges(graph, nullptr, nullptr, NO_EDGE_DATA & count), count; }
size_t nodes() { return cudaGraphGetNodes(graph, nullptr, &count), count; }
size_t roots() { return cudaGraphGetRootNodes(graph, nullptr, &count), count; }
int status_of(cudaStream_t which) { return cudaStreamIsCapturing(which, &status), status; }

/// Prints what a call answers in the middle of a capture, and what the capture's end then answers.
template <class Call>
void show_during(const char* text, cudaStream_t origin, cudaStreamCaptureMode mode, Call call) {
  cudaMalloc(&memory, bytes);
  cudaEventRecord(earlier, other);
  cudaStreamBeginCapture(origin, mode);
  launch(origin);
  cudaEventRecord(event, origin);
  const cudaError_t result = call();
  const cudaError_t end = cudaStreamEndCapture(origin, &graph);
  std::printf("%s: %s, then %s\n", text, cudaGetErrorName(result), cudaGetErrorName(end));
  cudaDeviceSynchronize();
  cudaGetLastError();
}
#define DURING(...) show_during(#__VA_ARGS__, origin, mode, [&] { return __VA_ARGS__; })

template <class Call>
cudaError_t on_another_thread(Call call) {
  cudaError_t result = cudaSuccess;
  std::thread([&] { result = call(); }).join();
  return result;
}

cudaError_t relaxed_malloc() {
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  cudaThreadExchangeStreamCaptureMode(&mode);
  const cudaError_t result = cudaMalloc(&memory, bytes);
  cudaThreadExchangeStreamCaptureMode(&mode);
  return result;
}

void calls_during_capture(cudaStream_t origin, cudaStreamCaptureMode mode) {
  float time = 0;
  void* host = nullptr;
  DURING(cudaStreamSynchronize(origin));
  DURING(cudaStreamQuery(origin));
  DURING(cudaStreamSynchronize(other));
  DURING(cudaStreamSynchronize(nullptr));
  DURING(cudaDeviceSynchronize());
  DURING(cudaEventSynchronize(event));
  DURING(cudaEventQuery(event));
  DURING(cudaEventSynchronize(earlier));
  DURING(cudaEventElapsedTime(&time, earlier, event));
  DURING(cudaMalloc(&memory, bytes));
  DURING(cudaMallocManaged(&memory, bytes));
  DURING(cudaMallocHost(&host, bytes));
  DURING(cudaHostRegister(std::malloc(bytes), bytes, 0));
  DURING(cudaFree(memory));
  DURING(cudaFree(nullptr));
  DURING(cudaMallocAsync(&memory, bytes, other));
  DURING(cudaFreeAsync(memory, other));
  DURING(cudaFreeAsync(memory, origin));
  DURING(relaxed_malloc());
  DURING(on_another_thread([] { return cudaMalloc(&memory, bytes); }));
  DURING(on_another_thread([] { return cudaDeviceSynchronize(); }));
  DURING(launch(nullptr));
  DURING(launch(other));
  DURING(cudaMemcpy(device + 8, pageable, 4, cudaMemcpyHostToDevice));
  DURING(cudaMemcpy(pageable, device + 8, 4, cudaMemcpyDeviceToHost));
  DURING(cudaMemcpyAsync(pageable, device + 8, 4, cudaMemcpyDeviceToHost, other));
  DURING(cudaMemset(device + 8, 0, 4));
  DURING(cudaStreamIsCapturing(nullptr, &status));
  DURING(cudaStreamWaitEvent(nullptr, event));
}

void global_capture() { set_up(), calls_during_capture(stream, cudaStreamCaptureModeGlobal); }
void thread_local_capture() {
  set_up(), calls_during_capture(non_blocking, cudaStreamCaptureModeThreadLocal);
}
void relaxed_capture() { set_up(), calls_during_capture(non_blocking, cudaStreamCaptureModeRelaxed); }

void what_can_be_captured() {
  set_up();
  const cudaStream_t origin = stream;
  const cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  DURING(cudaMemcpyAsync(device, pageable, 4, cudaMemcpyHostToDevice, origin));
  DURING(cudaMemcpyAsync(pageable, device, 4, cudaMemcpyDeviceToHost, origin));
  DURING(cudaMemcpyAsync(pageable, pinned, 4, cudaMemcpyHostToHost, origin));
  DURING(cudaMemcpyAsync(device, pinned, 2 * bytes, cudaMemcpyHostToDevice, origin));
  DURING(cudaLaunchHostFunc(origin, on_host, nullptr));
  cudaGraphInstantiate(&runnable, graph, 0);
  DURING(cudaGraphLaunch(runnable, origin));
  DURING(cudaGraphLaunch(runnable, other));
  DURING(cudaStreamAddCallback(origin, callback, nullptr, 0));
  DURING(cudaStreamWaitEvent(origin, earlier));
  DURING(cudaStreamWaitEvent(origin, earlier, cudaEventWaitExternal));
  DURING(cudaEventRecordWithFlags(earlier, origin, cudaEventRecordExternal));
  DURING(cudaStreamBeginCapture(origin, mode));
  DURING(cudaStreamWaitEvent(other, event));
  DURING(cudaStreamWaitEvent(other, event), launch(other));
  DURING(cudaStreamWaitEvent(other, event), cudaStreamEndCapture(other, &graph));
  DURING(cudaStreamWaitEvent(other, event), cudaStreamSynchronize(other));
  DURING(on_another_thread([&] { return cudaStreamEndCapture(origin, &graph); }));
  cudaEvent_t fresh = nullptr;
  cudaEventCreate(&fresh);
  DURING(cudaStreamWaitEvent(origin, fresh));
  cudaMallocManaged(&managed, bytes);
  DURING(cudaStreamAttachMemAsync(origin, managed));
}

void course_of_a_capture() {
  set_up();
  SHOW(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamEndCapture(stream, &graph));
  SHOW(cudaEventRecordWithFlags(event, stream, cudaEventRecordExternal));
  SHOW(cudaStreamWaitEvent(stream, earlier, cudaEventWaitExternal));
  SHOW(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  VALUE(nodes());

  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  launch(stream, 1);
  cudaEventRecord(event, stream);
  cudaStreamWaitEvent(other, event);
  VALUE(status_of(other));
  launch(other, 2);
  launch(stream, 4);
  cudaEventRecord(event, other);
  cudaStreamWaitEvent(stream, event);
  launch(stream, 8);
  SHOW(cudaStreamEndCapture(stream, &graph));
  VALUE(status_of(other));
  VALUE(nodes());
  VALUE(edges());
  VALUE(roots());
  SHOW(cudaGraphInstantiate(&runnable, graph, 0));
  VALUE(sum_of_launch());
  float time = 0;
  SHOW(cudaEventQuery(event));
  SHOW(cudaEventSynchronize(event));
  SHOW(cudaEventElapsedTime(&time, earlier, event));
  SHOW(cudaStreamWaitEvent(other, event));

  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaStreamSynchronize(stream);
  VALUE(status_of(stream));
  SHOW(launch(stream));
  SHOW(cudaEventRecord(event, stream));
  SHOW(cudaStreamSynchronize(stream));
  SHOW(cudaMalloc(&memory, bytes));
  SHOW(cudaStreamEndCapture(stream, &graph));
  VALUE(graph == nullptr);
  VALUE(status_of(stream));
  SHOW(cudaGraphInstantiate(&runnable, graph, 0));

  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaStreamBeginCapture(other, cudaStreamCaptureModeGlobal);
  launch(other);
  cudaEventRecord(event, other);
  SHOW(cudaStreamWaitEvent(stream, event));
  SHOW(cudaStreamEndCapture(stream, &graph));
  SHOW(cudaStreamEndCapture(other, &graph));

  cudaStreamBeginCapture(other, cudaStreamCaptureModeGlobal);
  SHOW(cudaStreamDestroy(other));
  SHOW(cudaMalloc(&memory, bytes));
}

/// A kernel node's parameters, which stay good until the next call.
const cudaKernelNodeParams* kernel(int amount, unsigned threads = 1, void (*function)(int*, int) = add) {
  static int value;
  static void* arguments[] = {&device, &value};
  static cudaKernelNodeParams parameters;
  value = amount;
  parameters = {reinterpret_cast<void*>(function), dim3(1), dim3(threads), 0, arguments, nullptr};
  return &parameters;
}

cudaError_t add_fill(unsigned value, unsigned element_size, size_t width) {
  const cudaMemsetParams parameters{device, 0, value, element_size, width, 1};
  return cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &parameters);
}

void building() {
  set_up();
  cudaGraph_t clone = nullptr;
  SHOW(cudaGraphCreate(&graph, 1));
  SHOW(cudaGraphCreate(&graph, 0));
  SHOW(cudaGraphAddKernelNode(&first, graph, nullptr, 0, kernel(1)));
  SHOW(cudaGraphAddKernelNode(&second, graph, &first, 1, kernel(2)));
  SHOW(cudaGraphAddKernelNode(&node, graph, nullptr, 1, kernel(1)));
  VALUE(cudaGraphAddKernelNode(&node, graph, nullptr, 0, kernel(1, 2048)) != cudaSuccess);
  const cudaGraphNode_t twice[] = {first, first};
  SHOW(cudaGraphAddEmptyNode(&node, graph, twice, 2));
  SHOW(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, device, pinned, 2 * bytes, cudaMemcpyDefault));
  SHOW(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, device, pinned, 0, cudaMemcpyDefault));
  SHOW(add_fill(0, 3, 1));
  SHOW(add_fill(0, 4, bytes));
  SHOW(add_fill(0, 4, 0));
  SHOW(add_edge(first, second));
  SHOW(add_edge(first, first));
  SHOW(remove_edge(second, first));
  VALUE(nodes());
  SHOW(add_edge(second, first));
  SHOW(cudaGraphInstantiate(&runnable, graph, 0));
  SHOW(remove_edge(second, first));
  SHOW(cudaGraphInstantiate(&runnable, graph, 1024));
  SHOW(cudaGraphClone(&clone, graph));
  SHOW(cudaGraphAddEmptyNode(&node, clone, &first, 1));
  SHOW(cudaGraphNodeFindInClone(&node, first, clone));
  SHOW(add_edge(node, second));
  SHOW(cudaGraphNodeFindInClone(&node, first, graph));
  cudaMemsetParams fill{};
  SHOW(cudaGraphMemsetNodeGetParams(first, &fill));
  SHOW(cudaGraphAddChildGraphNode(&node, graph, &second, 1, clone));
  SHOW(cudaGraphDestroy(clone));
  SHOW(cudaGraphChildGraphNodeGetGraph(node, &clone));
  SHOW(cudaGraphDestroy(clone));
  SHOW(cudaGraphInstantiate(&runnable, graph, 0));
  VALUE(sum_of_launch());
  SHOW(cudaGraphDestroyNode(second));
  VALUE(edges());
  VALUE(sum_of_launch());
  cudaGraphNode_t room[4];
  count = 4;
  SHOW(cudaGraphGetNodes(graph, room, &count));
  VALUE(count);
  SHOW(cudaGraphUpload(runnable, stream));
  SHOW(cudaGraphLaunch(nullptr, stream));
  SHOW(cudaGraphExecDestroy(nullptr));
  SHOW(cudaGraphDestroy(nullptr));

  cudaGraphCreate(&graph, 0);
  SHOW(add_fill(0x10203, 1, 4));
  SHOW(add_fill(0x10203, 2, 2));
  cudaGraphCreate(&graph, 0);
  SHOW(add_fill(0x10203, 4, 2));
  cudaGraphInstantiate(&runnable, graph, 0);
  VALUE(sum_of_launch());
}

/// Captures what a function queues, updates the executable graph with that, and prints the answer.
template <class Queue>
void show_update(const char* text, Queue queue) {
  cudaGraph_t changed = nullptr;
  cudaGraphExecUpdateResultInfo info{};
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  queue();
  cudaStreamEndCapture(stream, &changed);
  const cudaError_t result = cudaGraphExecUpdate(runnable, changed, &info);
  cudaGetLastError();
  std::printf("%s: %s, result %d, sum %d\n", text, cudaGetErrorName(result), info.result, sum_of_launch());
}
#define UPDATE(...) show_update(#__VA_ARGS__, [] { __VA_ARGS__; })

void updating() {
  set_up();
  cudaGraphCreate(&graph, 0);
  cudaGraphAddKernelNode(&first, graph, nullptr, 0, kernel(1));
  cudaGraphAddKernelNode(&second, graph, &first, 1, kernel(2));
  cudaGraphInstantiate(&runnable, graph, 0);
  SHOW(cudaGraphKernelNodeSetParams(first, kernel(10)));
  VALUE(sum_of_launch());
  SHOW(cudaGraphExecKernelNodeSetParams(runnable, second, kernel(20, 2)));
  VALUE(sum_of_launch());
  SHOW(cudaGraphExecKernelNodeSetParams(runnable, second, kernel(7, 1, set)));
  VALUE(sum_of_launch());
  SHOW(cudaGraphNodeSetEnabled(runnable, second, 0));
  VALUE(sum_of_launch());
  UPDATE(launch(stream, 3), launch(stream, 4));
  SHOW(cudaGraphNodeSetEnabled(runnable, second, 1));
  VALUE(sum_of_launch());
  SHOW(cudaGraphExecMemcpyNodeSetParams1D(runnable, first, device, pinned, 4, cudaMemcpyDefault));
  cudaGraphAddKernelNode(&node, graph, nullptr, 0, kernel(1));
  SHOW(cudaGraphExecKernelNodeSetParams(runnable, node, kernel(1)));
  UPDATE(launch(stream, 5), set<<<1, 1, 0, stream>>>(device, 6));
  UPDATE(launch(stream));
  UPDATE(launch(stream), cudaMemsetAsync(device, 0, 4, stream));
  UPDATE(cudaEventRecord(event, stream), cudaStreamWaitEvent(other, event), launch(stream), launch(other),
         cudaEventRecord(event, other), cudaStreamWaitEvent(stream, event));

  cudaGraphCreate(&graph, 0);
  pinned[0] = 11, pinned[1] = 12;
  cudaGraphAddMemcpyNode1D(&first, graph, nullptr, 0, device, pinned, 4, cudaMemcpyDefault);
  cudaGraphInstantiate(&runnable, graph, 0);
  UPDATE(cudaMemcpyAsync(device, pinned + 1, 8, cudaMemcpyDefault, stream));
  UPDATE(cudaMemcpyAsync(device, device + 4, 4, cudaMemcpyDefault, stream));
  SHOW(cudaGraphExecMemcpyNodeSetParams1D(runnable, first, device, device + 4, 4, cudaMemcpyDefault));
  SHOW(cudaGraphExecMemcpyNodeSetParams1D(runnable, first, device, pinned, 4, cudaMemcpyDefault));
  VALUE(sum_of_launch());

  // A copy from pageable memory reads its source at each launch.
  cudaGraphCreate(&graph, 0);
  cudaGraphAddMemcpyNode1D(&first, graph, nullptr, 0, device, pageable + 1, 4, cudaMemcpyDefault);
  cudaGraphInstantiate(&runnable, graph, 0);
  pageable[1] = 21;
  VALUE(sum_of_launch());
  pageable[1] = 22;
  VALUE(sum_of_launch());
}

cudaError_t add_allocation() {
  cudaMemAllocNodeParams parameters{};
  parameters.poolProps.allocType = cudaMemAllocationTypePinned;
  parameters.poolProps.location = {cudaMemLocationTypeDevice, 0};
  parameters.bytesize = bytes;
  const cudaError_t result = cudaGraphAddMemAllocNode(&first, graph, nullptr, 0, &parameters);
  memory = parameters.dptr;
  return result;
}

uint64_t graph_memory(cudaGraphMemAttributeType attribute) {
  uint64_t value = 1;
  cudaDeviceGetGraphMemAttribute(0, attribute, &value);
  return value;
}

void memory_nodes() {
  set_up();
  cudaGraph_t clone = nullptr;
  cudaGraphExec_t again = nullptr;
  cudaGraphCreate(&graph, 0);
  SHOW(add_allocation());
  SHOW(cudaGraphAddMemFreeNode(&node, graph, &first, 1, device));
  SHOW(cudaGraphClone(&clone, graph));
  SHOW(cudaGraphDestroyNode(first));
  SHOW(cudaGraphInstantiate(&runnable, graph, 0));
  SHOW(cudaGraphInstantiate(&again, graph, 0));
  VALUE(graph_memory(cudaGraphMemAttrReservedMemCurrent));
  SHOW(cudaGraphLaunch(runnable, stream));
  VALUE(graph_memory(cudaGraphMemAttrUsedMemCurrent));
  VALUE(graph_memory(cudaGraphMemAttrReservedMemCurrent));
  SHOW(cudaMemsetAsync(memory, 0, bytes, stream));
  SHOW(cudaGraphLaunch(runnable, stream));
  SHOW(cudaFreeAsync(memory, stream));
  SHOW(cudaGraphLaunch(runnable, stream));
  SHOW(cudaStreamSynchronize(stream));
  SHOW(cudaFree(memory));
  SHOW(cudaFree(memory));
  VALUE(graph_memory(cudaGraphMemAttrUsedMemCurrent));
  SHOW(cudaDeviceGraphMemTrim(0));
  VALUE(graph_memory(cudaGraphMemAttrReservedMemCurrent));
  VALUE(graph_memory(cudaGraphMemAttrReservedMemHigh));
  SHOW(cudaGraphExecDestroy(runnable));
  SHOW(cudaGraphInstantiate(&runnable, graph, cudaGraphInstantiateFlagAutoFreeOnLaunch));
  SHOW(cudaGraphLaunch(runnable, stream));
  SHOW(cudaGraphLaunch(runnable, stream));

  cudaGraphCreate(&graph, 0);
  SHOW(cudaGraphAddMemFreeNode(&node, graph, nullptr, 0, memory));
  SHOW(cudaGraphInstantiate(&again, graph, 0));
  SHOW(cudaGraphLaunch(again, stream));
  SHOW(cudaGraphLaunch(again, stream));

  cudaGraphCreate(&graph, 0);
  add_allocation();
  SHOW(cudaGraphAddMemFreeNode(&node, graph, nullptr, 0, memory));
  cudaGraphCreate(&graph, 0);
  add_allocation();
  SHOW(cudaGraphAddMemFreeNode(&second, graph, &first, 1, memory));
  SHOW(cudaGraphAddMemFreeNode(&node, graph, &second, 1, memory));
  SHOW(remove_edge(first, second));
  cudaGraphCreate(&clone, 0);
  SHOW(cudaGraphAddChildGraphNode(&node, clone, nullptr, 0, graph));
  SHOW(cudaGraphAddMemFreeNode(&node, clone, nullptr, 0, memory));
  SHOW(cudaDeviceSynchronize());
}

cudaMemPool_t pool;
uint64_t attribute(cudaMemPoolAttr which) {
  uint64_t value = 0;
  cudaMemPoolGetAttribute(pool, which, &value);
  return value;
}
cudaError_t set_attribute(cudaMemPoolAttr which, uint64_t value) {
  return cudaMemPoolSetAttribute(pool, which, &value);
}

void pools() {
  set_up();
  cudaMemPool_t current = nullptr;
  SHOW(cudaDeviceGetDefaultMemPool(&pool, 7));
  SHOW(cudaDeviceGetDefaultMemPool(&pool, 0));
  SHOW(cudaMemPoolDestroy(pool));
  VALUE(attribute(cudaMemPoolReuseFollowEventDependencies));
  VALUE(attribute(cudaMemPoolAttrReleaseThreshold));
  SHOW(cudaMallocAsync(&memory, 1000, stream));
  VALUE(attribute(cudaMemPoolAttrUsedMemCurrent));
  VALUE(attribute(cudaMemPoolAttrReservedMemCurrent));
  SHOW(cudaFreeAsync(memory, stream));
  VALUE(attribute(cudaMemPoolAttrUsedMemCurrent));
  VALUE(attribute(cudaMemPoolAttrReservedMemCurrent));
  SHOW(cudaStreamSynchronize(stream));
  VALUE(attribute(cudaMemPoolAttrReservedMemCurrent));
  VALUE(attribute(cudaMemPoolAttrUsedMemHigh));
  SHOW(set_attribute(cudaMemPoolAttrUsedMemHigh, 1));
  SHOW(set_attribute(cudaMemPoolAttrUsedMemHigh, 0));
  VALUE(attribute(cudaMemPoolAttrUsedMemHigh));
  SHOW(set_attribute(cudaMemPoolAttrUsedMemCurrent, 0));

  cudaMemPoolProps properties{};
  SHOW(cudaMemPoolCreate(&pool, &properties));
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, 7};
  SHOW(cudaMemPoolCreate(&pool, &properties));
  properties.location.id = 0;
  SHOW(cudaMemPoolCreate(&pool, &properties));
  SHOW(set_attribute(cudaMemPoolAttrReleaseThreshold, 40 << 20));
  SHOW(cudaMallocFromPoolAsync(&memory, 100 << 20, pool, stream));
  VALUE(attribute(cudaMemPoolAttrReservedMemCurrent));
  SHOW(cudaFreeAsync(memory, stream));
  SHOW(cudaStreamSynchronize(stream));
  VALUE(attribute(cudaMemPoolAttrReservedMemCurrent));
  SHOW(cudaMemPoolTrimTo(pool, 1));
  VALUE(attribute(cudaMemPoolAttrReservedMemCurrent));
  SHOW(cudaMemPoolTrimTo(pool, 0));
  VALUE(attribute(cudaMemPoolAttrReservedMemCurrent));
  VALUE(attribute(cudaMemPoolAttrReservedMemHigh));
  SHOW(cudaMallocFromPoolAsync(&memory, bytes, nullptr, stream));
  cudaMemAccessDesc access{properties.location, cudaMemAccessFlagsProtReadWrite};
  SHOW(cudaMemPoolSetAccess(pool, &access, 1));
  access.flags = cudaMemAccessFlagsProtNone;
  SHOW(cudaMemPoolSetAccess(pool, &access, 1));
  SHOW(cudaMemPoolGetAccess(&access.flags, pool, &access.location));
  VALUE(access.flags);
  SHOW(cudaDeviceSetMemPool(0, pool));
  SHOW(cudaMallocAsync(&memory, bytes, stream));
  VALUE(attribute(cudaMemPoolAttrUsedMemCurrent));
  SHOW(cudaMemPoolDestroy(pool));
  SHOW(cudaDeviceGetMemPool(&current, 0));
  VALUE(current == pool);
  SHOW(cudaMemsetAsync(memory, 0, bytes, stream));
  SHOW(cudaFreeAsync(memory, stream));
  SHOW(cudaStreamSynchronize(stream));
}

void descriptions() {
  for (int code = cudaErrorStreamCaptureUnsupported; code <= cudaErrorGraphExecUpdateFailure; ++code) {
    if (code != cudaErrorTimeout) std::puts(cudaGetErrorString(static_cast<cudaError_t>(code)));
  }
  std::puts(cudaGetErrorString(cudaErrorIllegalState));
  std::puts(cudaGetErrorString(cudaErrorLaunchPendingCountExceeded));
}

int main() {
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  PLAY(global_capture);
  PLAY(thread_local_capture);
  PLAY(relaxed_capture);
  PLAY(what_can_be_captured);
  PLAY(course_of_a_capture);
  PLAY(building);
  PLAY(updating);
  PLAY(memory_nodes);
  PLAY(pools);
  PLAY(descriptions);
}
