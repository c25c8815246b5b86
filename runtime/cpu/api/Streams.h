// Streams, their ordering against the legacy default stream, and their capture into graphs.
#pragma once

#include "runtime/cpu/api/Handles.h"
#include "runtime/cpu/api/Scheduler.h"

#include <map>
#include <thread>

namespace warpcc::cpu {

struct Graph;
struct Node;
struct Stream;

/// Values of launch attributes that only tune a GPU. They are kept so that they read back.
using LaunchAttributes = std::map<cudaLaunchAttributeID, cudaLaunchAttributeValue>;

/// From cudaStreamBeginCapture to cudaStreamEndCapture.
struct Capture {
  unsigned long long id;
  std::shared_ptr<Graph> graph; ///< Null once the capture has ended.
  cudaStreamCaptureMode mode;
  std::thread::id thread;
  std::vector<std::shared_ptr<Stream>> streams; ///< The first began it; the rest joined by events.
  bool invalidated = false;
  bool ownsGraph = true; ///< Not if the program named the graph to capture into.

  [[noreturn]] void invalidate(cudaError_t error) {
    invalidated = true;
    fail(error);
  }
};

/// A point in a capture: work that follows it depends on `nodes`.
struct CapturePoint {
  std::shared_ptr<Capture> capture;
  std::vector<cudaGraphNode_t> nodes;
  std::vector<cudaGraphEdgeData> edgeData; ///< Plain edges, for the program to read.

  void add(const std::vector<cudaGraphNode_t> &more);
  void failIfInvalidated() const {
    require(!capture->invalidated, cudaErrorStreamCaptureInvalidated);
  }
};

struct Stream : Object {
  static constexpr cudaError_t invalidHandle = cudaErrorInvalidResourceHandle;

  unsigned flags = cudaStreamDefault;
  unsigned long long id = 0;
  LaunchAttributes attributes;
  std::deque<TaskPtr> pending; ///< Oldest first.
  CapturePoint captured;

  bool isBlocking() const { return flags != cudaStreamNonBlocking; }
  bool isCapturing() const { return captured.capture != nullptr; }
  TaskPtr last() const { return pending.empty() ? nullptr : pending.back(); }

  /// For calls that a graph cannot express.
  void refuseCapture() const {
    if (isCapturing())
      captured.capture->invalidate(cudaErrorStreamCaptureUnsupported);
  }
};

class Streams {
public:
  std::shared_ptr<Stream> create(unsigned flags);

  /// Understands null, cudaStreamLegacy and cudaStreamPerThread.
  Stream &get(cudaStream_t handle);
  bool isLegacy(const Stream &stream) const { return &stream == legacy.get(); }

  /// Queues `operation` and returns its task, or adds it to the stream's capture and returns null.
  TaskPtr submit(Stream &stream, const OperationPtr &operation);

  /// What new work in `stream` has to wait for.
  Tasks predecessors(Stream &stream);

  /// The last work of every stream, destroyed ones too.
  Tasks allWork();

  /// The capture, if any, that work in `stream` would depend on without being part of it.
  Capture *implicitCapture(const Stream &stream) const;

  /// For calls such as cudaMalloc, whose effect would be missing from a graph being captured.
  void refuseUnsafeCall() const;

  /// Ends `capture` in all its streams, and returns its graph.
  std::shared_ptr<Graph> endCapture(Capture &capture);

  void reset();

  std::vector<std::shared_ptr<Capture>> captures;
  unsigned long long nextId = 1;

private:
  void forgetIdleStreams();

  std::shared_ptr<Stream> legacy;
  std::map<std::thread::id, std::shared_ptr<Stream>> perThread;
  std::vector<std::shared_ptr<Stream>> busy; ///< Exactly those whose `pending` is not empty.
};

/// Shorthands for the context's streams and scheduler.
TaskPtr submit(cudaStream_t stream, const OperationPtr &operation);
void synchronizeDevice();

} // namespace warpcc::cpu
