// The many ways to ask for a copy. Each describes it as a cudaMemcpy3DParms.
#include "runtime/cpu/api/Context.h"
#include "runtime/cpu/api/Operations.h"
#include "runtime/cpu/texture/Arrays.h"

using namespace warpcc::cpu;

namespace {

/// The stream of an ...Async call. The others have none.
using Queue = std::optional<cudaStream_t>;

Completion getCompletion(cudaMemcpySrcAccessOrder order) {
  return order == cudaMemcpySrcAccessOrderDuringApiCall ? Completion::SourceRead
                                                        : Completion::Queued;
}

void copy(const cudaMemcpy3DParms &params, Queue queue = {}) {
  copyInStream(params, queue.value_or(nullptr), queue ? Completion::Queued : Completion::Awaited);
}

/// One end of a two-dimensional copy: linear memory, or a place in an array, with `x` in bytes.
struct Side {
  const void *pointer = nullptr;
  size_t pitch = 0;
  cudaArray_const_t array = nullptr;
  size_t x = 0, y = 0;
};

Side inArray(cudaArray_const_t array, size_t x, size_t y) { return {nullptr, 0, array, x, y}; }

/// Arrays are passed on as the linear memory that they are, since their texels may differ in size.
cudaPitchedPtr pitched(const Side &side, size_t width, size_t height) {
  if (!side.array) {
    require(width <= side.pitch, cudaErrorInvalidPitchValue);
    return {const_cast<void *>(side.pointer), side.pitch, width, height};
  }
  const Image &image = lookUp<Array>(side.array).image;
  require(checkedSize(side.x, 1, width) <= image.pitch &&
          checkedSize(side.y, 1, height) <= image.height);
  return {image.row(side.y, 0) + side.x, image.pitch, width, height};
}

cudaError_t copyPlane(const Side &to, const Side &from, size_t width, size_t height,
                      cudaMemcpyKind kind, Queue queue = {}) {
  return apiCall([&] {
    if (width == 0 || height == 0)
      return;
    checkDirection(to.array, from.array, kind);
    copy({.srcPtr = pitched(from, width, height),
          .dstPtr = pitched(to, width, height),
          .extent = {width, height, 1},
          .kind = kind},
         queue);
  });
}

/// The old calls that treat an array as one run of bytes, which goes on from row to row.
cudaError_t copyRun(const Side &to, const Side &from, size_t count, cudaMemcpyKind kind,
                    Queue queue = {}) {
  auto start = [](const Side &side) {
    return side.array ? pitched(side, 1, 1).ptr : const_cast<void *>(side.pointer);
  };
  return apiCall([&] {
    checkDirection(to.array, from.array, kind);
    copy(linearCopy(start(to), start(from), count, kind), queue);
  });
}

cudaError_t copyPeer(const cudaMemcpy3DPeerParms *given, Queue queue = {}) {
  return apiCall([&] {
    const cudaMemcpy3DPeerParms &peer = deref(given);
    requireDevice(peer.srcDevice);
    requireDevice(peer.dstDevice);
    copy({peer.srcArray, peer.srcPos, peer.srcPtr, peer.dstArray, peer.dstPos, peer.dstPtr,
          peer.extent, cudaMemcpyDefault},
         queue);
  });
}

cudaError_t copyPeer(void *to, int toDevice, const void *from, int fromDevice, size_t count,
                     Queue queue = {}) {
  return apiCall([&] {
    requireDevice(toDevice);
    requireDevice(fromDevice);
    copy(linearCopy(to, from, count, cudaMemcpyDefault), queue);
  });
}

void requireBatchStream(cudaStream_t handle) {
  Streams &streams = context().streams;
  require(!streams.isLegacy(streams.get(handle)));
}

void describeOperand(const cudaMemcpy3DOperand &operand, const cudaMemcpy3DBatchOp &whole,
                     cudaArray_t &array, cudaPos &position, cudaPitchedPtr &pointer) {
  if (operand.type == cudaMemcpyOperandTypeArray) {
    const cudaOffset3D offset = operand.op.array.offset;
    array = operand.op.array.array;
    position = {offset.x, offset.y, offset.z};
    return;
  }
  require(operand.type == cudaMemcpyOperandTypePointer);
  size_t unit = 1;
  for (const cudaMemcpy3DOperand *side : {&whole.src, &whole.dst})
    if (side->type == cudaMemcpyOperandTypeArray)
      unit = lookUp<Array>(side->op.array.array).texelBytes();
  const auto &linear = operand.op.ptr;
  const size_t row = linear.rowLength ? linear.rowLength : whole.extent.width;
  pointer = {linear.ptr, checkedSize(row, unit), row,
             linear.layerHeight ? linear.layerHeight : whole.extent.height};
}

} // namespace

cudaError_t cudaMemcpy(void *to, const void *from, size_t count, cudaMemcpyKind kind) {
  return apiCall([&] { copy(linearCopy(to, from, count, kind)); });
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t count, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return apiCall([&] { copy(linearCopy(to, from, count, kind), stream); });
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t count, size_t offset,
                               cudaMemcpyKind kind) {
  return apiCall([&] { copy(copyToSymbol(symbol, from, count, offset, kind)); });
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t count,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return apiCall([&] { copy(copyToSymbol(symbol, from, count, offset, kind), stream); });
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t count, size_t offset,
                                 cudaMemcpyKind kind) {
  return apiCall([&] { copy(copyFromSymbol(to, symbol, count, offset, kind)); });
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t count, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return apiCall([&] { copy(copyFromSymbol(to, symbol, count, offset, kind), stream); });
}

cudaError_t cudaMemcpy2D(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
  return copyPlane({to, toPitch}, {from, fromPitch}, width, height, kind);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t toPitch, const void *from, size_t fromPitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return copyPlane({to, toPitch}, {from, fromPitch}, width, height, kind, stream);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
  return copyPlane(inArray(to, x, y), {from, pitch}, width, height, kind);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return copyPlane(inArray(to, x, y), {from, pitch}, width, height, kind, stream);
}

cudaError_t cudaMemcpy2DFromArray(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t width, size_t height, cudaMemcpyKind kind) {
  return copyPlane({to, pitch}, inArray(from, x, y), width, height, kind);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t width, size_t height, cudaMemcpyKind kind,
                                       cudaStream_t stream) {
  return copyPlane({to, pitch}, inArray(from, x, y), width, height, kind, stream);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from,
                                     size_t fromX, size_t fromY, size_t width, size_t height,
                                     cudaMemcpyKind kind) {
  return copyPlane(inArray(to, toX, toY), inArray(from, fromX, fromY), width, height, kind);
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t count,
                              cudaMemcpyKind kind) {
  return copyRun(inArray(to, x, y), {from}, count, kind);
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                   size_t count, cudaMemcpyKind kind, cudaStream_t stream) {
  return copyRun(inArray(to, x, y), {from}, count, kind, stream);
}

cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t from, size_t x, size_t y, size_t count,
                                cudaMemcpyKind kind) {
  return copyRun({to}, inArray(from, x, y), count, kind);
}

cudaError_t cudaMemcpyFromArrayAsync(void *to, cudaArray_const_t from, size_t x, size_t y,
                                     size_t count, cudaMemcpyKind kind, cudaStream_t stream) {
  return copyRun({to}, inArray(from, x, y), count, kind, stream);
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from,
                                   size_t fromX, size_t fromY, size_t count, cudaMemcpyKind kind) {
  return copyRun(inArray(to, toX, toY), inArray(from, fromX, fromY), count, kind);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *params) {
  return apiCall([&] { copy(deref(params)); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *params, cudaStream_t stream) {
  return apiCall([&] { copy(deref(params), stream); });
}

cudaError_t cudaMemcpyPeer(void *to, int toDevice, const void *from, int fromDevice, size_t count) {
  return copyPeer(to, toDevice, from, fromDevice, count);
}

cudaError_t cudaMemcpyPeerAsync(void *to, int toDevice, const void *from, int fromDevice,
                                size_t count, cudaStream_t stream) {
  return copyPeer(to, toDevice, from, fromDevice, count, stream);
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms *params) { return copyPeer(params); }

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms *params, cudaStream_t stream) {
  return copyPeer(params, stream);
}

cudaError_t cudaMemcpyBatchAsync(void *const *to, const void *const *from, const size_t *sizes,
                                 size_t count, cudaMemcpyAttributes *attributes,
                                 size_t *firstCopies, size_t attributeCount, cudaStream_t stream) {
  return apiCall([&] {
    require(to && from && sizes && attributes && attributeCount > 0 && attributeCount <= count &&
            deref(firstCopies) == 0);
    requireBatchStream(stream);
    const std::span firstIndices(firstCopies, attributeCount);
    for (size_t index = 0; index < count; ++index) {
      const size_t set = std::ranges::upper_bound(firstIndices, index) - firstIndices.begin() - 1;
      copyInStream(linearCopy(to[index], from[index], sizes[index], cudaMemcpyDefault), stream,
                   getCompletion(attributes[set].srcAccessOrder));
    }
  });
}

cudaError_t cudaMemcpy3DBatchAsync(size_t count, cudaMemcpy3DBatchOp *copies,
                                   unsigned long long flags, cudaStream_t stream) {
  return apiCall([&] {
    require(count > 0 && flags == 0);
    requireBatchStream(stream);
    for (const cudaMemcpy3DBatchOp &each : std::span(&deref(copies), count)) {
      cudaMemcpy3DParms params{.extent = each.extent, .kind = cudaMemcpyDefault};
      describeOperand(each.src, each, params.srcArray, params.srcPos, params.srcPtr);
      describeOperand(each.dst, each, params.dstArray, params.dstPos, params.dstPtr);
      copyInStream(params, stream, getCompletion(each.srcAccessOrder));
    }
  });
}
