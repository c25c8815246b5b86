#include "runtime/cpu/texture/Texel.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace warpcc::cpu {

static float halfToFloat(uint32_t bits) {
  const uint32_t sign = (bits & 0x8000U) << 16U, magnitude = (bits & 0x7fffU) << 13U;
  if ((bits & 0x7c00U) == 0x7c00U)
    return std::bit_cast<float>(sign | 0x7f800000U | magnitude);
  return std::bit_cast<float>(sign | magnitude) * 0x1p112F;
}

static float srgbToLinear(float value) {
  return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

static int largestInteger(unsigned bytes, bool isSigned) {
  return (1 << ((8 * bytes) - isSigned)) - 1;
}

Texel decodeTexel(const ImageView &view, const std::byte *stored) {
  const TexelFormat &format = view.format;
  Texel texel{};
  if (format.channelBytes == 4) {
    std::memcpy(texel.data(), stored, format.bytes());
    return texel;
  }
  const bool isSigned = format.kind == cudaChannelFormatKindSigned,
             isWide = format.channelBytes == 2;
  const float largest = largestInteger(format.channelBytes, isSigned);
  for (unsigned channel = 0; channel < format.channels; ++channel) {
    int32_t value =
        isWide ? reinterpret_cast<const uint16_t *>(stored)[channel] : int(stored[channel]);
    if (isSigned)
      value -= value > largest ? 2 * (int(largest) + 1) : 0;
    if (!format.readsAsFloat()) {
      texel[channel] = value;
      continue;
    }
    float real = format.normalized ? std::max(value / largest, -1.0F) : halfToFloat(value);
    if (view.sampling.sRGB && !isWide && !isSigned && channel < 3)
      real = srgbToLinear(real);
    texel[channel] = std::bit_cast<uint32_t>(real);
  }
  return texel;
}

/// The distance between the half-precision numbers around `value`.
static double halfSpacing(double value) {
  return std::ldexp(1, std::clamp(std::ilogb(value), -14, 15) - 10);
}

Texel borderTexel(const ImageView &view) {
  const TexelFormat &format = view.format;
  const bool isSigned = format.kind == cudaChannelFormatKindSigned;
  Texel texel{};
  for (unsigned channel = 0; channel < format.channels; ++channel) {
    float value = view.sampling.borderColor[channel];
    if (format.normalized) {
      const float largest = largestInteger(format.channelBytes, isSigned);
      value = std::trunc(std::clamp(value, isSigned ? -1.0F : 0.0F, 1.0F) * largest) / largest;
    } else if (format.readsAsFloat() && format.channelBytes == 2) {
      value = std::trunc(value / halfSpacing(value)) * halfSpacing(value);
    }
    texel[channel] = std::bit_cast<uint32_t>(value);
  }
  if (format.readsAsFloat())
    return texel;
  // An integer format takes the low bits of each float as they are.
  alignas(Texel) std::array<std::byte, sizeof texel> stored{};
  for (unsigned channel = 0; channel < format.channels; ++channel)
    std::memcpy(&stored[channel * format.channelBytes], &texel[channel], format.channelBytes);
  return decodeTexel(view, stored.data());
}

float roundFiltered(const TexelFormat &format, double value) {
  if (format.channelBytes == 4)
    return value * (1 + 0x1p-50); // Ties go away from zero.
  if (!format.normalized)
    return std::round(value / halfSpacing(value)) * halfSpacing(value);
  const float largest = largestInteger(2, format.kind == cudaChannelFormatKindSigned);
  return float(std::round(value * largest)) / largest;
}

} // namespace warpcc::cpu
