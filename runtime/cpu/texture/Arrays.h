// CUDA arrays. A GPU tiles them; here their rows simply follow one another.
#pragma once

#include "runtime/cpu/api/Memory.h"
#include "runtime/cpu/texture/Image.h"

namespace warpcc::cpu {

/// Fails if no array or texture can have such channels.
TexelFormat texelFormatOf(const cudaChannelFormatDesc &channels);

struct Array : Object {
  static constexpr cudaError_t invalidHandle = cudaErrorInvalidResourceHandle;
  Array(const cudaChannelFormatDesc &channels, cudaExtent extent, unsigned flags);

  size_t texelBytes() const { return format.bytes(); }

  cudaChannelFormatDesc channels;
  cudaExtent extent;
  unsigned flags;
  TexelFormat format;
  Image image;
  AllocationPtr allocation;
};

struct MipmappedArray : Object {
  static constexpr cudaError_t invalidHandle = cudaErrorInvalidResourceHandle;

  std::vector<std::shared_ptr<Array>> levels;
};

} // namespace warpcc::cpu
