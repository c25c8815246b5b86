// Graphs: built by hand or captured, launched, updated, and the errors of each.
// on purpose: failed-call
#include "runtime.h"

#include <atomic>

__device__ int stored;

__global__ void countDown(int *remaining, cudaGraphConditionalHandle condition) {
  cudaGraphSetConditional(condition, --*remaining);
}

static int *order;
static cudaStream_t stream;

static cudaGraph_t newGraph() {
  cudaGraph_t graph = nullptr;
  CHECK_CUDA(cudaGraphCreate(&graph, 0));
  return graph;
}

/// The parameters of a node that appends `digit`.
struct Append {
  int digit;
  void *arguments[2] = {&order, &digit};
  cudaKernelNodeParams params{reinterpret_cast<void *>(append), 1, 1, 0, arguments};
};

static cudaGraphNode_t addAppend(cudaGraph_t graph, int digit, cudaGraphNode_t after = nullptr) {
  cudaGraphNode_t node = nullptr;
  const Append call{digit};
  CHECK_CUDA(cudaGraphAddKernelNode(&node, graph, &after, after ? 1 : 0, &call.params));
  return node;
}

static cudaGraphExec_t instantiate(cudaGraph_t graph, unsigned flags = 0) {
  cudaGraphExec_t executable = nullptr;
  CHECK_CUDA(cudaGraphInstantiate(&executable, graph, flags));
  return executable;
}

static int resultOf(cudaGraphExec_t executable) {
  *order = 0;
  CHECK_CUDA(cudaGraphLaunch(executable, stream));
  CHECK_CUDA(cudaStreamSynchronize(stream));
  return *order;
}

static void beginCapture() {
  CHECK_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
}

static cudaGraph_t endCapture() {
  cudaGraph_t graph = nullptr;
  CHECK_CUDA(cudaStreamEndCapture(stream, &graph));
  return graph;
}

static void structure() {
  cudaGraph_t graph = newGraph(), clone = nullptr;
  cudaGraphNode_t last = addAppend(graph, 3), first = addAppend(graph, 1);
  cudaGraphNode_t middle = addAppend(graph, 2, first), found[3];
  CHECK_CUDA(cudaGraphAddDependencies(graph, &middle, &last, nullptr, 1));
  CHECK_INVALID(cudaGraphAddDependencies(graph, &middle, &last, nullptr, 1));
  CHECK_INVALID(cudaGraphAddEmptyNode(found, newGraph(), &first, 1));
  CHECK_EQ(resultOf(instantiate(graph)), 123);
  size_t count = 3;
  CHECK_CUDA(cudaGraphGetRootNodes(graph, found, &count));
  CHECK(count == 1 && found[0] == first && found[1] == nullptr);
  CHECK_CUDA(cudaGraphNodeGetDependentNodes(middle, found, nullptr, &count));
  CHECK_EQ(found[0], last);

  CHECK_CUDA(cudaGraphClone(&clone, graph));
  CHECK_CUDA(cudaGraphNodeFindInClone(found, first, clone));
  CHECK_CUDA(cudaGraphDestroyNode(found[0]));
  CHECK_EQ(resultOf(instantiate(clone)), 23);

  cudaGraphExec_t executable = nullptr;
  CHECK_CUDA(cudaGraphAddDependencies(graph, &last, &first, nullptr, 1));
  CHECK_INVALID(cudaGraphInstantiate(&executable, graph));
  CHECK_CUDA(cudaGraphRemoveDependencies(graph, &middle, &last, nullptr, 1));
  CHECK_EQ(resultOf(instantiate(graph)), 312);
}

static void everyKindOfNode() {
  cudaGraph_t graph = newGraph(), child = newGraph();
  cudaGraphNode_t node[7];
  cudaEvent_t event = newEvent();
  addAppend(child, 8);
  const cudaMemsetParams fill{order, 0, 7, 4, 1, 1};
  const cudaHostNodeParams negate{[](void *) { *order = -*order; }, nullptr};
  CHECK_CUDA(cudaGraphAddMemsetNode(node, graph, nullptr, 0, &fill));
  CHECK_CUDA(cudaGraphAddChildGraphNode(node + 1, graph, node, 1, child));
  CHECK_CUDA(cudaGraphAddMemcpyNodeToSymbol(node + 2, graph, node + 1, 1, stored, order, 4, 0,
                                            cudaMemcpyHostToDevice));
  CHECK_CUDA(cudaGraphAddEventRecordNode(node + 3, graph, node + 2, 1, event));
  CHECK_CUDA(cudaGraphAddEmptyNode(node + 4, graph, node + 3, 1));
  CHECK_CUDA(cudaGraphAddHostNode(node + 5, graph, node + 4, 1, &negate));
  addAppend(child, 9);
  cudaGraphExec_t executable = instantiate(graph);
  cudaMemsetParams read{};
  CHECK_CUDA(cudaGraphMemsetNodeGetParams(node[0], &read));
  CHECK_EQ(read.value, 7U);
  CHECK_INVALID(cudaGraphMemsetNodeGetParams(node[1], &read));
  CHECK_CUDA(cudaGraphDestroy(graph));
  CHECK_EQ(resultOf(executable), -78);
  CHECK_CUDA(cudaMemcpyFromSymbol(order, stored, 4));
  CHECK_EQ(*order, 78);
}

static void updates() {
  cudaGraph_t graph = newGraph(), other = newGraph();
  cudaGraphNode_t first = addAppend(graph, 1), second = addAppend(graph, 2, first);
  cudaGraphExec_t executable = instantiate(graph);
  const Append five{5}, six{6};
  CHECK_CUDA(cudaGraphKernelNodeSetParams(first, &five.params));
  CHECK_CUDA(cudaGraphExecKernelNodeSetParams(executable, second, &six.params));
  CHECK_EQ(resultOf(executable), 16);
  CHECK_CUDA(cudaGraphNodeSetEnabled(executable, first, 0));
  CHECK_EQ(resultOf(executable), 6);

  cudaGraphExecUpdateResultInfo outcome;
  cudaGraphNode_t start = addAppend(other, 7);
  CHECK_FAILS(cudaErrorGraphExecUpdateFailure, cudaGraphExecUpdate(executable, other, &outcome));
  CHECK_EQ(outcome.result, cudaGraphExecUpdateErrorTopologyChanged);
  CHECK_CUDA(cudaGraphAddEmptyNode(&second, other, &start, 1));
  CHECK_FAILS(cudaErrorGraphExecUpdateFailure, cudaGraphExecUpdate(executable, other, &outcome));
  CHECK_EQ(outcome.result, cudaGraphExecUpdateErrorNodeTypeChanged);
  CHECK_EQ(outcome.errorNode, second);
  CHECK_CUDA(cudaGraphDestroyNode(second));
  addAppend(other, 8, start);
  CHECK_CUDA(cudaGraphExecUpdate(executable, other, &outcome));
  CHECK_EQ(resultOf(executable), 8);
  CHECK_CUDA(cudaGraphNodeSetEnabled(executable, first, 1));
  CHECK_EQ(resultOf(executable), 78);
}

static void captureFollowsEvents() {
  cudaStream_t side = newStream();
  cudaEvent_t event = newEvent();
  cudaStreamCaptureStatus status;
  *order = 0;
  beginCapture();
  append<<<1, 1, 0, stream>>>(order, 1);
  CHECK_CUDA(cudaEventRecord(event, stream));
  CHECK_CUDA(cudaStreamWaitEvent(side, event));
  CHECK_CUDA(cudaStreamIsCapturing(side, &status));
  CHECK_EQ(status, cudaStreamCaptureStatusActive);
  CHECK_FAILS(cudaErrorStreamCaptureImplicit, cudaStreamIsCapturing(nullptr, &status));
  append<<<1, 1, 0, side>>>(order, 2);
  CHECK_CUDA(cudaEventRecord(event, side));
  CHECK_CUDA(cudaStreamWaitEvent(stream, event));
  append<<<1, 1, 0, stream>>>(order, 3);
  cudaGraph_t graph = endCapture();
  CHECK_LAUNCH();
  CHECK_EQ(*order, 0);
  CHECK_EQ(resultOf(instantiate(graph)), 123);

  beginCapture();
  CHECK_CUDA(cudaEventRecord(event, stream));
  CHECK_CUDA(cudaStreamWaitEvent(side, event));
  append<<<1, 1, 0, side>>>(order, 2);
  CHECK_FAILS(cudaErrorStreamCaptureUnjoined, cudaStreamEndCapture(stream, &graph));
  CHECK_FAILS(cudaErrorIllegalState, cudaStreamEndCapture(stream, &graph));
  CHECK_FAILS(cudaErrorStreamCaptureUnsupported,
              cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
}

#define CHECK_INVALIDATES(code, ...)                                                               \
  (beginCapture(), CHECK_FAILS(code, __VA_ARGS__),                                                 \
   CHECK_FAILS(cudaErrorStreamCaptureInvalidated, cudaStreamEndCapture(stream, &graph)))

static void unsafeCallsInvalidateCapture() {
  constexpr cudaError_t unsupported = cudaErrorStreamCaptureUnsupported;
  cudaGraph_t graph = newGraph();
  addAppend(graph, 1);
  cudaGraphExec_t executable = instantiate(graph);
  cudaEvent_t earlier = newEvent(), captured = newEvent();
  cudaStream_t apart = newStream(cudaStreamNonBlocking);
  int *device = nullptr;
  CHECK_CUDA(cudaMalloc(&device, 4));
  CHECK_CUDA(cudaEventRecord(earlier, apart));
  CHECK_INVALIDATES(unsupported, cudaStreamSynchronize(stream));
  CHECK_INVALIDATES(unsupported, cudaStreamQuery(apart));
  CHECK_INVALIDATES(unsupported, cudaDeviceSynchronize());
  CHECK_INVALIDATES(unsupported, cudaFree(device));
  CHECK_INVALIDATES(unsupported, cudaGraphLaunch(executable, stream));
  CHECK_INVALIDATES(cudaErrorStreamCaptureImplicit, cudaMemset(device, 0, 4));
  CHECK_INVALIDATES(cudaErrorStreamCaptureIsolation, cudaStreamWaitEvent(stream, earlier));
  CHECK_INVALIDATES(cudaErrorCapturedEvent,
                    (cudaEventRecord(captured, stream), cudaEventQuery(captured)));
  CHECK_CUDA(cudaFree(device));
  CHECK_INVALIDATES(unsupported, cudaMalloc(&device, 4));
  CHECK_EQ(graph, nullptr);

  CHECK_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  CHECK_CUDA(cudaMalloc(&device, 4));
  endCapture();
  CHECK_CUDA(cudaFree(device));
}

static void graphsOwnMemory() {
  int *number = nullptr;
  beginCapture();
  CHECK_CUDA(cudaMallocAsync(&number, 4, stream));
  CHECK_CUDA(cudaMemsetAsync(number, 0, 4, stream));
  append<<<1, 1, 0, stream>>>(number, 4);
  CHECK_CUDA(cudaMemcpyAsync(order, number, 4, cudaMemcpyDeviceToHost, stream));
  cudaGraph_t graph = endCapture(), clone = nullptr;
  cudaGraphExec_t executable = instantiate(graph), second = nullptr;
  CHECK_FAILS(cudaErrorNotSupported, cudaGraphClone(&clone, graph));
  CHECK_FAILS(cudaErrorNotSupported, cudaGraphInstantiate(&second, graph));
  CHECK_EQ(resultOf(executable), 4);
  CHECK_INVALID(cudaGraphLaunch(executable, stream));
  CHECK_CUDA(cudaFreeAsync(number, stream));
  CHECK_EQ(resultOf(executable), 4);
  CHECK_CUDA(cudaFree(number));
}

static void conditionalNodes() {
  auto build = [](cudaGraphConditionalNodeType type, unsigned bodies, unsigned value,
                  int *remaining = nullptr) {
    cudaGraph_t graph = newGraph();
    cudaGraphNode_t node = nullptr;
    cudaGraphConditionalHandle condition = 0;
    CHECK_CUDA(
        cudaGraphConditionalHandleCreate(&condition, graph, value, cudaGraphCondAssignDefault));
    cudaGraphNodeParams params{cudaGraphNodeTypeConditional};
    params.conditional = {condition, type, bodies};
    CHECK_CUDA(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &params));
    addAppend(graph, 9, node);
    for (unsigned body = 0; body < bodies; ++body) {
      CHECK_CUDA(cudaStreamBeginCaptureToGraph(stream, params.conditional.phGraph_out[body],
                                               nullptr, nullptr, 0, cudaStreamCaptureModeGlobal));
      append<<<1, 1, 0, stream>>>(order, body + 1);
      if (remaining)
        countDown<<<1, 1, 0, stream>>>(remaining, condition);
      CHECK_CUDA(cudaStreamEndCapture(stream, nullptr));
    }
    return instantiate(graph);
  };
  CHECK_EQ(resultOf(build(cudaGraphCondTypeIf, 1, 0)), 9);
  CHECK_EQ(resultOf(build(cudaGraphCondTypeIf, 2, 0)), 29);
  CHECK_EQ(resultOf(build(cudaGraphCondTypeIf, 2, 5)), 19);
  CHECK_EQ(resultOf(build(cudaGraphCondTypeSwitch, 3, 2)), 39);
  int *remaining = pinned<int>();
  cudaGraphExec_t loop = build(cudaGraphCondTypeWhile, 1, 1, remaining);
  *remaining = 3;
  CHECK_EQ(resultOf(loop), 1119);
  *remaining = 1;
  CHECK_EQ(resultOf(loop), 19);
}

static void userObjectsOutliveTheirGraph() {
  static std::atomic<bool> destroyed;
  cudaGraph_t graph = newGraph();
  cudaUserObject_t object = nullptr;
  addAppend(graph, 1);
  CHECK_CUDA(cudaUserObjectCreate(
      &object, order, [](void *) { destroyed = true; }, 1, cudaUserObjectNoDestructorSync));
  CHECK_CUDA(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
  cudaGraphExec_t executable = instantiate(graph);
  CHECK_CUDA(cudaGraphDestroy(graph));
  CHECK(resultOf(executable) == 1 && !destroyed);
  CHECK_CUDA(cudaGraphExecDestroy(executable));
  while (!destroyed)
    CHECK_CUDA(cudaDeviceSynchronize());
}

int main() {
  order = pinned<int>();
  stream = newStream();
  structure();
  everyKindOfNode();
  updates();
  captureFollowsEvents();
  unsafeCallsInvalidateCapture();
  graphsOwnMemory();
  conditionalNodes();
  userObjectsOutliveTheirGraph();
}
