// The runtime API as kernels call it: dynamic parallelism.
//
// A kernel cannot wait for the work that it launches, and that work need not start before the
// kernel ends. So it all runs afterwards, in the order in which it was launched, and that one order
// honours every stream and event.
#include "runtime/cpu/Primitives.h"
#include "runtime/cpu/api/Context.h"
#include "runtime/cpu/api/Operations.h"

#include <cstdlib>
#include <cstring>

using namespace warpcc::cpu;

#define DEVICE_API(name) __warpcc___cudaCDP2##name

namespace {

/// cudaStreamTailLaunch, which the toolkit defines for device code only.
constexpr uintptr_t tailLaunchStream = 3;

cudaError_t remember(cudaError_t result) {
  if (result != cudaSuccess)
    deviceThreadError() = result;
  return result;
}

/// Asks the host's API without disturbing the last error of the host thread that we run on.
template <class Query> cudaError_t askHost(Query query) {
  // The API takes the observer's lock after its own.
  GridObserver *observer = runningLaunch().observer;
  if (observer)
    observer->unlock();
  const cudaError_t kept = context().thread().lastError, result = query();
  if (observer)
    observer->lock();
  context().thread().lastError = kept;
  return remember(result);
}

cudaError_t enqueue(cudaStream_t stream, ChildWork work) {
  addChildWork(std::move(work), uintptr_t(stream) == tailLaunchStream);
  return cudaSuccess;
}

template <class Row> cudaError_t enqueueRows(cudaStream_t stream, size_t height, Row row) {
  return enqueue(stream, [=] {
    for (size_t y = 0; y < height; ++y)
      row(y);
  });
}

/// No stream or event has any state, so one handle does for all.
template <class Handle> cudaError_t create(Handle *handle) {
  static char anything;
  *handle = reinterpret_cast<Handle>(&anything);
  return cudaSuccess;
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

void *DEVICE_API(GetParameterBuffer)(size_t, size_t size) {
  return std::aligned_alloc(paramBufferAlignment, roundUp(size + 1, paramBufferAlignment));
}

cudaError_t DEVICE_API(LaunchDevice)(KernelHandle kernel, std::byte *buffer, const Dim3 *grid,
                                     const Dim3 *block, unsigned sharedBytes, cudaStream_t stream) {
  const Launch &parent = runningLaunch();
  ChildGrid child{{.module = parent.module,
                   .kernel = *kernel,
                   .params = buffer,
                   .grid = *grid,
                   .block = *block,
                   .dynamicSharedBytes = sharedBytes,
                   .stackLimit = parent.stackLimit,
                   .heapLimit = parent.heapLimit,
                   .observer = parent.observer},
                  {buffer, std::free}};
  const size_t shared = size_t{sharedBytes} + (*kernel)->staticSharedBytes;
  if (!fitsDevice(child.launch) || shared > context().device.properties().sharedMemPerBlockOptin)
    return remember(cudaErrorInvalidConfiguration);
  return enqueue(stream, std::move(child));
}

cudaError_t DEVICE_API(GetLastError)() {
  return cudaError_t(std::exchange(deviceThreadError(), cudaSuccess));
}
cudaError_t DEVICE_API(PeekAtLastError)() { return cudaError_t(deviceThreadError()); }
const char *DEVICE_API(GetErrorName)(cudaError_t error) { return cudaGetErrorName(error); }
const char *DEVICE_API(GetErrorString)(cudaError_t error) { return cudaGetErrorString(error); }

cudaError_t DEVICE_API(GetDevice)(int *device) {
  *device = 0;
  return cudaSuccess;
}
cudaError_t DEVICE_API(GetDeviceCount)(int *count) {
  return askHost([&] { return cudaGetDeviceCount(count); });
}
cudaError_t DEVICE_API(DeviceGetAttribute)(int *value, cudaDeviceAttr attribute, int device) {
  return askHost([&] { return cudaDeviceGetAttribute(value, attribute, device); });
}
cudaError_t DEVICE_API(DeviceGetLimit)(size_t *value, cudaLimit limit) {
  return askHost([&] { return cudaDeviceGetLimit(value, limit); });
}
cudaError_t DEVICE_API(RuntimeGetVersion)(int *version) {
  return askHost([&] { return cudaRuntimeGetVersion(version); });
}

cudaError_t DEVICE_API(StreamCreateWithFlags)(cudaStream_t *stream, unsigned) {
  return create(stream);
}
cudaError_t DEVICE_API(StreamWaitEvent)(cudaStream_t, cudaEvent_t, unsigned) { return cudaSuccess; }
cudaError_t DEVICE_API(StreamDestroy)(cudaStream_t) { return cudaSuccess; }
cudaError_t DEVICE_API(EventCreateWithFlags)(cudaEvent_t *event, unsigned) { return create(event); }
cudaError_t DEVICE_API(EventRecord)(cudaEvent_t, cudaStream_t) { return cudaSuccess; }
cudaError_t DEVICE_API(EventDestroy)(cudaEvent_t) { return cudaSuccess; }

cudaError_t DEVICE_API(Malloc)(void **memory, size_t bytes) {
  *memory = __warpcc_malloc(bytes);
  return remember(*memory ? cudaSuccess : cudaErrorMemoryAllocation);
}
cudaError_t DEVICE_API(Free)(void *memory) {
  __warpcc_free(memory);
  return cudaSuccess;
}

cudaError_t DEVICE_API(Memcpy2DAsync)(std::byte *to, size_t toPitch, const std::byte *from,
                                      size_t fromPitch, size_t width, size_t height, cudaMemcpyKind,
                                      cudaStream_t stream) {
  return enqueueRows(stream, height, [=](size_t y) {
    std::memmove(to + y * toPitch, from + y * fromPitch, width);
  });
}
cudaError_t DEVICE_API(MemcpyAsync)(std::byte *to, const std::byte *from, size_t bytes,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return DEVICE_API(Memcpy2DAsync)(to, bytes, from, bytes, bytes, 1, kind, stream);
}
cudaError_t DEVICE_API(Memset2DAsync)(std::byte *to, size_t pitch, int value, size_t width,
                                      size_t height, cudaStream_t stream) {
  return enqueueRows(stream, height, [=](size_t y) { std::memset(to + y * pitch, value, width); });
}
cudaError_t DEVICE_API(MemsetAsync)(std::byte *to, int value, size_t bytes, cudaStream_t stream) {
  return DEVICE_API(Memset2DAsync)(to, bytes, value, bytes, 1, stream);
}
}
#pragma GCC visibility pop
