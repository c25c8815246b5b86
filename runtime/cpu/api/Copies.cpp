// Every copy is a cudaMemcpy3DParms. This checks one, runs it, and decides whether the host waits.
#include "runtime/cpu/api/Context.h"
#include "runtime/cpu/api/Operations.h"
#include "runtime/cpu/engine/ThreadPool.h"
#include "runtime/cpu/texture/Arrays.h"

#include <cstring>

namespace warpcc::cpu {
namespace {

/// For more than this, an asynchronous copy from pageable memory waits for its stream.
constexpr size_t maxStagedBytes = 4U << 20U;

Region arrayRegion(const Array &array, cudaPos position, const cudaExtent &bytes) {
  const Image &image = array.image;
  require(checkedSize(position.x, array.texelBytes(), bytes.width) <= image.pitch &&
          checkedSize(position.y, 1, bytes.height) <= image.height &&
          checkedSize(position.z, 1, bytes.depth) <= image.depth);
  return {image.row(position.y, position.z) + (position.x * array.texelBytes()), image.pitch,
          image.pitch * image.height};
}

Region linearRegion(const cudaPitchedPtr &pointer, cudaPos position, const cudaExtent &bytes) {
  requireRange(pointer.ptr != nullptr, nullptr, bytes.width);
  if (bytes.height > 1 || bytes.depth > 1)
    require(checkedSize(position.x, 1, bytes.width) <= pointer.pitch, cudaErrorInvalidPitchValue);
  require(bytes.depth == 1 || checkedSize(position.y, 1, bytes.height) <= pointer.ysize);
  Region region{static_cast<std::byte *>(pointer.ptr), pointer.pitch,
                checkedSize(pointer.pitch, pointer.ysize)};
  region.base = region.row(position.y, position.z) + position.x;
  return region;
}

Region regionOf(cudaArray_t array, const cudaPitchedPtr &pointer, cudaPos position,
                const cudaExtent &bytes) {
  require(!array || !pointer.ptr);
  Region region = array ? arrayRegion(lookUp<Array>(array), position, bytes)
                        : linearRegion(pointer, position, bytes);
  region.locate(bytes);
  return region;
}

/// A copy that involves an array counts its width in texels.
size_t unitBytes(const cudaMemcpy3DParms &params) {
  const size_t to = params.dstArray ? lookUp<Array>(params.dstArray).texelBytes() : 0;
  const size_t from = params.srcArray ? lookUp<Array>(params.srcArray).texelBytes() : 0;
  require(!to || !from || to == from);
  return std::max<size_t>({to, from, 1});
}

void copyRows(const Region &to, const Region &from, const cudaExtent &bytes) {
  auto copy = [&](size_t row, size_t start, size_t count) {
    size_t y = row % bytes.height, z = row / bytes.height;
    std::memmove(to.row(y, z) + start, from.row(y, z) + start, count);
  };
  auto end = [&](const Region &region) {
    return region.row(bytes.height - 1, bytes.depth - 1) + bytes.width;
  };
  // A copy within one array keeps its order.
  if (to.base < end(from) && from.base < end(to))
    for (size_t row = 0; row < bytes.height * bytes.depth; ++row)
      copy(row, 0, bytes.width);
  else
    shareRows(bytes.height * bytes.depth, bytes.width, copy);
}

std::byte *symbolBytes(const void *symbol, size_t count, size_t offset) {
  const Allocation &variable = context().modules.variable(symbol);
  requireRange(checkedSize(offset, 1, count) <= variable.size, variable.base, offset + count);
  return variable.base + offset;
}

bool writesDevice(cudaMemcpyKind kind) {
  return kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
}

bool readsDevice(cudaMemcpyKind kind) {
  return kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
}

} // namespace

void Region::locate(const cudaExtent &bytes) {
  allocation = context().memory.find(base);
  const size_t lastSlice = checkedSize(bytes.height - 1, pitch, bytes.width);
  const size_t span = checkedSize(bytes.depth - 1, slicePitch, lastSlice);
  requireRange(!allocation || allocation->contains(base, span), base, span);
}

void checkDirection(bool toDevice, bool fromDevice, cudaMemcpyKind kind) {
  require(kind == cudaMemcpyDefault ||
              (unsigned(kind) < cudaMemcpyDefault && (!toDevice || writesDevice(kind)) &&
               (!fromDevice || readsDevice(kind))),
          cudaErrorInvalidMemcpyDirection);
}

MemcpyOperation::MemcpyOperation(const cudaMemcpy3DParms &params)
    : Operation(nodeType), params(params) {
  const cudaMemcpyKind kind = params.kind;
  checkDirection(params.dstArray, params.srcArray, kind);
  bytes = params.extent;
  bytes.width = checkedSize(bytes.width, unitBytes(params));
  if (bytes.width == 0 || bytes.height == 0 || bytes.depth == 0) {
    bytes = {};
    return;
  }
  to = regionOf(params.dstArray, params.dstPtr, params.dstPos, bytes);
  from = regionOf(params.srcArray, params.srcPtr, params.srcPos, bytes);
  requireRange(to.allocation || !writesDevice(kind), to.base, bytes.width,
               "the destination is not device memory");
  requireRange(from.allocation || !readsDevice(kind), from.base, bytes.width,
               "the source is not device memory");
}

void MemcpyOperation::stageSource() {
  staged.resize(totalBytes());
  const Region original = from;
  from = {staged.data(), bytes.width, bytes.width * bytes.height};
  copyRows(from, original, bytes);
}

cudaError_t MemcpyOperation::run() const {
  copyRows(to, from, bytes);
  return cudaSuccess;
}

void copyInStream(const cudaMemcpy3DParms &params, cudaStream_t handle, Completion completion) {
  Context &state = context();
  Stream &stream = state.streams.get(handle);
  const auto copy = std::make_shared<MemcpyOperation>(params);
  if (completion == Completion::Awaited)
    stream.refuseCapture();
  if (copy->totalBytes() == 0)
    return;

  const Region &to = copy->to, &from = copy->from;
  auto isOnHost = [](const Region &region) {
    return !region.allocation || region.allocation->type == cudaMemoryTypeHost;
  };
  bool waits = completion == Completion::Awaited
                   ? !to.isOnDevice() || !from.isOnDevice()
                   : !to.allocation || (isOnHost(to) && isOnHost(from));
  if (completion == Completion::SourceRead) {
    copy->stageSource();
  } else if (!waits && !from.allocation && !stream.isCapturing()) {
    waits = copy->totalBytes() > maxStagedBytes ||
            (!state.observer && allFinished(state.streams.predecessors(stream)));
    if (!waits)
      copy->stageSource();
  }
  if (const TaskPtr task = state.streams.submit(stream, copy); task && waits)
    state.scheduler.synchronize({task});
}

cudaMemcpy3DParms linearCopy(void *to, const void *from, size_t count, cudaMemcpyKind kind) {
  return {.srcPtr = {const_cast<void *>(from), count, count, 1},
          .dstPtr = {to, count, count, 1},
          .extent = {count, 1, 1},
          .kind = kind};
}

cudaMemcpy3DParms copyToSymbol(const void *symbol, const void *from, size_t count, size_t offset,
                               cudaMemcpyKind kind) {
  std::byte *to = symbolBytes(symbol, count, offset);
  checkDirection(true, false, kind);
  return linearCopy(to, from, count, kind);
}

cudaMemcpy3DParms copyFromSymbol(void *to, const void *symbol, size_t count, size_t offset,
                                 cudaMemcpyKind kind) {
  const std::byte *from = symbolBytes(symbol, count, offset);
  checkDirection(false, true, kind);
  return linearCopy(to, from, count, kind);
}

} // namespace warpcc::cpu
