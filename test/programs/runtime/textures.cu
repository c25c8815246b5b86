// Arrays, textures and surfaces: addressing, filtering and formats, exactly as a GPU has them.
// flags: --extended-lambda
// on purpose: failed-call fault:surfaces
#include "runtime.h"

#include <initializer_list>

template <class T, class Work> __global__ void evaluate(T *result, Work work) { *result = work(); }

template <class T, class Work> T onDevice(Work work) {
  static T *result = pinned<T>();
  evaluate<<<1, 1>>>(result, work);
  CHECK_LAUNCH();
  return *result;
}

using Texture = cudaTextureObject_t;

template <class T> static void upload(cudaArray_t array, const T *texels) {
  cudaMemcpy3DParms copy{};
  CHECK_CUDA(cudaArrayGetInfo(nullptr, &copy.extent, nullptr, array));
  copy.extent.height += copy.extent.height == 0;
  copy.extent.depth += copy.extent.depth == 0;
  const size_t width = copy.extent.width;
  copy.srcPtr = {const_cast<T *>(texels), width * sizeof(T), width, copy.extent.height};
  copy.dstArray = array;
  copy.kind = cudaMemcpyHostToDevice;
  CHECK_CUDA(cudaMemcpy3D(&copy));
}

template <class T>
static cudaResourceDesc arrayOf(cudaExtent extent, std::initializer_list<T> texels,
                                unsigned flags = 0,
                                cudaChannelFormatDesc channels = cudaCreateChannelDesc<T>()) {
  cudaResourceDesc resource{cudaResourceTypeArray};
  CHECK_CUDA(cudaMalloc3DArray(&resource.res.array.array, &channels, extent, flags));
  upload(resource.res.array.array, texels.begin());
  return resource;
}

static cudaTextureDesc sampling(cudaTextureFilterMode filter, bool normalized = false,
                                cudaTextureAddressMode mode = cudaAddressModeClamp) {
  cudaTextureDesc description{{mode, mode, mode}, filter};
  description.normalizedCoords = normalized;
  description.borderColor[0] = -8;
  return description;
}

constexpr auto point = cudaFilterModePoint, linear = cudaFilterModeLinear;

static Texture textureOf(const cudaResourceDesc &resource,
                         const cudaTextureDesc &description = sampling(point)) {
  Texture texture = 0;
  CHECK_CUDA(cudaCreateTextureObject(&texture, &resource, &description, nullptr));
  return texture;
}

template <class T = float> T at(Texture t, float x) {
  return onDevice<T>([=] __device__ { return tex1D<T>(t, x); });
}
float at(Texture t, float x, float y) {
  return onDevice<float>([=] __device__ { return tex2D<float>(t, x, y); });
}
float at(Texture t, float x, float y, float z) {
  return onDevice<float>([=] __device__ { return tex3D<float>(t, x, y, z); });
}

static void addressing() {
  const cudaResourceDesc line = arrayOf<float>({4}, {10, 20, 30, 40});
  CHECK_EQ(at(textureOf(line), 1.99F), 20);
  CHECK_EQ(at(textureOf(line), -3), 10);
  CHECK_EQ(at(textureOf(line), 1e30F), 40);
  CHECK_EQ(at(textureOf(line), NAN), 10);
  CHECK_EQ(at(textureOf(line, sampling(point, false, cudaAddressModeWrap)), 5), 40);
  CHECK_EQ(at(textureOf(line, sampling(point, true, cudaAddressModeWrap)), -0.3F), 30);
  CHECK_EQ(at(textureOf(line, sampling(point, true, cudaAddressModeMirror)), 1.3F), 30);
  CHECK_EQ(at(textureOf(line, sampling(point, false, cudaAddressModeBorder)), 4), -8);
  CHECK_EQ(at(textureOf(line, sampling(linear, true, cudaAddressModeWrap)), 0), 25);
  CHECK_EQ(at(textureOf(line, sampling(linear, false, cudaAddressModeBorder)), 0), -3.5F);
}

static void filtering() {
  const Texture ramp = textureOf(arrayOf<float>({2}, {0, 256}), sampling(linear));
  CHECK_EQ(at(ramp, 0.75F), 64);
  CHECK_EQ(at(ramp, 0.6F), 26);
  CHECK_EQ(at(ramp, 0.7F), 51);
  const Texture plane = textureOf(arrayOf<float>({2, 2}, {0, 8, 16, 64}), sampling(linear));
  CHECK_EQ(at(plane, 1, 0.75F), 13);
  const Texture volume =
      textureOf(arrayOf<float>({2, 2, 2}, {0, 8, 16, 64, 1, 2, 3, 4}), sampling(linear));
  CHECK_EQ(at(volume, 1, 0.75F, 1), 7.5F);

  // The weight of a corner is a whole number of 256ths, not the exact product of its axes' weights.
  const Texture corner =
      textureOf(arrayOf<float>({2, 2, 2}, {0, 0, 0, 0, 0, 0, 0, 256}), sampling(linear));
  CHECK_EQ(at(corner, 0.5F + (61 / 256.0F), 0.5F + (187 / 256.0F), 0.5F + (62 / 256.0F)), 11);
  cudaTextureDesc asFraction = sampling(linear);
  asFraction.readMode = cudaReadModeNormalizedFloat;
  const Texture bytes = textureOf(arrayOf<unsigned char>({2}, {248, 11}), asFraction);
  CHECK_EQ(at(bytes, 0.5F + (252 / 256.0F)), 3779 / 65535.0F);
}

static void formats() {
  cudaTextureDesc asFraction = sampling(point);
  asFraction.readMode = cudaReadModeNormalizedFloat;
  const cudaResourceDesc bytes = arrayOf<char2>({1}, {{-128, 100}});
  CHECK_EQ(at<char2>(textureOf(bytes), 0).x, -128);
  CHECK_EQ(at<float2>(textureOf(bytes, asFraction), 0).x, -1);
  CHECK_EQ(at(textureOf(arrayOf<unsigned char>({1}, {51}), asFraction), 0), 0.2F);
  CHECK_EQ(at<unsigned>(textureOf(arrayOf<unsigned>({1}, {0xfffffffe})), 0), 0xfffffffe);
  const Texture halves =
      textureOf(arrayOf<unsigned short>({2}, {0xc100, 1}, 0, cudaCreateChannelDescHalf()));
  CHECK_EQ(at(halves, 0), -2.5F);
  CHECK_EQ(at(halves, 1), 0x1p-24F);

  Texture texture = 0;
  cudaArray_t array = nullptr;
  const cudaTextureDesc filtered = sampling(linear);
  const cudaResourceDesc words = arrayOf<int>({1}, {1});
  const cudaChannelFormatDesc three =
                                  cudaCreateChannelDesc(8, 8, 8, 0, cudaChannelFormatKindSigned),
                              one = cudaCreateChannelDesc<float>();
  CHECK_FAILS(cudaErrorInvalidFilterSetting,
              cudaCreateTextureObject(&texture, &bytes, &filtered, nullptr));
  CHECK_FAILS(cudaErrorInvalidNormSetting,
              cudaCreateTextureObject(&texture, &words, &asFraction, nullptr));
  CHECK_FAILS(cudaErrorInvalidChannelDescriptor, cudaMallocArray(&array, &three, 4));
  CHECK_INVALID(cudaMallocArray(&array, &one, 4, 65537));
  CHECK_INVALID(cudaMalloc3DArray(&array, &one, {4, 4, 5}, cudaArrayCubemap));
}

void linearMemory() {
  float *device = nullptr;
  const float values[] = {1, 2, 3, 4};
  CHECK_CUDA(cudaMalloc(&device, 1024));
  CHECK_CUDA(cudaMemcpy2D(device, 32, values, 8, 8, 2, cudaMemcpyHostToDevice));
  cudaResourceDesc resource{cudaResourceTypeLinear};
  resource.res.linear = {device, cudaCreateChannelDesc<float>(), 8};
  const Texture t = textureOf(resource);
  auto fetch = [=](int x) {
    return onDevice<float>([=] __device__ { return tex1Dfetch<float>(t, x); });
  };
  CHECK(fetch(1) == 2 && fetch(2) == 0 && fetch(-1) == 0);
  CHECK_CUDA(cudaDestroyTextureObject(t));

  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {device, cudaCreateChannelDesc<float>(), 2, 2, 32};
  CHECK_EQ(at(textureOf(resource, sampling(linear)), 1, 1), 2.5F);
  Texture refused = 0;
  const cudaTextureDesc description = sampling(point);
  resource.res.pitch2D.pitchInBytes = 8;
  CHECK_INVALID(cudaCreateTextureObject(&refused, &resource, &description, nullptr));
}

void layersCubesAndGathers() {
  const Texture layers = textureOf(arrayOf<float>({2, 0, 2}, {1, 2, 3, 4}, cudaArrayLayered));
  CHECK_EQ(onDevice<float>([=] __device__ { return tex1DLayered<float>(layers, 0, 7); }), 3);

  const Texture cube =
      textureOf(arrayOf<float>({2, 2, 6}, {0,  1,  2,  3,  10, 11, 12, 13, 20, 21, 22, 23,
                                           30, 31, 32, 33, 40, 41, 42, 43, 50, 51, 52, 53},
                               cudaArrayCubemap),
                sampling(point, true));
  auto toward = [=](float x, float y, float z) {
    return onDevice<float>([=] __device__ { return texCubemap<float>(cube, x, y, z); });
  };
  CHECK(toward(2, 1, -1) == 1 && toward(-2, 1, -1) == 10 && toward(1, 2, -1) == 21);
  CHECK(toward(1, -2, -1) == 33 && toward(1, -1, 2) == 43 && toward(1, -1, -2) == 52);

  const Texture plane =
      textureOf(arrayOf<float2>({2, 2}, {{0, 1}, {0, 2}, {0, 3}, {0, 4}}, cudaArrayTextureGather));
  const auto four =
      onDevice<float4>([=] __device__ { return tex2Dgather<float4>(plane, 1, 1, 1); });
  CHECK(four.x == 3 && four.y == 4 && four.z == 2 && four.w == 1);
}

void mipmaps() {
  cudaResourceDesc resource{cudaResourceTypeMipmappedArray};
  const cudaChannelFormatDesc channels = cudaCreateChannelDesc<float>();
  CHECK_CUDA(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &channels, {4}, 9));
  cudaArray_t array = nullptr;
  for (unsigned level = 0; level < 3; ++level) {
    const float texels[4] = {level * 256.0F};
    CHECK_CUDA(cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level));
    upload(array, texels);
  }
  CHECK_INVALID(cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, 3));
  cudaTextureDesc description = sampling(point, true);
  description.maxMipmapLevelClamp = 1.75F;
  const Texture nearest = textureOf(resource, description);
  description.mipmapFilterMode = linear;
  const Texture blended = textureOf(resource, description);
  auto atLevel = [](Texture t, float level) {
    return onDevice<float>([=] __device__ { return tex1DLod<float>(t, 0.1F, level); });
  };
  CHECK_EQ(atLevel(nearest, 0.7F), 256);
  CHECK_EQ(atLevel(blended, 0.25F), 64);
  CHECK_EQ(atLevel(blended, 5), 448);
  CHECK_EQ(onDevice<float>([=] __device__ { return tex1DGrad<float>(blended, 0.1F, 0.5F, 0); }),
           256);
  CHECK_CUDA(cudaFreeMipmappedArray(resource.res.mipmap.mipmap));
}

void surfaces() {
  const cudaResourceDesc resource = arrayOf<int>({2, 2}, {1, 2, 3, 4}, cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t s = 0;
  CHECK_CUDA(cudaCreateSurfaceObject(&s, &resource));
  const int digits = onDevice<int>([=] __device__ {
    const int read = (surf2Dread<int>(s, 4, 0) * 100) +
                     (surf2Dread<int>(s, 8, 0, cudaBoundaryModeZero) * 10) +
                     surf2Dread<int>(s, -4, 9, cudaBoundaryModeClamp);
    surf2Dwrite(7, s, 4, 1);
    surf2Dwrite(8, s, 8, 0, cudaBoundaryModeZero);
    return read;
  });
  CHECK_EQ(digits, 203);
  int row[2] = {};
  cudaArray_t array = resource.res.array.array;
  CHECK_CUDA(cudaMemcpy2DFromArray(row, 8, array, 0, 1, 8, 1, cudaMemcpyDeviceToHost));
  CHECK(row[0] == 3 && row[1] == 7);
  CHECK_INVALID(cudaMemcpy2DFromArray(row, 8, array, 4, 1, 8, 1, cudaMemcpyDeviceToHost));

  evaluate<<<1, 1>>>(pinned<int>(), [=] __device__ { return surf2Dread<int>(s, 8, 0); });
  CHECK_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
}

int main() {
  addressing();
  filtering();
  formats();
  linearMemory();
  layersCubesAndGathers();
  mipmaps();
  surfaces();
}
