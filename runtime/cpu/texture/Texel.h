// How stored texels become the values that a fetch returns.
#pragma once

#include "runtime/cpu/texture/Image.h"

#include <array>

namespace warpcc::cpu {

/// Four channels, as floats if the format reads as float and else as integers.
using Texel = std::array<uint32_t, 4>;

Texel decodeTexel(const ImageView &view, const std::byte *stored);

/// The border colour, as near as a texel of the view's format can hold it.
Texel borderTexel(const ImageView &view);

/// A GPU filters narrow formats in 16 bits.
float roundFiltered(const TexelFormat &format, double value);

} // namespace warpcc::cpu
