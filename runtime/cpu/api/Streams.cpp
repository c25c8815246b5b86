#include "runtime/cpu/api/Streams.h"

#include "runtime/cpu/api/Context.h"
#include "runtime/cpu/graph/Graph.h"

#include <algorithm>

namespace warpcc::cpu {

/// As on a GPU, the host can run only so far ahead of a stream.
constexpr size_t maxPendingTasks = 1024;

std::shared_ptr<Stream> Streams::create(unsigned flags) {
  auto stream = std::make_shared<Stream>();
  stream->flags = flags;
  stream->id = nextId++;
  return stream;
}

Stream &Streams::get(cudaStream_t handle) {
  if (!handle)
    handle = context().thread().perThreadDefaultStream ? cudaStreamPerThread : cudaStreamLegacy;
  if (handle != cudaStreamLegacy && handle != cudaStreamPerThread)
    return lookUp<Stream>(handle);
  auto &stream = handle == cudaStreamLegacy ? legacy : perThread[std::this_thread::get_id()];
  if (!stream)
    stream = create(cudaStreamDefault);
  return *stream;
}

Capture *Streams::implicitCapture(const Stream &stream) const {
  if (isLegacy(stream))
    for (const auto &capture : captures)
      if (std::ranges::any_of(capture->streams, &Stream::isBlocking))
        return capture.get();
  return nullptr;
}

void Streams::refuseUnsafeCall() const {
  const cudaStreamCaptureMode mode = context().thread().captureMode;
  for (const auto &capture : captures) {
    const bool conflicts =
        capture->thread == std::this_thread::get_id()
            ? mode != cudaStreamCaptureModeRelaxed && capture->mode != cudaStreamCaptureModeRelaxed
            : mode == cudaStreamCaptureModeGlobal && capture->mode == cudaStreamCaptureModeGlobal;
    if (conflicts)
      capture->invalidate(cudaErrorStreamCaptureUnsupported);
  }
}

Tasks Streams::predecessors(Stream &stream) {
  if (Capture *capture = implicitCapture(stream))
    capture->invalidate(cudaErrorStreamCaptureImplicit);
  Tasks before{stream.last()};
  if (isLegacy(stream)) {
    for (const auto &other : busy)
      if (other->isBlocking() && other != legacy)
        before.push_back(other->last());
  } else if (stream.isBlocking() && legacy) {
    before.push_back(legacy->last());
  }
  return before;
}

Tasks Streams::allWork() {
  Tasks work;
  for (const auto &stream : busy)
    work.push_back(stream->last());
  return work;
}

TaskPtr Streams::submit(Stream &stream, const OperationPtr &operation) {
  if (stream.isCapturing()) {
    CapturePoint &point = stream.captured;
    point.failIfInvalidated();
    point.nodes = {point.capture->graph->add(operation, point.nodes)};
    return nullptr;
  }
  TaskPtr task = operation->schedule(predecessors(stream));
  if (stream.pending.empty()) {
    forgetIdleStreams();
    busy.push_back(share(stream));
  }
  while (!stream.pending.empty() && stream.pending.front()->finished)
    stream.pending.pop_front();
  stream.pending.push_back(task);
  if (stream.pending.size() > maxPendingTasks)
    context().scheduler.wait(TaskPtr(stream.pending[maxPendingTasks / 8]));
  return task;
}

void Streams::forgetIdleStreams() {
  std::erase_if(busy, [](const auto &stream) {
    // Until the host has waited for it, later work is ordered after it only through the stream.
    const Task &last = *stream->last();
    if (last.finished && context().scheduler.finishedForHost.covers(last.promised))
      stream->pending.clear();
    return stream->pending.empty();
  });
}

std::shared_ptr<Graph> Streams::endCapture(Capture &capture) {
  for (const auto &stream : std::exchange(capture.streams, {}))
    stream->captured = {};
  std::shared_ptr<Graph> graph = std::move(capture.graph);
  std::erase_if(captures, [&](const auto &active) { return active.get() == &capture; });
  return graph;
}

void Streams::reset() {
  while (!captures.empty())
    endCapture(*captures.back());
  *this = {};
}

void CapturePoint::add(const std::vector<cudaGraphNode_t> &more) {
  for (cudaGraphNode_t node : more)
    if (std::ranges::find(nodes, node) == nodes.end())
      nodes.push_back(node);
}

TaskPtr submit(cudaStream_t stream, const OperationPtr &operation) {
  Streams &streams = context().streams;
  return streams.submit(streams.get(stream), operation);
}

void synchronizeDevice() {
  Context &state = context();
  for (const auto &capture : state.streams.captures)
    capture->invalidate(cudaErrorStreamCaptureUnsupported);
  state.scheduler.synchronize(state.streams.allWork());
}

} // namespace warpcc::cpu
