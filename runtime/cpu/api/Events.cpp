// An event is the task at which it was last recorded, or a point in a capture.
#include "runtime/cpu/api/Context.h"
#include "runtime/cpu/api/Operations.h"

#include <algorithm>

namespace warpcc::cpu {

EventRecord::EventRecord(cudaEvent_t event)
    : Operation(nodeType), event(share(lookUp<Event>(event))) {}

TaskPtr EventRecord::schedule(const Tasks &before) const {
  event->captured = {};
  return event->recorded = context().scheduler.add(nullptr, before);
}

EventWait::EventWait(cudaEvent_t event) : Operation(nodeType), event(share(lookUp<Event>(event))) {}

TaskPtr EventWait::schedule(const Tasks &before) const {
  Tasks all = before;
  all.push_back(event->recorded);
  return context().scheduler.add(nullptr, all);
}

void recordEvent(cudaEvent_t event, cudaStream_t handle, unsigned flags) {
  Stream &stream = context().streams.get(handle);
  require(flags <= cudaEventRecordExternal);
  require(flags == cudaEventRecordDefault || stream.isCapturing(), cudaErrorIllegalState);
  if (stream.isCapturing() && flags == cudaEventRecordDefault) {
    stream.captured.failIfInvalidated();
    lookUp<Event>(event).captured = stream.captured;
  } else {
    submit(handle, std::make_shared<EventRecord>(event));
  }
}

/// Waiting for a captured event is how a stream joins a capture.
static void waitForCapturePoint(Stream &stream, const CapturePoint &point) {
  Capture &capture = *point.capture;
  require(capture.graph != nullptr);
  point.failIfInvalidated();
  if (context().streams.isLegacy(stream))
    capture.invalidate(cudaErrorStreamCaptureImplicit);
  if (!stream.isCapturing()) {
    stream.captured.capture = point.capture;
    capture.streams.push_back(share(stream));
  } else if (stream.captured.capture != point.capture) {
    stream.captured.capture->invalidated = true;
    capture.invalidate(cudaErrorStreamCaptureMerge);
  }
  stream.captured.add(point.nodes);
}

static TaskPtr recordedTask(cudaEvent_t handle) {
  const Event &event = lookUp<Event>(handle);
  if (Capture *capture = event.captured.capture.get()) {
    require(capture->graph != nullptr);
    capture->invalidate(cudaErrorCapturedEvent);
  }
  context().streams.refuseUnsafeCall();
  return event.recorded;
}

} // namespace warpcc::cpu

using namespace warpcc::cpu;

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *handle, unsigned flags) {
  return apiCall([&] {
    require(flags <= (cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess));
    require(!(flags & cudaEventInterprocess) || (flags & cudaEventDisableTiming));
    auto event = std::make_shared<Event>();
    event->flags = flags;
    context().handles.publish(handle, event);
  });
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return apiCall([&] { context().handles.destroy<Event>(event); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return apiCall([&] { recordEvent(event, stream, flags); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t event, unsigned flags) {
  return apiCall([&] {
    Stream &stream = context().streams.get(handle);
    const Event &awaited = lookUp<Event>(event);
    require(flags <= cudaEventWaitExternal);
    if (flags == cudaEventWaitExternal)
      require(stream.isCapturing(), cudaErrorIllegalState);
    else if (awaited.captured.capture)
      return waitForCapturePoint(stream, awaited.captured);
    else if (!awaited.recorded)
      return;
    else if (stream.isCapturing())
      stream.captured.capture->invalidate(cudaErrorStreamCaptureIsolation);
    submit(handle, std::make_shared<EventWait>(event));
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return apiCall([&] { return context().scheduler.query({recordedTask(event)}); });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return apiCall([&] { context().scheduler.synchronize({recordedTask(event)}); });
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return apiCall([&] {
    require(milliseconds != nullptr);
    Tasks times;
    for (cudaEvent_t event : {start, end}) {
      times.push_back(recordedTask(event));
      require(times.back() && !(lookUp<Event>(event).flags & cudaEventDisableTiming),
              cudaErrorInvalidResourceHandle);
    }
    const cudaError_t status = context().scheduler.query(times);
    if (status == cudaSuccess)
      *milliseconds =
          std::chrono::duration<float, std::milli>(times[1]->finishTime - times[0]->finishTime)
              .count();
    return status;
  });
}
