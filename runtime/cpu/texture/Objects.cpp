// The API for texture and surface objects.
#include "runtime/cpu/api/Context.h"
#include "runtime/cpu/texture/Arrays.h"

using namespace warpcc::cpu;

namespace {

struct ImageObject : Object {
  static constexpr cudaError_t invalidHandle = cudaErrorInvalidValue;
  static constexpr uint64_t liveMark = 0x6567616d49435057;
  ~ImageObject() override { mark = 0; }

  volatile uint64_t mark = liveMark; ///< Device code cannot take the lock to look a handle up.
  ImageView view;
  cudaResourceDesc resource{};
  std::optional<cudaResourceViewDesc> reinterpreted;
};

/// Programs destroy an object straight after the launch that uses it.
struct KeepAlive : Operation {
  explicit KeepAlive(std::shared_ptr<Object> object)
      : Operation(cudaGraphNodeTypeEmpty), object(std::move(object)) {}
  std::shared_ptr<Object> object;
};

ImageObject &objectFor(uint64_t handle) {
  return lookUp<ImageObject>(reinterpret_cast<void *>(handle));
}

void addLevel(ImageView &view, const Array &array) {
  view.format = array.format;
  view.arrayFlags = array.flags;
  view.levels.push_back(array.image);
}

void addLinearMemory(ImageView &view, void *address, size_t width, size_t height, size_t pitch) {
  const cudaDeviceProp &device = context().device.properties();
  require(address && reinterpret_cast<uintptr_t>(address) % device.textureAlignment == 0);
  view.levels.push_back({static_cast<std::byte *>(address), width, height, 1, pitch});
}

void describeResource(ImageView &view, const cudaResourceDesc &resource) {
  const DeviceDescription &device = context().device.description();
  switch (resource.resType) {
  case cudaResourceTypeArray:
    return addLevel(view, lookUp<Array>(resource.res.array.array));
  case cudaResourceTypeMipmappedArray:
    view.isNormalized = true;
    for (const auto &level : lookUp<MipmappedArray>(resource.res.mipmap.mipmap).levels)
      addLevel(view, *level);
    return;
  case cudaResourceTypeLinear: {
    const auto &[address, channels, bytes] = resource.res.linear;
    view.format = texelFormatOf(channels);
    view.isLinearMemory = true;
    const size_t width = bytes / view.format.bytes();
    require(width <= size_t(device.attributes[cudaDevAttrMaxTexture1DLinearWidth]));
    return addLinearMemory(view, address, width, 1, bytes);
  }
  case cudaResourceTypePitch2D: {
    const auto &[address, channels, width, height, pitch] = resource.res.pitch2D;
    const int *limits = device.properties.maxTexture2DLinear;
    view.format = texelFormatOf(channels);
    require(width - 1 < size_t(limits[0]) && height - 1 < size_t(limits[1]) &&
            pitch <= size_t(limits[2]) && pitch >= width * view.format.bytes() &&
            pitch % device.properties.texturePitchAlignment == 0);
    return addLinearMemory(view, address, width, height, pitch);
  }
  }
  fail(cudaErrorInvalidValue);
}

TexelFormat texelFormatOf(cudaResourceViewFormat format) {
  constexpr auto isSigned = cudaChannelFormatKindSigned, isUnsigned = cudaChannelFormatKindUnsigned,
                 isFloat = cudaChannelFormatKindFloat;
  // The enumeration lists each of these with one, two and four channels.
  constexpr std::pair<cudaChannelFormatKind, unsigned> channels[] = {
      {isUnsigned, 1}, {isSigned, 1}, {isUnsigned, 2}, {isSigned, 2},
      {isUnsigned, 4}, {isSigned, 4}, {isFloat, 2},    {isFloat, 4}};
  require(format <= cudaResViewFormatFloat4, cudaErrorNotSupported);
  const unsigned index = format - cudaResViewFormatUnsignedChar1;
  return {channels[index / 3].first, 1U << (index % 3), channels[index / 3].second};
}

void reinterpret(ImageView &view, const cudaResourceViewDesc &wanted) {
  if (wanted.format != cudaResViewFormatNone) {
    const TexelFormat format = texelFormatOf(wanted.format);
    require(format.bytes() == view.format.bytes());
    view.format = format;
  }
  require(wanted.width == view.levels[0].width &&
          wanted.firstMipmapLevel <= wanted.lastMipmapLevel &&
          wanted.lastMipmapLevel < view.levels.size());
  view.levels.resize(wanted.lastMipmapLevel + 1);
  view.levels.erase(view.levels.begin(), view.levels.begin() + wanted.firstMipmapLevel);
  if (!(view.arrayFlags & cudaArrayLayered))
    return;
  const size_t faces = view.arrayFlags & cudaArrayCubemap ? cubeFaces : 1;
  for (Image &level : view.levels) {
    require(wanted.firstLayer <= wanted.lastLayer && wanted.lastLayer < level.depth / faces);
    level.base = level.row(0, wanted.firstLayer * faces);
    level.depth = (wanted.lastLayer - wanted.firstLayer + 1) * faces;
  }
}

void describeSampling(ImageView &view, const cudaTextureDesc &sampling) {
  TexelFormat &format = view.format;
  view.sampling = sampling;
  view.isNormalized |= sampling.normalizedCoords != 0;
  if (sampling.readMode == cudaReadModeNormalizedFloat) {
    require(format.kind != cudaChannelFormatKindFloat && format.channelBytes < 4,
            cudaErrorInvalidNormSetting);
    format.normalized = true;
  }
  require(sampling.filterMode == cudaFilterModePoint || format.readsAsFloat(),
          cudaErrorInvalidFilterSetting);
}

std::shared_ptr<ImageObject> makeObject(const cudaResourceDesc *resource) {
  auto object = std::make_shared<ImageObject>();
  object->resource = deref(resource);
  describeResource(object->view, *resource);
  return object;
}

cudaError_t destroy(uint64_t handle) {
  return apiCall([&] {
    if (handle == 0)
      return;
    Context &state = context();
    const std::shared_ptr<ImageObject> object = share(objectFor(handle));
    state.handles.destroy<ImageObject>(object->handle<void *>());
    if (const Tasks work = state.streams.allWork(); !allFinished(work))
      state.scheduler.add(std::make_shared<KeepAlive>(object), work);
  });
}

} // namespace

const ImageView &warpcc::cpu::viewOf(uint64_t handle) {
  const auto *object = static_cast<const ImageObject *>(reinterpret_cast<const Object *>(handle));
  if (!object || object->mark != ImageObject::liveMark)
    raiseFault(FaultKind::IllegalAddress, "use of a texture or surface object that does not exist");
  return object->view;
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *handle, const cudaResourceDesc *resource,
                                    const cudaTextureDesc *sampling,
                                    const cudaResourceViewDesc *reinterpreted) {
  return apiCall([&] {
    const std::shared_ptr<ImageObject> object = makeObject(resource);
    if (reinterpreted) {
      require(resource->resType <= cudaResourceTypeMipmappedArray);
      reinterpret(object->view, object->reinterpreted.emplace(*reinterpreted));
    }
    describeSampling(object->view, deref(sampling));
    context().handles.publish(handle, object);
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *handle, const cudaResourceDesc *resource) {
  return apiCall([&] {
    require(deref(resource).resType == cudaResourceTypeArray);
    context().handles.publish(handle, makeObject(resource));
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) { return destroy(texture); }
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) { return destroy(surface); }

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc *resource,
                                             cudaTextureObject_t texture) {
  return apiCall([&] { deref(resource) = objectFor(texture).resource; });
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc *resource,
                                             cudaSurfaceObject_t surface) {
  return cudaGetTextureObjectResourceDesc(resource, surface);
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc *sampling,
                                            cudaTextureObject_t texture) {
  return apiCall([&] { deref(sampling) = objectFor(texture).view.sampling; });
}

cudaError_t cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc *view,
                                                 cudaTextureObject_t texture) {
  return apiCall([&] {
    require(objectFor(texture).reinterpreted.has_value());
    deref(view) = *objectFor(texture).reinterpreted;
  });
}
