// The API for streams and for the host functions that they call.
#include "runtime/cpu/api/Context.h"
#include "runtime/cpu/api/Operations.h"

#include <algorithm>

using namespace warpcc::cpu;

namespace {

constexpr int leastStreamPriority = 0, greatestStreamPriority = -5;

Stream &streamFor(cudaStream_t handle) { return context().streams.get(handle); }

/// Host functions see all that earlier kernels printed, and may not use the device.
template <class Call> void callHost(Call call) {
  Context &state = context();
  {
    const std::lock_guard lock(state.mutex);
    state.modules.flushOutput();
  }
  state.thread().inCallback = true;
  call();
  state.thread().inCallback = false;
}

/// Unlike a HostCall, it is also told of a fault.
struct StreamCallback : Operation {
  StreamCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *data)
      : Operation(cudaGraphNodeTypeHost), stream(stream), callback(callback), data(data) {}

  cudaError_t run() const override { return skip(cudaSuccess), cudaSuccess; }
  void skip(cudaError_t status) const override {
    callHost([&] { callback(stream, status, data); });
  }

  cudaStream_t stream;
  cudaStreamCallback_t callback;
  void *data;
};

Tasks workOf(cudaStream_t handle) {
  Stream &stream = streamFor(handle);
  stream.refuseCapture();
  Streams &streams = context().streams;
  streams.refuseUnsafeCall();
  return streams.isLegacy(stream) ? streams.predecessors(stream) : Tasks{stream.last()};
}

void requireStreamAttribute(cudaLaunchAttributeID id) {
  require(id == cudaLaunchAttributeAccessPolicyWindow || id == cudaLaunchAttributePriority ||
          id == cudaLaunchAttributeSynchronizationPolicy ||
          id == cudaLaunchAttributeMemSyncDomain || id == cudaLaunchAttributeMemSyncDomainMap);
}

} // namespace

HostCall::HostCall(const cudaHostNodeParams &params) : Operation(nodeType), params(params) {
  require(params.fn != nullptr);
}

cudaError_t HostCall::run() const {
  callHost([&] { params.fn(params.userData); });
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *handle, unsigned flags, int priority) {
  return apiCall([&] {
    require(flags == cudaStreamDefault || flags == cudaStreamNonBlocking);
    auto stream = context().streams.create(flags);
    stream->attributes[cudaLaunchAttributePriority].priority =
        std::clamp(priority, greatestStreamPriority, leastStreamPriority);
    context().handles.publish(handle, stream);
  });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, leastStreamPriority);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return apiCall([&] { context().handles.destroy<Stream>(stream); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return apiCall([&] { context().scheduler.synchronize(workOf(stream)); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return apiCall([&] { return context().scheduler.query(workOf(stream)); });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
  return apiCall(
      [&] { submit(stream, std::make_shared<HostCall>(cudaHostNodeParams{function, data})); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *data,
                                  unsigned flags) {
  return apiCall([&] {
    require(callback && flags == 0);
    streamFor(stream).refuseCapture();
    submit(stream, std::make_shared<StreamCallback>(stream, callback, data));
  });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
  return apiCall([&] {
    setIfWanted(least, leastStreamPriority);
    setIfWanted(greatest, greatestStreamPriority);
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority) {
  return apiCall([&] {
    deref(priority) = streamFor(stream).attributes[cudaLaunchAttributePriority].priority;
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) {
  return apiCall([&] { deref(flags) = streamFor(stream).flags; });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id) {
  return apiCall([&] { deref(id) = streamFor(stream).id; });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device) {
  return apiCall([&] {
    streamFor(stream);
    deref(device) = 0;
  });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaLaunchAttributeID id,
                                   cudaLaunchAttributeValue *value) {
  return apiCall([&] {
    requireStreamAttribute(id);
    deref(value) = streamFor(stream).attributes[id];
  });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID id,
                                   const cudaLaunchAttributeValue *value) {
  return apiCall([&] {
    requireStreamAttribute(id);
    streamFor(stream).attributes[id] = deref(value);
  });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  return apiCall([&] { streamFor(to).attributes = streamFor(from).attributes; });
}
