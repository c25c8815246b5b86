// Surface loads and stores, and queries of an image's size.
#include "runtime/cpu/engine/Engine.h"
#include "runtime/cpu/texture/DeviceCalls.h"
#include "runtime/cpu/texture/Image.h"

#include <algorithm>
#include <cstring>

namespace warpcc::cpu {

/// Null where the boundary mode drops the access.
static std::byte *locate(uint64_t surface, Boundary boundary, int32_t x, int32_t y, int32_t z,
                         uint32_t size) {
  const Image &image = viewOf(surface).levels[0];
  auto fault = [&](FaultKind kind, const char *problem) {
    raiseFault(kind, "%u-byte surface access at (%d,%d,%d) is %s", size, x, y, z, problem);
  };
  if (x % int32_t(size) != 0)
    fault(FaultKind::MisalignedAddress, "misaligned: x counts bytes");
  auto clamp = [](int64_t value, size_t count) {
    return std::clamp<int64_t>(value, 0, std::max<int64_t>(count, 1) - 1);
  };
  const int64_t nearestX = clamp(x / int32_t(size), image.pitch / size) * size;
  const int64_t nearestY = clamp(y, image.height), nearestZ = clamp(z, image.depth);
  const bool isInside = nearestX == x && nearestY == y && nearestZ == z;
  if (size <= image.pitch && (isInside || boundary == Boundary::Clamp))
    return image.row(nearestY, nearestZ) + nearestX;
  if (boundary == Boundary::Trap)
    fault(FaultKind::IllegalAddress, "outside the surface");
  return nullptr;
}

void __warpcc_surface_load(uint64_t surface, Boundary boundary, int32_t x, int32_t y, int32_t z,
                           void *data, uint32_t size) {
  if (const std::byte *texel = locate(surface, boundary, x, y, z, size))
    std::memcpy(data, texel, size);
  else
    std::memset(data, 0, size);
}

void __warpcc_surface_store(uint64_t surface, Boundary boundary, int32_t x, int32_t y, int32_t z,
                            const void *data, uint32_t size) {
  if (std::byte *texel = locate(surface, boundary, x, y, z, size))
    std::memcpy(texel, data, size);
}

uint32_t __warpcc_image_query(uint64_t textureOrSurface, ImageProperty property) {
  const ImageView &view = viewOf(textureOrSurface);
  const Image &image = view.levels[0];
  switch (property) {
  case ImageProperty::Width:
    return image.width;
  case ImageProperty::Height:
    return image.height;
  case ImageProperty::Depth:
    return image.depth;
  case ImageProperty::Layers:
    return image.depth / (view.arrayFlags & cudaArrayCubemap ? cubeFaces : 1);
  case ImageProperty::Levels:
    return view.levels.size();
  case ImageProperty::NormalizedCoordinates:
    return view.isNormalized;
  }
  __builtin_unreachable();
}

} // namespace warpcc::cpu
