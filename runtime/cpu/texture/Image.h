// What a texture or surface object shows: plain data, which device threads read with no lock.
#pragma once

#include "runtime/cpu/api/Cuda.h"

#include <cstdint>
#include <vector>

namespace warpcc::cpu {

constexpr unsigned cubeFaces = 6;

struct TexelFormat {
  cudaChannelFormatKind kind = cudaChannelFormatKindUnsigned; ///< Signed, Unsigned or Float.
  unsigned channels = 1, channelBytes = 1;
  bool normalized = false; ///< Integers are read as fractions of their range.

  unsigned bytes() const { return channels * channelBytes; }
  bool readsAsFloat() const { return normalized || kind == cudaChannelFormatKindFloat; }
};

/// Rows of texels. A side that the image lacks is 1, and layers and cube faces count as depth.
struct Image {
  std::byte *base = nullptr;
  size_t width = 1, height = 1, depth = 1, pitch = 0;

  std::byte *row(size_t y, size_t z) const { return base + (((z * height) + y) * pitch); }
};

struct ImageView {
  TexelFormat format;
  std::vector<Image> levels;
  unsigned arrayFlags = 0;
  bool isLinearMemory = false;
  bool isNormalized = false; ///< Coordinates run from 0 to 1.
  cudaTextureDesc sampling{};
};

/// For device code. Faults if `handle` is not a live texture or surface object.
const ImageView &viewOf(uint64_t handle);

} // namespace warpcc::cpu
