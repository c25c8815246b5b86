#include "runtime/cpu/texture/Arrays.h"

#include "runtime/cpu/api/Context.h"

#include <bit>

using namespace warpcc::cpu;

namespace {

void checkExtent(cudaExtent extent, unsigned flags) {
  require(!(flags & (cudaArraySparse | cudaArrayDeferredMapping)), cudaErrorNotSupported);
  require(!(flags & ~(cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap |
                      cudaArrayTextureGather | cudaArrayColorAttachment)));
  const auto [width, height, depth] = extent;
  auto within = [&](int maxWidth, int maxHeight, int maxDepth) {
    return width <= size_t(maxWidth) && height <= size_t(maxHeight) && depth <= size_t(maxDepth);
  };
  auto withinVolume = [&](const int limits[3]) { return within(limits[0], limits[1], limits[2]); };
  const cudaDeviceProp &device = context().device.properties();
  require(width > 0);
  if (flags & cudaArrayTextureGather)
    require(height > 0 && within(device.maxTexture2DGather[0], device.maxTexture2DGather[1], 0));
  if (flags & cudaArrayCubemap)
    require(width == height && depth > 0 && depth % cubeFaces == 0 &&
            within(device.maxTextureCubemap, device.maxTextureCubemap,
                   flags & cudaArrayLayered ? device.maxTextureCubemapLayered[1] : cubeFaces));
  else if (flags & cudaArrayLayered)
    require(depth > 0 && withinVolume(device.maxTexture2DLayered));
  else if (depth > 0)
    require(height > 0 &&
            (withinVolume(device.maxTexture3D) || withinVolume(device.maxTexture3DAlt)));
  else
    require(within(device.maxTexture2D[0], device.maxTexture2D[1], 0));
}

template <class T> cudaError_t freeArray(const void *handle) {
  return apiCall([&] {
    Context &state = context();
    state.streams.refuseUnsafeCall();
    if (!handle)
      return;
    lookUp<T>(handle);
    state.scheduler.synchronize(state.streams.allWork());
    state.handles.destroy<T>(handle);
  });
}

} // namespace

TexelFormat warpcc::cpu::texelFormatOf(const cudaChannelFormatDesc &channels) {
  const auto [x, y, z, w, kind] = channels;
  const unsigned count = w ? 4 : y ? 2 : 1;
  require((x == 8 || x == 16 || x == 32) && y == (count > 1 ? x : 0) && z == w && (!w || w == x),
          cudaErrorInvalidChannelDescriptor);
  TexelFormat format{kind, count, unsigned(x) / 8};
  if (kind >= cudaChannelFormatKindUnsignedNormalized8X1 &&
      kind <= cudaChannelFormatKindSignedNormalized16X4) {
    format.normalized = true;
    format.kind = kind < cudaChannelFormatKindSignedNormalized8X1 ? cudaChannelFormatKindUnsigned
                                                                  : cudaChannelFormatKindSigned;
  }
  // What remains above is planar, packed or compressed.
  require(format.kind <= cudaChannelFormatKindNone, cudaErrorNotSupported);
  require(kind != cudaChannelFormatKindNone && (kind != cudaChannelFormatKindFloat || x > 8),
          cudaErrorInvalidChannelDescriptor);
  return format;
}

Array::Array(const cudaChannelFormatDesc &channels, cudaExtent extent, unsigned flags)
    : channels(channels), extent(extent), flags(flags), format(texelFormatOf(channels)) {
  checkExtent(extent, flags);
  context().streams.refuseUnsafeCall();
  image = {nullptr, extent.width, std::max<size_t>(extent.height, 1),
           std::max<size_t>(extent.depth, 1), extent.width * texelBytes()};
  allocation =
      context().memory.allocate(image.pitch * image.height * image.depth, cudaMemoryTypeDevice);
  image.base = allocation->base;
}

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const cudaChannelFormatDesc *channels,
                              cudaExtent extent, unsigned flags) {
  return apiCall([&] {
    context().handles.publish(array, std::make_shared<Array>(deref(channels), extent, flags));
  });
}

cudaError_t cudaMallocArray(cudaArray_t *array, const cudaChannelFormatDesc *channels, size_t width,
                            size_t height, unsigned flags) {
  return cudaMalloc3DArray(array, channels, {width, height, 0}, flags);
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *handle,
                                     const cudaChannelFormatDesc *channels, cudaExtent extent,
                                     unsigned levelCount, unsigned flags) {
  return apiCall([&] {
    const bool depthShrinks = !(flags & (cudaArrayLayered | cudaArrayCubemap));
    const size_t longest = std::max({extent.width, extent.height, depthShrinks ? extent.depth : 1});
    levelCount = std::clamp<unsigned>(levelCount, 1, std::bit_width(longest | 1U));
    auto halve = [](size_t &side) { side -= side > 1 ? side - (side / 2) : 0; };
    auto mipmap = std::make_shared<MipmappedArray>();
    while (mipmap->levels.size() < levelCount) {
      mipmap->levels.push_back(std::make_shared<Array>(deref(channels), extent, flags));
      halve(extent.width);
      halve(extent.height);
      if (depthShrinks)
        halve(extent.depth);
    }
    context().handles.publish(handle, mipmap);
  });
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t *array, cudaMipmappedArray_const_t mipmap,
                                       unsigned level) {
  return apiCall([&] {
    const auto &levels = lookUp<MipmappedArray>(mipmap).levels;
    require(level < levels.size());
    deref(array) = levels[level]->handle<cudaArray_t>();
  });
}

cudaError_t cudaFreeArray(cudaArray_t array) { return freeArray<Array>(array); }

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap) {
  return freeArray<MipmappedArray>(mipmap);
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc *channels, cudaExtent *extent, unsigned *flags,
                             cudaArray_t handle) {
  return apiCall([&] {
    const Array &array = lookUp<Array>(handle);
    setIfWanted(channels, array.channels);
    setIfWanted(extent, array.extent);
    setIfWanted(flags, array.flags);
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc *channels, cudaArray_const_t array) {
  return apiCall([&] { deref(channels) = lookUp<Array>(array).channels; });
}
