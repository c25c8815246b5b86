// The API that begins, inspects and ends a stream's capture. Streams::submit does the capturing.
#include "runtime/cpu/graph/Graph.h"

using namespace warpcc::cpu;

namespace {

Streams &streams() { return context().streams; }

void begin(cudaStream_t handle, std::shared_ptr<Graph> graph,
           std::span<const cudaGraphNode_t> dependencies, cudaStreamCaptureMode mode) {
  Stream &stream = streams().get(handle);
  require(mode <= cudaStreamCaptureModeRelaxed);
  require(!streams().isLegacy(stream), cudaErrorStreamCaptureUnsupported);
  require(!stream.isCapturing(), cudaErrorIllegalState);
  for (cudaGraphNode_t node : dependencies)
    graph->member(node);
  auto capture = std::make_shared<Capture>(Capture{
      streams().nextId++, std::move(graph), mode, std::this_thread::get_id(), {share(stream)}});
  streams().captures.push_back(capture);
  stream.captured = {capture, {dependencies.begin(), dependencies.end()}};
}

/// Whether the capture's first stream has waited for all that the others captured.
bool isJoined(const Capture &capture) {
  std::unordered_set<const Node *> reached;
  std::vector<const Node *> pending;
  for (cudaGraphNode_t node : capture.streams.front()->captured.nodes)
    pending.push_back(&lookUp<Node>(node));
  while (!pending.empty()) {
    const Node *node = pending.back();
    pending.pop_back();
    if (reached.insert(node).second)
      for (const Edge &edge : node->dependencies)
        pending.push_back(edge.from);
  }
  return std::ranges::all_of(capture.streams, [&](const auto &stream) {
    return std::ranges::all_of(stream->captured.nodes, [&](cudaGraphNode_t node) {
      return reached.contains(&lookUp<Node>(node));
    });
  });
}

cudaStreamCaptureStatus statusOf(const Stream &stream) {
  require(!streams().implicitCapture(stream), cudaErrorStreamCaptureImplicit);
  if (!stream.isCapturing())
    return cudaStreamCaptureStatusNone;
  return stream.captured.capture->invalidated ? cudaStreamCaptureStatusInvalidated
                                              : cudaStreamCaptureStatusActive;
}

} // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return apiCall([&] { begin(stream, std::make_shared<Graph>(), {}, mode); });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t *dependencies,
                                          const cudaGraphEdgeData *, size_t count,
                                          cudaStreamCaptureMode mode) {
  return apiCall([&] {
    begin(stream, share(lookUp<Graph>(graph)), listOf(dependencies, count), mode);
    streams().captures.back()->ownsGraph = false;
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t *result) {
  return apiCall([&] {
    setIfWanted(result, nullptr);
    const Stream &stream = streams().get(handle);
    require(stream.isCapturing(), cudaErrorIllegalState);
    const std::shared_ptr<Capture> capture = stream.captured.capture;
    if (capture->streams.front().get() != &stream)
      capture->invalidate(cudaErrorStreamCaptureUnmatched);
    const bool isRightThread = capture->mode == cudaStreamCaptureModeRelaxed ||
                               capture->thread == std::this_thread::get_id();
    const cudaError_t status = !isRightThread         ? cudaErrorStreamCaptureWrongThread
                               : capture->invalidated ? cudaErrorStreamCaptureInvalidated
                               : !isJoined(*capture)  ? cudaErrorStreamCaptureUnjoined
                                                      : cudaSuccess;
    const std::shared_ptr<Graph> graph = streams().endCapture(*capture);
    require(status == cudaSuccess, status);
    if (result && capture->ownsGraph)
      context().handles.publish(result, graph);
    else
      setIfWanted(result, graph->handle<cudaGraph_t>());
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status) {
  return apiCall([&] { deref(status) = statusOf(streams().get(stream)); });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t handle, cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph,
                                     const cudaGraphNode_t **dependencies,
                                     const cudaGraphEdgeData **edgeData, size_t *count) {
  return apiCall([&] {
    Stream &stream = streams().get(handle);
    if ((deref(status) = statusOf(stream)) != cudaStreamCaptureStatusActive)
      return;
    CapturePoint &point = stream.captured;
    point.edgeData.resize(point.nodes.size());
    setIfWanted(id, point.capture->id);
    setIfWanted(graph, point.capture->graph->handle<cudaGraph_t>());
    setIfWanted(dependencies, point.nodes.data());
    setIfWanted(edgeData, point.edgeData.data());
    setIfWanted(count, point.nodes.size());
  });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t handle, cudaGraphNode_t *dependencies,
                                                const cudaGraphEdgeData *, size_t count,
                                                unsigned flags) {
  return apiCall([&] {
    Stream &stream = streams().get(handle);
    require(flags <= cudaStreamSetCaptureDependencies);
    require(stream.isCapturing(), cudaErrorIllegalState);
    CapturePoint &point = stream.captured;
    point.failIfInvalidated();
    // The list may be the one that cudaStreamGetCaptureInfo returned.
    std::vector<cudaGraphNode_t> nodes;
    for (cudaGraphNode_t node : listOf(dependencies, count))
      nodes.push_back(point.capture->graph->member(node).handle<cudaGraphNode_t>());
    if (flags == cudaStreamSetCaptureDependencies)
      point.nodes.clear();
    point.add(nodes);
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode) {
  return apiQuery([&] {
    require(deref(mode) <= cudaStreamCaptureModeRelaxed);
    std::swap(*mode, context().thread().captureMode);
  });
}
