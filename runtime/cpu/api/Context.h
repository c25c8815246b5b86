// The state of the one device, and the frame that every API call runs in.
//
// One lock guards everything. A call holds it from start to end, except while it waits for the
// device; kernels, copies and callbacks run without it.
#pragma once

#include "runtime/cpu/api/Device.h"
#include "runtime/cpu/api/Handles.h"
#include "runtime/cpu/api/Memory.h"
#include "runtime/cpu/api/Modules.h"
#include "runtime/cpu/api/Scheduler.h"
#include "runtime/cpu/api/Streams.h"

#include <type_traits>

namespace warpcc::cpu {

/// It has no destructor, since programs make CUDA calls from their own static destructors.
struct ThreadState {
  struct Configuration {
    dim3 grid, block;
    size_t sharedBytes = 0;
    cudaStream_t stream = nullptr;
  };

  cudaError_t lastError = cudaSuccess;
  cudaStreamCaptureMode captureMode = cudaStreamCaptureModeGlobal;
  bool perThreadDefaultStream = false; ///< Inside a _ptsz or _ptds entry point.
  bool inCallback = false;
  Task *runningTask = nullptr;
  unsigned configurationCount = 0;
  Configuration configurations[16]; ///< Of launches whose arguments are being evaluated.
};

struct Context {
  std::mutex mutex;
  ThreadState &(*thread)() = nullptr;
  Observer *observer = nullptr;
  Handles handles;
  Device device;
  Memory memory;
  Modules modules;
  Scheduler scheduler{mutex};
  Streams streams;
};

/// The same in every executable and library of the process that carries this runtime.
Context &context();

template <class T> T &lookUp(const void *handle) { return context().handles.get<T>(handle); }

/// Calls that only describe the device still work in a callback or after a kernel's fault.
enum class Needs { Device, Nothing };

cudaError_t runApiCall(Needs needs, cudaError_t (*body)(void *), void *closure);

/// Runs `body` under the lock. It reports an error by `fail`, or by returning one.
template <class Body> cudaError_t apiCall(Body body, Needs needs = Needs::Device) {
  auto invoke = [](void *closure) {
    Body &call = *static_cast<Body *>(closure);
    if constexpr (std::is_void_v<std::invoke_result_t<Body>>)
      return call(), cudaSuccess;
    else
      return call();
  };
  return runApiCall(needs, invoke, &body);
}

template <class Body> cudaError_t apiQuery(Body body) { return apiCall(body, Needs::Nothing); }

} // namespace warpcc::cpu
