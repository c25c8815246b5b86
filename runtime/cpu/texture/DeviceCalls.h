// The functions that PTX's texture and surface instructions become on the CPU. Every operand and
// result is the 32 bits that the instruction's register holds, whether integer or float.
#pragma once

#include <cstdint>

namespace warpcc::cpu {

/// .1d, .2d, .3d, .a1d, .a2d, .cube and .acube.
enum class Geometry : uint32_t { Line, Plane, Volume, Lines, Planes, Cube, Cubes };

enum class FetchKind : uint32_t {
  Base,      ///< tex with float coordinates.
  Integer,   ///< tex with .s32 coordinates.
  Level,     ///< tex.level
  Gradient,  ///< tex.grad
  GatherRed, ///< tld4.r
  GatherGreen,
  GatherBlue,
  GatherAlpha,
};

/// The operands of one fetch, as eleven words. Those that the instruction lacks are not read.
struct FetchOperands {
  float position[3]; ///< The bits of integers, for FetchKind::Integer.
  uint32_t layer;
  float level;
  float gradientX[3];
  float gradientY[3];
};

/// .zero, .clamp and .trap, with the values of cudaSurfaceBoundaryMode.
enum class Boundary : uint32_t { Zero, Clamp, Trap };

/// What txq and suq can ask.
enum class ImageProperty : uint32_t { Width, Height, Depth, Layers, Levels, NormalizedCoordinates };

extern "C" {
#pragma GCC visibility push(default)

/// tex and tld4. Every texel is resident, so a residency predicate is always true.
void __warpcc_texture_fetch(uint64_t texture, Geometry geometry, FetchKind kind,
                            const FetchOperands *operands, uint32_t result[4]);

/// suld.b and sust.b move `size` bytes, packed as in memory. `x` counts bytes, and `z` is the depth
/// or the layer. Coordinates that the geometry lacks are 0.
void __warpcc_surface_load(uint64_t surface, Boundary boundary, int32_t x, int32_t y, int32_t z,
                           void *data, uint32_t size);
void __warpcc_surface_store(uint64_t surface, Boundary boundary, int32_t x, int32_t y, int32_t z,
                            const void *data, uint32_t size);

/// txq and suq.
uint32_t __warpcc_image_query(uint64_t textureOrSurface, ImageProperty property);

#pragma GCC visibility pop
}

} // namespace warpcc::cpu
