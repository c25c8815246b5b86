// The API that selects, describes, configures and resets the device.
#include "runtime/cpu/api/Context.h"

#include <bit>
#include <cstdio>
#include <string_view>

using namespace warpcc::cpu;

void Device::noteModule(unsigned moduleArchitecture, bool moduleIsEmulated) {
  architecture = std::max(architecture, moduleArchitecture);
  emulated |= moduleIsEmulated;
  described.reset();
}

const DeviceDescription &Device::description() {
  if (!described)
    described = describeDevice(architecture, emulated, context().memory.capacity);
  return *described;
}

namespace {

constexpr const char *busId = "0000:00:00.0";

DeviceSettings &settings() { return context().device.settings; }

void setFlags(unsigned flags) {
  require(flags <= cudaDeviceMask && std::popcount(flags & cudaDeviceScheduleMask) <= 1);
  settings().flags = flags;
}

size_t &limitFor(cudaLimit limit) {
  require(static_cast<size_t>(limit) < settings().limits.size());
  require(limit != cudaLimitDevRuntimeSyncDepth || context().device.properties().major < 9,
          cudaErrorUnsupportedLimit);
  return settings().limits[limit];
}

/// For calls that name a second device.
cudaError_t noPeer() {
  return apiQuery([] { return cudaErrorInvalidDevice; });
}

} // namespace

cudaError_t cudaGetDeviceCount(int *count) {
  return apiQuery([&] { deref(count) = 1; });
}

cudaError_t cudaGetDevice(int *device) {
  return apiQuery([&] { deref(device) = 0; });
}

cudaError_t cudaSetDevice(int device) {
  return apiQuery([&] { requireDevice(device); });
}

cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *wanted) {
  return cudaGetDevice(wanted ? device : nullptr);
}

cudaError_t cudaSetValidDevices(int *devices, int count) {
  return apiQuery([&] {
    require(count == 0 || (count == 1 && devices));
    if (count == 1)
      requireDevice(*devices);
  });
}

cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags) {
  return apiCall([&] {
    requireDevice(device);
    require(flags <= cudaInitDeviceFlagsAreValid);
    if (flags)
      setFlags(deviceFlags);
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return apiQuery([&] { setFlags(flags); });
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
  return apiQuery([&] { deref(flags) = settings().flags | cudaDeviceMapHost; });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
  return apiQuery([&] {
    requireDevice(device);
    deref(properties) = context().device.properties();
  });
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
  return apiQuery([&] {
    requireDevice(device);
    const auto &attributes = context().device.description().attributes;
    require(attribute != 0 && static_cast<size_t>(attribute) < attributes.size());
    deref(value) = attributes[attribute];
  });
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t *width, const cudaChannelFormatDesc *format,
                                                 int device) {
  return apiQuery([&] {
    requireDevice(device);
    require(format != nullptr);
    deref(width) = context().device.description().attributes[cudaDevAttrMaxTexture1DLinearWidth];
  });
}

cudaError_t cudaDeviceGetPCIBusId(char *text, int length, int device) {
  return apiQuery([&] {
    requireDevice(device);
    require(text && length > 0 && std::snprintf(text, length, "%s", busId) < length);
  });
}

cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *text) {
  return apiQuery([&] {
    require(std::string_view(&deref(text)) == busId, cudaErrorInvalidDevice);
    deref(device) = 0;
  });
}

cudaError_t cudaDeviceCanAccessPeer(int *canAccess, int device, int peer) {
  return apiQuery([&] {
    requireDevice(device);
    requireDevice(peer);
    deref(canAccess) = 0;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int, unsigned) { return noPeer(); }
cudaError_t cudaDeviceGetP2PAttribute(int *, cudaDeviceP2PAttr, int, int) { return noPeer(); }

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return apiQuery([&] {
    requireDevice(peer);
    return cudaErrorPeerAccessNotEnabled;
  });
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit) {
  return apiCall([&] { deref(value) = limitFor(limit); });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return apiCall([&] {
    if (limit == cudaLimitStackSize) {
      require(value < 512U << 10U);
      value = roundUp(value, 16);
    }
    limitFor(limit) = value;
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *preference) {
  return apiCall([&] { deref(preference) = settings().cachePreference; });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return apiCall([&] {
    require(preference <= cudaFuncCachePreferEqual);
    settings().cachePreference = preference;
  });
}

// Every architecture that CUDA 13 supports has four-byte banks, whatever is asked for.
cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *banks) {
  return apiCall([&] { deref(banks) = cudaSharedMemBankSizeFourByte; });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig banks) {
  return apiCall([&] { require(banks <= cudaSharedMemBankSizeEightByte); });
}

// These have no effect that a program can see, on a GPU either.
cudaError_t cudaCtxResetPersistingL2Cache() {
  return apiCall([] {});
}
cudaError_t cudaProfilerStart() {
  return apiCall([] {});
}
cudaError_t cudaProfilerStop() {
  return apiCall([] {});
}

cudaError_t cudaRuntimeGetVersion(int *version) {
  return apiQuery([&] { deref(version) = CUDART_VERSION; });
}

cudaError_t cudaDriverGetVersion(int *version) { return cudaRuntimeGetVersion(version); }

cudaError_t cudaDeviceSynchronize() { return apiCall(synchronizeDevice); }

cudaError_t cudaDeviceReset() {
  return apiQuery([] {
    Context &state = context();
    require(!state.thread().inCallback, cudaErrorNotPermitted);
    for (const TaskPtr &task : state.streams.allWork())
      state.scheduler.wait(task);
    state.modules.reset();
    state.streams.reset();
    state.handles.destroyAll();
    state.memory.reset();
    state.scheduler.clearFault();
    state.device.settings = {};
  });
}
