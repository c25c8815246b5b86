// Texture fetches: addressing, filtering, mipmaps, cubemaps and gathers. Like a GPU, it filters
// with weights that have eight fractional bits.
#include "runtime/cpu/texture/DeviceCalls.h"
#include "runtime/cpu/texture/Texel.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <optional>

namespace warpcc::cpu {
namespace {

constexpr int64_t weightOne = 256;

using Point = std::array<float, 3>;
using Index = std::array<int64_t, 3>;

int64_t floorToInteger(double value) {
  return std::isnan(value) ? 0 : int64_t(std::floor(std::clamp(value, -0x1p50, 0x1p50)));
}

/// A weighted sum of texels, rounded once.
class Blend {
public:
  void add(const Texel &texel, double weight) {
    for (size_t channel = 0; channel < texel.size(); ++channel)
      sum[channel] += weight / weightOne * std::bit_cast<float>(texel[channel]);
  }
  Texel result(const TexelFormat &format) const {
    Texel texel;
    for (size_t channel = 0; channel < texel.size(); ++channel)
      texel[channel] = std::bit_cast<uint32_t>(roundFiltered(format, sum[channel]));
    return texel;
  }

private:
  std::array<double, 4> sum{};
};

/// For each face: the axis that it looks along, and those that its x and y follow, with signs.
struct Face {
  int axis, xAxis, yAxis;
  float xSign, ySign;
};
constexpr Face faces[cubeFaces] = {{0, 2, 1, -1, -1}, {0, 2, 1, 1, -1}, {1, 0, 2, 1, 1},
                                   {1, 0, 2, 1, -1},  {2, 0, 1, 1, -1}, {2, 0, 1, -1, -1}};

unsigned faceToward(const Point &direction) {
  unsigned axis = 2;
  for (unsigned other : {1, 0})
    if (std::abs(direction[other]) > std::abs(direction[axis]))
      axis = other;
  return (2 * axis) + (direction[axis] < 0);
}

/// Where a direction meets a face's plane, in normalised coordinates.
Point project(const Point &direction, unsigned faceIndex) {
  const Face &face = faces[faceIndex];
  const float scale = 0.5F / std::abs(direction[face.axis]);
  return {(direction[face.xAxis] * face.xSign * scale) + 0.5F,
          (direction[face.yAxis] * face.ySign * scale) + 0.5F, 0};
}

/// One fetch, once its layer and face are known.
class Sampler {
public:
  Sampler(const ImageView &view, Geometry geometry, const FetchOperands &operands);

  Texel exact() const;
  Texel sample(float level) const;
  Texel gather(unsigned channel) const;
  float levelFromGradients() const;

private:
  static Index sizeOf(const Image &image) {
    return {int64_t(image.width), int64_t(image.height), int64_t(image.depth)};
  }
  double scale(const Image &image, unsigned axis) const {
    return isCube || view.isNormalized ? sizeOf(image)[axis] : 1;
  }
  std::optional<int64_t> address(int64_t index, int64_t size, unsigned axis) const;
  Texel texelAt(const Image &image, Index index) const;
  Texel texelPastEdge(const Image &image, Index index) const;
  Index footprint(const Image &image, Index &weights) const;
  Texel sampleLevel(const Image &image) const;
  Point inTexels(const float gradient[3]) const;

  const ImageView &view;
  const cudaTextureDesc &sampling = view.sampling;
  const FetchOperands &operands;
  const bool isLine, isCube;
  const unsigned axes;
  unsigned face = 0;
  size_t slice = 0; ///< The first of the layer's.
  Point position;
};

Sampler::Sampler(const ImageView &view, Geometry geometry, const FetchOperands &operands)
    : view(view), operands(operands),
      isLine(geometry == Geometry::Line || geometry == Geometry::Lines),
      isCube(geometry == Geometry::Cube || geometry == Geometry::Cubes),
      axes(geometry == Geometry::Volume ? 3 : 2),
      position(std::bit_cast<Point>(operands.position)) {
  // A line is a plane of one row, sampled at its lower edge, so filtering meets the border there.
  if (isLine)
    position[1] = 0;
  if (geometry == Geometry::Lines || geometry == Geometry::Planes || geometry == Geometry::Cubes) {
    const size_t step = isCube ? cubeFaces : 1, layers = view.levels[0].depth / step;
    slice = std::min<size_t>(operands.layer, std::max<size_t>(layers, 1) - 1) * step;
  }
  if (isCube) {
    face = faceToward(position);
    position = project(position, face);
  }
}

/// Empty on the border. Wrapping and mirroring need normalised coordinates.
std::optional<int64_t> Sampler::address(int64_t index, int64_t size, unsigned axis) const {
  if (index >= 0 && index < size)
    return index;
  const cudaTextureAddressMode mode = sampling.addressMode[axis];
  if (mode == cudaAddressModeBorder || view.isLinearMemory)
    return std::nullopt;
  if (mode == cudaAddressModeClamp || !view.isNormalized)
    return std::clamp<int64_t>(index, 0, size - 1);
  const int64_t period = mode == cudaAddressModeMirror ? 2 * size : size;
  index = ((index % period) + period) % period;
  return index < size ? index : period - 1 - index;
}

Texel Sampler::texelAt(const Image &image, Index index) const {
  const Index size = sizeOf(image);
  if (isCube && sampling.seamlessCubemap && sampling.filterMode == cudaFilterModeLinear &&
      (std::min(index[0], index[1]) < 0 || std::max(index[0], index[1]) >= size[0]))
    return texelPastEdge(image, index);
  for (unsigned axis = 0; axis < axes; ++axis) {
    const std::optional<int64_t> inside = address(index[axis], size[axis], axis);
    if (!inside)
      return view.isLinearMemory ? Texel{} : borderTexel(view);
    index[axis] = *inside;
  }
  const size_t z = std::min(axes == 3 ? index[2] : slice + face, image.depth - 1);
  return decodeTexel(view, image.row(index[1], z) + (index[0] * view.format.bytes()));
}

/// The texel of the neighbouring face that the direction through this one's centre meets.
Texel Sampler::texelPastEdge(const Image &image, Index index) const {
  const int64_t last = image.width - 1;
  const int64_t x = std::clamp<int64_t>(index[0], 0, last),
                y = std::clamp<int64_t>(index[1], 0, last);
  if (x != index[0] && y != index[1]) {
    // Only three faces meet at a corner, and their mean stands in for the fourth texel.
    Blend mean;
    for (const Index &corner : {Index{x, y}, Index{index[0], y}, Index{x, index[1]}})
      mean.add(texelAt(image, corner), weightOne / 3.0);
    return mean.result(view.format);
  }
  auto centred = [&](int64_t at) { return (((2.0F * at) + 1) / image.width) - 1; };
  Point direction;
  direction[faces[face].axis] = face % 2 ? -1 : 1;
  direction[faces[face].xAxis] = centred(index[0]) * faces[face].xSign;
  direction[faces[face].yAxis] = centred(index[1]) * faces[face].ySign;
  Sampler neighbour = *this;
  neighbour.face = faceToward(direction);
  const Point there = project(direction, neighbour.face);
  for (unsigned axis : {0, 1})
    index[axis] = std::clamp<int64_t>(floorToInteger(there[axis] * image.width), 0, last);
  return neighbour.texelAt(image, index);
}

/// The first of the texels around the position, and the weight of the next along each axis.
Index Sampler::footprint(const Image &image, Index &weights) const {
  Index first{};
  for (unsigned axis = 0; axis < axes; ++axis) {
    const int64_t fixed =
        floorToInteger((((position[axis] * scale(image, axis)) - 0.5) * weightOne) + 0.5);
    weights[axis] = fixed & (weightOne - 1);
    first[axis] = (fixed - weights[axis]) / weightOne;
  }
  return first;
}

Texel Sampler::sampleLevel(const Image &image) const {
  if (sampling.filterMode == cudaFilterModePoint || view.isLinearMemory) {
    Index nearest{};
    for (unsigned axis = 0; axis < axes; ++axis)
      nearest[axis] = floorToInteger(position[axis] * scale(image, axis));
    return texelAt(image, nearest);
  }
  Index weights{};
  const Index first = footprint(image, weights);
  // A GPU's weights stay whole 256ths: it divides the total along z, then x, then y.
  auto split = [](int64_t total, int64_t fraction, bool tiesGoUp) {
    const int64_t upper = ((total * fraction) + (weightOne / 2) - !tiesGoUp) / weightOne;
    return std::array{total - upper, upper};
  };
  Blend blend;
  for (int z : {0, 1}) {
    const auto columns = split(split(weightOne, weights[2], true)[z], weights[0], true);
    for (int x : {0, 1})
      for (int y : {0, 1})
        if (const int64_t weight = split(columns[x], weights[1], x == 1)[y])
          blend.add(texelAt(image, {first[0] + x, first[1] + y, first[2] + z}), weight);
  }
  return blend.result(view.format);
}

Texel Sampler::exact() const {
  Index index{};
  for (unsigned axis = 0; axis < axes; ++axis)
    index[axis] = std::bit_cast<int32_t>(position[axis]);
  return texelAt(view.levels[0], index);
}

Texel Sampler::sample(float level) const {
  if (view.levels.size() == 1)
    return sampleLevel(view.levels[0]);
  level = std::fmin(std::fmax(level + sampling.mipmapLevelBias, sampling.minMipmapLevelClamp),
                    sampling.maxMipmapLevelClamp);
  const int64_t fixed = std::clamp<int64_t>(floorToInteger(level * weightOne), 0,
                                            (view.levels.size() - 1) * weightOne);
  const int64_t weight = fixed % weightOne;
  if (sampling.mipmapFilterMode == cudaFilterModePoint || !view.format.readsAsFloat() ||
      weight == 0)
    return sampleLevel(view.levels[(fixed + (weightOne / 2)) / weightOne]);
  Blend blend;
  blend.add(sampleLevel(view.levels[fixed / weightOne]), weightOne - weight);
  blend.add(sampleLevel(view.levels[(fixed / weightOne) + 1]), weight);
  return blend.result(view.format);
}

Texel Sampler::gather(unsigned channel) const {
  const Image &image = view.levels[0];
  Index weights{};
  const Index first = footprint(image, weights);
  auto at = [&](int x, int y) { return texelAt(image, {first[0] + x, first[1] + y, 0})[channel]; };
  return {at(0, 1), at(1, 1), at(1, 0), at(0, 0)};
}

/// A gradient in texels of the first level.
Point Sampler::inTexels(const float gradient[3]) const {
  Point step{gradient[0], isLine ? 0 : gradient[1], isCube || axes == 3 ? gradient[2] : 0};
  if (isCube) {
    const float *from = operands.position;
    const Point to = project({from[0] + step[0], from[1] + step[1], from[2] + step[2]}, face);
    step = {to[0] - position[0], to[1] - position[1], 0};
  }
  for (unsigned axis = 0; axis < axes; ++axis)
    step[axis] *= scale(view.levels[0], axis);
  return step;
}

/// By the longest of the two gradients and the two diagonals between them.
float Sampler::levelFromGradients() const {
  const Point x = inTexels(operands.gradientX), y = inTexels(operands.gradientY);
  auto squared = [&](float ofX, float ofY) {
    double sum = 0;
    for (unsigned axis = 0; axis < axes; ++axis)
      sum += std::pow((ofX * x[axis]) + (ofY * y[axis]), 2);
    return sum;
  };
  return std::log2(
             std::max({squared(1, 0), squared(0, 1), squared(1, 1) / 2, squared(1, -1) / 2})) /
         2;
}

Texel fetch(const Sampler &sampler, FetchKind kind, const FetchOperands &operands) {
  switch (kind) {
  case FetchKind::Base:
    return sampler.sample(0);
  case FetchKind::Integer:
    return sampler.exact();
  case FetchKind::Level:
    return sampler.sample(operands.level);
  case FetchKind::Gradient:
    return sampler.sample(sampler.levelFromGradients());
  default:
    return sampler.gather(unsigned(kind) - unsigned(FetchKind::GatherRed));
  }
}

} // namespace

void __warpcc_texture_fetch(uint64_t texture, Geometry geometry, FetchKind kind,
                            const FetchOperands *operands, uint32_t result[4]) {
  const Texel texel = fetch(Sampler(viewOf(texture), geometry, *operands), kind, *operands);
  std::memcpy(result, texel.data(), sizeof texel);
}

} // namespace warpcc::cpu
