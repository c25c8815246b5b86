// The API that adds nodes and sets their parameters. Every such call names a place (a new node, a
// graph's node, or an executable's copy of one) and describes an operation to put there.
#include "runtime/cpu/graph/Graph.h"

#include <bit>

using namespace warpcc::cpu;

namespace {

struct NewNode {
  cudaGraphNode_t *handle;
  cudaGraph_t graph;
  const cudaGraphNode_t *dependencies;
  size_t count;
  const cudaGraphEdgeData *edgeData = nullptr;

  const Node *current() const { return nullptr; }
  void put(OperationPtr operation) const {
    require(handle != nullptr);
    *handle = lookUp<Graph>(graph).add(std::move(operation), listOf(dependencies, count), edgeData);
  }
};

struct InGraph {
  cudaGraphNode_t handle;

  Node *current() const { return &lookUp<Node>(handle); }
  void put(OperationPtr operation) const {
    require(operation->type == current()->operation->type);
    current()->operation = std::move(operation);
  }
};

struct InExecutable {
  cudaGraphExec_t executable;
  cudaGraphNode_t original;

  Node *current() const { return &lookUp<Executable>(executable).copyOf(original); }
  void put(OperationPtr operation) const { updateNode(*current(), std::move(operation)); }
};

template <class T, class... Arguments> OperationPtr make(Arguments &&...arguments) {
  return std::make_shared<T>(std::forward<Arguments>(arguments)...);
}

/// A kernel keeps the attributes of the one that it replaces.
OperationPtr makeKernel(const cudaKernelNodeParams &params, const Node *replaced) {
  return make<KernelLaunch>(params, replaced ? replaced->as<KernelLaunch>().attributes
                                             : LaunchAttributes());
}

template <class Params> OperationPtr makeAllocation(Params &params) {
  const auto node = std::make_shared<GraphAllocate>(cudaMemAllocNodeParams{
      params.poolProps, params.accessDescs, params.accessDescCount, params.bytesize});
  params.dptr = node->params.dptr;
  return node;
}

OperationPtr makeAny(cudaGraphNodeParams &any, const Node *replaced) {
  switch (any.type) {
  case cudaGraphNodeTypeKernel: {
    const auto [function, grid, block, sharedBytes, arguments, extra] = any.kernel;
    return makeKernel({function, grid, block, sharedBytes, arguments, extra}, replaced);
  }
  case cudaGraphNodeTypeMemcpy:
    return make<MemcpyOperation>(any.memcpy.copyParams);
  case cudaGraphNodeTypeMemset:
    return make<MemsetOperation>(std::bit_cast<cudaMemsetParams>(any.memset));
  case cudaGraphNodeTypeHost:
    return make<HostCall>(cudaHostNodeParams{any.host.fn, any.host.userData});
  case cudaGraphNodeTypeGraph:
    return make<ChildGraph>(any.graph);
  case cudaGraphNodeTypeEmpty:
    return make<EmptyNode>();
  case cudaGraphNodeTypeWaitEvent:
    return make<EventWait>(any.eventWait.event);
  case cudaGraphNodeTypeEventRecord:
    return make<EventRecord>(any.eventRecord.event);
  default:
    require(!replaced, cudaErrorNotSupported);
  }
  if (any.type == cudaGraphNodeTypeMemAlloc)
    return makeAllocation(any.alloc);
  if (any.type == cudaGraphNodeTypeMemFree)
    return make<Release>(any.free.dptr);
  require(any.type == cudaGraphNodeTypeConditional);
  return makeConditional(any.conditional);
}

cudaError_t setAny(const auto &place, cudaGraphNodeParams *params) {
  return apiCall([&] { place.put(makeAny(deref(params), place.current())); });
}

cudaError_t setKernel(const auto &place, const cudaKernelNodeParams *params) {
  return apiCall([&] { place.put(makeKernel(deref(params), place.current())); });
}

template <class T, class Params> cudaError_t set(const auto &place, const Params *params) {
  return apiCall([&] { place.put(make<T>(deref(params))); });
}

cudaError_t setChild(const auto &place, cudaGraph_t graph) {
  return apiCall([&] { place.put(make<ChildGraph>(cudaChildGraphNodeParams{graph})); });
}

template <auto Describe> cudaError_t setCopy(const auto &place, auto... arguments) {
  return apiCall([&] { place.put(make<MemcpyOperation>(Describe(arguments...))); });
}

template <class T, class Params> cudaError_t getParams(cudaGraphNode_t node, Params *params) {
  return apiCall([&] { deref(params) = lookUp<Node>(node).as<T>().params; });
}

template <class T> cudaError_t getEvent(cudaGraphNode_t node, cudaEvent_t *event) {
  return apiCall(
      [&] { deref(event) = lookUp<Node>(node).as<T>().event->template handle<cudaEvent_t>(); });
}

const KernelLaunch &kernelOf(cudaGraphNode_t node) { return lookUp<Node>(node).as<KernelLaunch>(); }

void setAttributes(cudaGraphNode_t node, LaunchAttributes attributes) {
  InGraph{node}.put(make<KernelLaunch>(kernelOf(node).params, std::move(attributes)));
}

} // namespace

cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                             const cudaGraphEdgeData *edgeData, size_t count,
                             cudaGraphNodeParams *params) {
  return setAny(NewNode{node, graph, after, count, edgeData}, params);
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams *params) {
  return setAny(InGraph{node}, params);
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                       cudaGraphNodeParams *params) {
  return setAny(InExecutable{executable, node}, params);
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *after, size_t count,
                                   const cudaKernelNodeParams *params) {
  return setKernel(NewNode{node, graph, after, count}, params);
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams *params) {
  return setKernel(InGraph{node}, params);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams *params) {
  return setKernel(InExecutable{executable, node}, params);
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams *params) {
  return getParams<KernelLaunch>(node, params);
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *after, size_t count,
                                   const cudaMemsetParams *params) {
  return set<MemsetOperation>(NewNode{node, graph, after, count}, params);
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams *params) {
  return set<MemsetOperation>(InGraph{node}, params);
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemsetParams *params) {
  return set<MemsetOperation>(InExecutable{executable, node}, params);
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams *params) {
  return getParams<MemsetOperation>(node, params);
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                 const cudaGraphNode_t *after, size_t count,
                                 const cudaHostNodeParams *params) {
  return set<HostCall>(NewNode{node, graph, after, count}, params);
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams *params) {
  return set<HostCall>(InGraph{node}, params);
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaHostNodeParams *params) {
  return set<HostCall>(InExecutable{executable, node}, params);
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams *params) {
  return getParams<HostCall>(node, params);
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *after, size_t count,
                                   const cudaMemcpy3DParms *params) {
  return set<MemcpyOperation>(NewNode{node, graph, after, count}, params);
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms *params) {
  return set<MemcpyOperation>(InGraph{node}, params);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms *params) {
  return set<MemcpyOperation>(InExecutable{executable, node}, params);
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms *params) {
  return getParams<MemcpyOperation>(node, params);
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *after, size_t count, void *to,
                                     const void *from, size_t bytes, cudaMemcpyKind kind) {
  return setCopy<linearCopy>(NewNode{node, graph, after, count}, to, from, bytes, kind);
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *to, const void *from,
                                           size_t bytes, cudaMemcpyKind kind) {
  return setCopy<linearCopy>(InGraph{node}, to, from, bytes, kind);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               void *to, const void *from, size_t bytes,
                                               cudaMemcpyKind kind) {
  return setCopy<linearCopy>(InExecutable{executable, node}, to, from, bytes, kind);
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                           const cudaGraphNode_t *after, size_t count,
                                           const void *symbol, const void *from, size_t bytes,
                                           size_t offset, cudaMemcpyKind kind) {
  return setCopy<copyToSymbol>(NewNode{node, graph, after, count}, symbol, from, bytes, offset,
                               kind);
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void *symbol,
                                                 const void *from, size_t bytes, size_t offset,
                                                 cudaMemcpyKind kind) {
  return setCopy<copyToSymbol>(InGraph{node}, symbol, from, bytes, offset, kind);
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t executable,
                                                     cudaGraphNode_t node, const void *symbol,
                                                     const void *from, size_t bytes, size_t offset,
                                                     cudaMemcpyKind kind) {
  return setCopy<copyToSymbol>(InExecutable{executable, node}, symbol, from, bytes, offset, kind);
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                             const cudaGraphNode_t *after, size_t count, void *to,
                                             const void *symbol, size_t bytes, size_t offset,
                                             cudaMemcpyKind kind) {
  return setCopy<copyFromSymbol>(NewNode{node, graph, after, count}, to, symbol, bytes, offset,
                                 kind);
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *to,
                                                   const void *symbol, size_t bytes, size_t offset,
                                                   cudaMemcpyKind kind) {
  return setCopy<copyFromSymbol>(InGraph{node}, to, symbol, bytes, offset, kind);
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t executable,
                                                       cudaGraphNode_t node, void *to,
                                                       const void *symbol, size_t bytes,
                                                       size_t offset, cudaMemcpyKind kind) {
  return setCopy<copyFromSymbol>(InExecutable{executable, node}, to, symbol, bytes, offset, kind);
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                        const cudaGraphNode_t *after, size_t count,
                                        cudaEvent_t event) {
  return set<EventRecord>(NewNode{node, graph, after, count}, &event);
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return set<EventRecord>(InGraph{node}, &event);
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaEvent_t event) {
  return set<EventRecord>(InExecutable{executable, node}, &event);
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event) {
  return getEvent<EventRecord>(node, event);
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                      const cudaGraphNode_t *after, size_t count,
                                      cudaEvent_t event) {
  return set<EventWait>(NewNode{node, graph, after, count}, &event);
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return set<EventWait>(InGraph{node}, &event);
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               cudaEvent_t event) {
  return set<EventWait>(InExecutable{executable, node}, &event);
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event) {
  return getEvent<EventWait>(node, event);
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                       const cudaGraphNode_t *after, size_t count,
                                       cudaGraph_t child) {
  return setChild(NewNode{node, graph, after, count}, child);
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  return setChild(InExecutable{executable, node}, child);
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t *graph) {
  return apiCall(
      [&] { deref(graph) = lookUp<Node>(node).as<ChildGraph>().bodies[0]->handle<cudaGraph_t>(); });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                  const cudaGraphNode_t *after, size_t count) {
  return apiCall([&] { NewNode{node, graph, after, count}.put(make<EmptyNode>()); });
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *after, size_t count,
                                     cudaMemAllocNodeParams *params) {
  return apiCall([&] { NewNode{node, graph, after, count}.put(makeAllocation(deref(params))); });
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams *params) {
  return getParams<GraphAllocate>(node, params);
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                    const cudaGraphNode_t *after, size_t count, void *address) {
  return set<Release>(NewNode{node, graph, after, count}, &address);
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void *address) {
  return apiCall([&] {
    deref(static_cast<void **>(address)) = lookUp<Node>(node).as<Release>().allocation->base;
  });
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID id,
                                            cudaLaunchAttributeValue *value) {
  return apiCall([&] { deref(value) = LaunchAttributes(kernelOf(node).attributes)[id]; });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID id,
                                            const cudaLaunchAttributeValue *value) {
  return apiCall([&] {
    LaunchAttributes attributes = kernelOf(node).attributes;
    attributes[id] = deref(value);
    setAttributes(node, std::move(attributes));
  });
}

cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from) {
  return apiCall([&] { setAttributes(to, kernelOf(from).attributes); });
}
