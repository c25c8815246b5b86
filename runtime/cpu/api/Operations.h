// The operations that both streams and graph nodes hold. A constructor checks its arguments as the
// API call does. Each is defined beside the stream calls that submit it.
#pragma once

#include "runtime/cpu/api/Memory.h"
#include "runtime/cpu/api/Modules.h"
#include "runtime/cpu/api/Streams.h"
#include "runtime/cpu/engine/Engine.h"

namespace warpcc::cpu {

/// Whether the sizes of the grid and the block are within the device's limits and the kernel's.
bool fitsDevice(const Launch &launch);

struct KernelLaunch : Operation {
  static constexpr auto nodeType = cudaGraphNodeTypeKernel;
  KernelLaunch(const cudaKernelNodeParams &given, LaunchAttributes attributes);
  cudaError_t run() const override { return runObserved(nullptr); }
  cudaError_t runObserved(GridObserver *observer) const;

  struct alignas(paramBufferAlignment) ParamChunk {
    std::byte bytes[paramBufferAlignment];
  };

  cudaKernelNodeParams params; ///< Its `kernelParams` point into our own copy of the arguments.
  LaunchAttributes attributes;

private:
  void copyArguments(const KernelRecord &kernel);
  void chooseCluster(const Kernel &kernel);

  std::vector<ParamChunk> arguments;
  std::vector<void *> argumentAddresses;
  Launch launch;
  const EngineCalls *engine;
};

/// Rows of bytes, in slices.
struct Region {
  std::byte *base = nullptr;
  size_t pitch = 0, slicePitch = 0;
  const Allocation *allocation = nullptr; ///< Null for pageable memory. Only valid under the lock.

  std::byte *row(size_t y, size_t z) const { return base + (y * pitch) + (z * slicePitch); }
  bool isOnDevice() const { return allocation && allocation->type == cudaMemoryTypeDevice; }

  /// Finds the allocation, and fails if `bytes` run past its end.
  void locate(const cudaExtent &bytes);
};

struct MemcpyOperation : Operation {
  static constexpr auto nodeType = cudaGraphNodeTypeMemcpy;
  explicit MemcpyOperation(const cudaMemcpy3DParms &params);
  cudaError_t run() const override;

  size_t totalBytes() const { return bytes.width * bytes.height * bytes.depth; }

  /// Takes the source's bytes now, so that the program may reuse them at once.
  void stageSource();

  cudaMemcpy3DParms params;
  Region to, from;
  cudaExtent bytes;

private:
  std::vector<std::byte> staged;
};

/// For copies where one end, an array or a symbol, is on the device by its nature.
void checkDirection(bool toDevice, bool fromDevice, cudaMemcpyKind kind);

enum class Completion {
  Awaited,
  Queued,
  /// The copy is queued, but its source is read before the call returns.
  SourceRead,
};

/// Submits a copy, and waits for it wherever CUDA does.
void copyInStream(const cudaMemcpy3DParms &params, cudaStream_t stream, Completion completion);

cudaMemcpy3DParms linearCopy(void *to, const void *from, size_t count, cudaMemcpyKind kind);
cudaMemcpy3DParms copyToSymbol(const void *symbol, const void *from, size_t count, size_t offset,
                               cudaMemcpyKind kind);
cudaMemcpy3DParms copyFromSymbol(void *to, const void *symbol, size_t count, size_t offset,
                                 cudaMemcpyKind kind);

struct MemsetOperation : Operation {
  static constexpr auto nodeType = cudaGraphNodeTypeMemset;
  explicit MemsetOperation(const cudaMemsetParams &params, size_t depth = 1, size_t slicePitch = 0);
  cudaError_t run() const override;

  cudaMemsetParams params;
  Region to;
  size_t depth;

private:
  bool clearsHeap;
};

struct HostCall : Operation {
  static constexpr auto nodeType = cudaGraphNodeTypeHost;
  explicit HostCall(const cudaHostNodeParams &params);
  cudaError_t run() const override;

  cudaHostNodeParams params;
};

struct Event : Object {
  static constexpr cudaError_t invalidHandle = cudaErrorInvalidResourceHandle;

  unsigned flags = 0;
  TaskPtr recorded;
  CapturePoint captured; ///< Instead, if it was last recorded in a capture.
};

struct EventRecord : Operation {
  static constexpr auto nodeType = cudaGraphNodeTypeEventRecord;
  explicit EventRecord(cudaEvent_t event);
  TaskPtr schedule(const Tasks &before) const override;

  std::shared_ptr<Event> event;
};

struct EventWait : Operation {
  static constexpr auto nodeType = cudaGraphNodeTypeWaitEvent;
  explicit EventWait(cudaEvent_t event);
  TaskPtr schedule(const Tasks &before) const override;

  std::shared_ptr<Event> event;
};

void recordEvent(cudaEvent_t event, cudaStream_t stream, unsigned flags);

/// A graph's allocation has one address for life. Each launch hands it to the program anew.
struct GraphAllocate : Operation {
  static constexpr auto nodeType = cudaGraphNodeTypeMemAlloc;
  explicit GraphAllocate(const cudaMemAllocNodeParams &params);
  TaskPtr schedule(const Tasks &before) const override;

  cudaMemAllocNodeParams params;
  std::vector<cudaMemAccessDesc> access;
  AllocationPtr allocation;
};

/// Takes an allocation from the program at once, and keeps it until earlier work has finished.
struct Release : Operation {
  static constexpr auto nodeType = cudaGraphNodeTypeMemFree;
  explicit Release(void *address);
  TaskPtr schedule(const Tasks &before) const override;

  AllocationPtr allocation;
};

} // namespace warpcc::cpu
