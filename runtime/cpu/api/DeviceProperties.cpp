// The device's properties and attributes. Limits are those of a GPU of the same architecture, so
// that a launch which fails there fails here. Features that need hardware are reported as absent.
#include "runtime/cpu/Multiprocessors.h"
#include "runtime/cpu/api/Device.h"
#include "runtime/cpu/api/HostMachine.h"
#include "runtime/cpu/engine/Engine.h"

#include <climits>
#include <cstring>
#include <initializer_list>

namespace warpcc::cpu {
namespace {

struct Describer : DeviceDescription {
  cudaDeviceProp &p = properties;

  template <class Field> void set(cudaDeviceAttr attribute, Field &field, int value) {
    field = attributes[attribute] = value;
  }

  struct Extent {
    cudaDeviceAttr attribute;
    int value;
  };
  void set(int *fields, std::initializer_list<Extent> extents) {
    for (const Extent &extent : extents)
      set(extent.attribute, *fields++, extent.value);
  }

  void execution(unsigned architecture, bool emulated) {
    Multiprocessor unit = multiprocessorOf(architecture);
    const int shared = unit.sharedBytes(), reserved = unit.reservedSharedBytes();

    set(cudaDevAttrComputeCapabilityMajor, p.major, architecture / 10);
    set(cudaDevAttrComputeCapabilityMinor, p.minor, architecture % 10);
    set(cudaDevAttrMultiProcessorCount, p.multiProcessorCount,
        emulated ? h100Multiprocessors : workerCount());
    set(cudaDevAttrWarpSize, p.warpSize, 32);
    set(cudaDevAttrMaxThreadsPerBlock, p.maxThreadsPerBlock, 1024);
    set(p.maxThreadsDim, {{cudaDevAttrMaxBlockDimX, 1024},
                          {cudaDevAttrMaxBlockDimY, 1024},
                          {cudaDevAttrMaxBlockDimZ, 64}});
    set(p.maxGridSize, {{cudaDevAttrMaxGridDimX, INT_MAX},
                        {cudaDevAttrMaxGridDimY, 65535},
                        {cudaDevAttrMaxGridDimZ, 65535}});
    set(cudaDevAttrMaxThreadsPerMultiProcessor, p.maxThreadsPerMultiProcessor, unit.threads);
    set(cudaDevAttrMaxBlocksPerMultiprocessor, p.maxBlocksPerMultiProcessor, unit.blocks);
    set(cudaDevAttrMaxRegistersPerBlock, p.regsPerBlock, 65536);
    set(cudaDevAttrMaxRegistersPerMultiprocessor, p.regsPerMultiprocessor, 65536);
    set(cudaDevAttrMaxSharedMemoryPerBlock, p.sharedMemPerBlock, 48 * 1024);
    set(cudaDevAttrMaxSharedMemoryPerMultiprocessor, p.sharedMemPerMultiprocessor, shared);
    set(cudaDevAttrMaxSharedMemoryPerBlockOptin, p.sharedMemPerBlockOptin, shared - reserved);
    set(cudaDevAttrReservedSharedMemoryPerBlock, p.reservedSharedMemPerBlock, reserved);
    set(cudaDevAttrClusterLaunch, p.clusterLaunch, architecture >= 90);
    set(cudaDevAttrCooperativeLaunch, p.cooperativeLaunch, 1);
    set(cudaDevAttrConcurrentKernels, p.concurrentKernels, 1);
    set(cudaDevAttrComputePreemptionSupported, p.computePreemptionSupported, 1);
    set(cudaDevAttrStreamPrioritiesSupported, p.streamPrioritiesSupported, 1);
    set(cudaDevAttrAsyncEngineCount, p.asyncEngineCount, 2);
    attributes[cudaDevAttrGpuOverlap] = 1;
    attributes[cudaDevAttrSingleToDoublePrecisionPerfRatio] = 2;
    attributes[cudaDevAttrMemSyncDomainCount] = 1;
    attributes[cudaDevAttrClockRate] = 1000000; // In kHz: clock64() counts nanoseconds.
  }

  void memory(unsigned architecture, size_t bytes) {
    p.totalGlobalMem = bytes;
    set(cudaDevAttrTotalConstantMemory, p.totalConstMem, 65536);
    set(cudaDevAttrMaxPitch, p.memPitch, INT_MAX);
    set(cudaDevAttrUnifiedAddressing, p.unifiedAddressing, 1);
    set(cudaDevAttrCanMapHostMemory, p.canMapHostMemory, 1);
    set(cudaDevAttrHostRegisterSupported, p.hostRegisterSupported, 1);
    set(cudaDevAttrHostRegisterReadOnlySupported, p.hostRegisterReadOnlySupported, 1);
    set(cudaDevAttrCanUseHostPointerForRegisteredMem, p.canUseHostPointerForRegisteredMem, 1);
    set(cudaDevAttrHostNativeAtomicSupported, p.hostNativeAtomicSupported, 1);
    set(cudaDevAttrManagedMemory, p.managedMemory, 1);
    set(cudaDevAttrConcurrentManagedAccess, p.concurrentManagedAccess, 1);
    set(cudaDevAttrMemoryPoolsSupported, p.memoryPoolsSupported, 1);
    set(cudaDevAttrGlobalL1CacheSupported, p.globalL1CacheSupported, 1);
    set(cudaDevAttrLocalL1CacheSupported, p.localL1CacheSupported, 1);
    set(cudaDevAttrNumaId, p.deviceNumaId, -1);

    // Nominal: programs divide by these, and size buffers by them.
    set(cudaDevAttrL2CacheSize, p.l2CacheSize, 4 << 20);
    set(cudaDevAttrGlobalMemoryBusWidth, p.memoryBusWidth, 128);
    attributes[cudaDevAttrMemoryClockRate] = 1600000;
    if (architecture >= 80) {
      set(cudaDevAttrMaxPersistingL2CacheSize, p.persistingL2CacheMaxSize, 3 << 20);
      set(cudaDevAttrMaxAccessPolicyWindowSize, p.accessPolicyMaxWindowSize, 128 << 20);
    }
  }

  void textures() {
    set(cudaDevAttrTextureAlignment, p.textureAlignment, 512);
    set(cudaDevAttrTexturePitchAlignment, p.texturePitchAlignment, 32);
    set(cudaDevAttrMaxTexture1DWidth, p.maxTexture1D, 131072);
    set(cudaDevAttrMaxTexture1DMipmappedWidth, p.maxTexture1DMipmap, 32768);
    set(cudaDevAttrMaxTextureCubemapWidth, p.maxTextureCubemap, 32768);
    attributes[cudaDevAttrMaxTexture1DLinearWidth] = 1 << 28;
    set(p.maxTexture2D,
        {{cudaDevAttrMaxTexture2DWidth, 131072}, {cudaDevAttrMaxTexture2DHeight, 65536}});
    set(p.maxTexture2DMipmap, {{cudaDevAttrMaxTexture2DMipmappedWidth, 32768},
                               {cudaDevAttrMaxTexture2DMipmappedHeight, 32768}});
    set(p.maxTexture2DLinear, {{cudaDevAttrMaxTexture2DLinearWidth, 131072},
                               {cudaDevAttrMaxTexture2DLinearHeight, 65000},
                               {cudaDevAttrMaxTexture2DLinearPitch, 2097120}});
    set(p.maxTexture2DGather, {{cudaDevAttrMaxTexture2DGatherWidth, 32768},
                               {cudaDevAttrMaxTexture2DGatherHeight, 32768}});
    set(p.maxTexture3D, {{cudaDevAttrMaxTexture3DWidth, 16384},
                         {cudaDevAttrMaxTexture3DHeight, 16384},
                         {cudaDevAttrMaxTexture3DDepth, 16384}});
    set(p.maxTexture3DAlt, {{cudaDevAttrMaxTexture3DWidthAlt, 8192},
                            {cudaDevAttrMaxTexture3DHeightAlt, 8192},
                            {cudaDevAttrMaxTexture3DDepthAlt, 32768}});
    set(p.maxTexture1DLayered, {{cudaDevAttrMaxTexture1DLayeredWidth, 32768},
                                {cudaDevAttrMaxTexture1DLayeredLayers, 2048}});
    set(p.maxTexture2DLayered, {{cudaDevAttrMaxTexture2DLayeredWidth, 32768},
                                {cudaDevAttrMaxTexture2DLayeredHeight, 32768},
                                {cudaDevAttrMaxTexture2DLayeredLayers, 2048}});
    set(p.maxTextureCubemapLayered, {{cudaDevAttrMaxTextureCubemapLayeredWidth, 32768},
                                     {cudaDevAttrMaxTextureCubemapLayeredLayers, 2046}});
  }

  void surfaces() {
    set(cudaDevAttrSurfaceAlignment, p.surfaceAlignment, 512);
    set(cudaDevAttrMaxSurface1DWidth, p.maxSurface1D, 32768);
    set(cudaDevAttrMaxSurfaceCubemapWidth, p.maxSurfaceCubemap, 32768);
    set(p.maxSurface2D,
        {{cudaDevAttrMaxSurface2DWidth, 131072}, {cudaDevAttrMaxSurface2DHeight, 65536}});
    set(p.maxSurface3D, {{cudaDevAttrMaxSurface3DWidth, 16384},
                         {cudaDevAttrMaxSurface3DHeight, 16384},
                         {cudaDevAttrMaxSurface3DDepth, 16384}});
    set(p.maxSurface1DLayered, {{cudaDevAttrMaxSurface1DLayeredWidth, 32768},
                                {cudaDevAttrMaxSurface1DLayeredLayers, 2048}});
    set(p.maxSurface2DLayered, {{cudaDevAttrMaxSurface2DLayeredWidth, 32768},
                                {cudaDevAttrMaxSurface2DLayeredHeight, 32768},
                                {cudaDevAttrMaxSurface2DLayeredLayers, 2048}});
    set(p.maxSurfaceCubemapLayered, {{cudaDevAttrMaxSurfaceCubemapLayeredWidth, 32768},
                                     {cudaDevAttrMaxSurfaceCubemapLayeredLayers, 2046}});
  }
};

} // namespace

DeviceDescription describeDevice(unsigned architecture, bool emulated, size_t memoryBytes) {
  Describer describer;
  std::strcpy(describer.p.name, deviceName);
  std::strcpy(describer.p.uuid.bytes, deviceName);
  describer.execution(architecture, emulated);
  describer.memory(architecture, memoryBytes);
  describer.textures();
  describer.surfaces();
  return {describer.properties, describer.attributes};
}

} // namespace warpcc::cpu
