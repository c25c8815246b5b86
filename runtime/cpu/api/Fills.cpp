// cudaMemset and its kin.
#include "runtime/cpu/api/Context.h"
#include "runtime/cpu/api/Operations.h"
#include "runtime/cpu/engine/ThreadPool.h"

#include <cstring>

using namespace warpcc::cpu;

MemsetOperation::MemsetOperation(const cudaMemsetParams &params, size_t depth, size_t slicePitch)
    : Operation(nodeType), params(params),
      to{static_cast<std::byte *>(params.dst), params.pitch, slicePitch}, depth(depth) {
  const unsigned unit = params.elementSize;
  require((unit == 1 || unit == 2 || unit == 4) && params.width > 0 && params.height > 0);
  const size_t rowBytes = checkedSize(params.width, unit);
  require(reinterpret_cast<uintptr_t>(params.dst) % unit == 0 &&
          (params.height == 1 || (rowBytes <= params.pitch && params.pitch % unit == 0)));
  to.locate({rowBytes, params.height, depth});
  requireRange(to.allocation != nullptr, to.base, rowBytes, "the pointer is not to device memory");
  clearsHeap = params.value == 0 && to.allocation->fromHeap;
}

cudaError_t MemsetOperation::run() const {
  const size_t unit = params.elementSize, rowBytes = params.width * unit;
  shareRows(params.height * depth, rowBytes, [&](size_t row, size_t start, size_t count) {
    std::byte *first = to.row(row % params.height, row / params.height) + start;
    if (clearsHeap)
      Heap::clear(first, count, rowBytes);
    else if (unit == 1)
      std::memset(first, int(params.value), count);
    else if (unit == 2)
      std::fill_n(reinterpret_cast<uint16_t *>(first), count / unit, params.value);
    else
      std::fill_n(reinterpret_cast<uint32_t *>(first), count / unit, params.value);
  });
  return cudaSuccess;
}

static cudaError_t fill(cudaPitchedPtr to, int value, cudaExtent extent, cudaStream_t stream,
                        Completion completion) {
  return apiCall([&] {
    if (extent.width == 0 || extent.height == 0 || extent.depth == 0)
      return;
    require(extent.depth == 1 || extent.height <= to.ysize);
    const auto fill = std::make_shared<MemsetOperation>(
        cudaMemsetParams{to.ptr, to.pitch, uint8_t(value), 1, extent.width, extent.height},
        extent.depth, checkedSize(to.pitch, to.ysize));
    // Only where the host could see the difference does it wait.
    const bool waits = completion == Completion::Awaited && !fill->to.isOnDevice();
    if (const TaskPtr task = submit(stream, fill); task && waits)
      context().scheduler.synchronize({task});
  });
}

cudaError_t cudaMemset(void *to, int value, size_t count) {
  return fill({to}, value, {count, 1, 1}, nullptr, Completion::Awaited);
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t count, cudaStream_t stream) {
  return fill({to}, value, {count, 1, 1}, stream, Completion::Queued);
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int value, size_t width, size_t height) {
  return fill({to, pitch}, value, {width, height, 1}, nullptr, Completion::Awaited);
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return fill({to, pitch}, value, {width, height, 1}, stream, Completion::Queued);
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return fill(to, value, extent, nullptr, Completion::Awaited);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return fill(to, value, extent, stream, Completion::Queued);
}
