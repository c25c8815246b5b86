// Every kind of linear allocation, the copies and fills between them, and their errors.
// on purpose: failed-call bad-free bad-pointer out-of-bounds
#include "runtime.h"

#include <stdint.h>
#include <string.h>

__device__ int counter = 7;
__constant__ int table[4] = {1, 2, 3, 4};
__managed__ int everywhere = 40;

__global__ void addTable() {
  counter += table[3];
  everywhere += table[1];
}

static cudaPointerAttributes attributesOf(const void *pointer) {
  cudaPointerAttributes attributes{};
  CHECK_CUDA(cudaPointerGetAttributes(&attributes, pointer));
  return attributes;
}

static void allocations() {
  char *device = nullptr, *managed = nullptr, *host = pinned<char>(64), plain[64];
  CHECK_CUDA(cudaMalloc(&device, 0));
  CHECK_EQ(device, nullptr);
  CHECK_FAILS(cudaErrorMemoryAllocation, cudaMalloc(&device, size_t(1) << 50));
  CHECK_INVALID(cudaMalloc(static_cast<void **>(nullptr), 4));
  CHECK_CUDA(cudaMalloc(&device, 100));
  CHECK_EQ(uintptr_t(device) % 512, 0U);
  CHECK_INVALID(cudaMallocManaged(&managed, 64, 0));
  CHECK_CUDA(cudaMallocManaged(&managed, 64));

  CHECK_EQ(attributesOf(device + 99).type, cudaMemoryTypeDevice);
  CHECK_EQ(attributesOf(device).hostPointer, nullptr);
  CHECK_EQ(attributesOf(managed).type, cudaMemoryTypeManaged);
  CHECK_EQ(attributesOf(host).type, cudaMemoryTypeHost);
  CHECK_EQ(attributesOf(host + 1).devicePointer, host + 1);
  CHECK_EQ(attributesOf(plain).type, cudaMemoryTypeUnregistered);
  CHECK_EQ(attributesOf(plain).device, cudaInvalidDeviceId);
  unsigned flags = 0;
  CHECK_CUDA(cudaHostGetFlags(&flags, host));
  CHECK_EQ(flags, unsigned(cudaHostAllocMapped));

  CHECK_INVALID(cudaFree(device + 1));
  CHECK_INVALID(cudaFree(plain));
  CHECK_INVALID(cudaFree(host));
  CHECK_INVALID(cudaFreeHost(device));
  CHECK_CUDA(cudaFree(nullptr));
  CHECK_CUDA(cudaFree(device));
  CHECK_INVALID(cudaFree(device));
  CHECK_CUDA(cudaFree(managed));
  CHECK_CUDA(cudaFreeHost(host));
}

static void registeredMemory() {
  alignas(4096) static int page[1024];
  int *mapped = nullptr;
  CHECK_INVALID(cudaHostGetDevicePointer(&mapped, page, 0));
  CHECK_FAILS(cudaErrorHostMemoryNotRegistered, cudaHostUnregister(page));
  CHECK_CUDA(cudaHostRegister(page, sizeof page, cudaHostRegisterMapped));
  CHECK_FAILS(cudaErrorHostMemoryAlreadyRegistered, cudaHostRegister(page + 8, 16, 0));
  CHECK_CUDA(cudaHostGetDevicePointer(&mapped, page, 0));
  append<<<1, 1>>>(mapped, 5);
  CHECK_LAUNCH();
  CHECK_EQ(page[0], 5);
  CHECK_CUDA(cudaHostUnregister(page));
}

static void copies() {
  char *device = nullptr, text[16] = "0123456789abcde", back[16] = {};
  CHECK_CUDA(cudaMalloc(&device, 16));
  CHECK_CUDA(cudaMemcpy(device, text, 16, cudaMemcpyHostToDevice));
  CHECK_CUDA(cudaMemcpy(device, device + 10, 3, cudaMemcpyDeviceToDevice));
  CHECK_CUDA(cudaMemset(device + 4, 0x100 + '-', 2));
  CHECK_CUDA(cudaMemcpyPeer(device + 8, 0, device, 0, 1));
  CHECK_CUDA(cudaMemcpy(back, device, 16, cudaMemcpyDefault));
  CHECK_EQ(strcmp(back, "abc3--67a9abcde"), 0);

  CHECK_CUDA(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  CHECK_INVALID(cudaMemcpy(nullptr, text, 4, cudaMemcpyHostToDevice));
  CHECK_INVALID(cudaMemcpy(device + 1, text, 16, cudaMemcpyHostToDevice));
  CHECK_INVALID(cudaMemcpy(back, device + 1, 16, cudaMemcpyDeviceToHost));
  CHECK_INVALID(cudaMemcpy(back, device, 16, cudaMemcpyHostToDevice));
  CHECK_INVALID(cudaMemcpy(device, text, 16, cudaMemcpyDeviceToHost));
  CHECK_CUDA(cudaMemcpy(device, device + 8, 4, cudaMemcpyHostToDevice));
  CHECK_FAILS(cudaErrorInvalidMemcpyDirection, cudaMemcpy(device, text, 4, cudaMemcpyKind(7)));
  CHECK_INVALID(cudaMemset(device, 0, 17));
  CHECK_INVALID(cudaMemset(back, 0, 16));

  void *to[] = {device, device + 2};
  const void *from[] = {text + 5, text + 1};
  size_t sizes[] = {2, 2}, first = 0;
  cudaMemcpyAttributes order{cudaMemcpySrcAccessOrderStream};
  CHECK_CUDA(cudaMemcpyBatchAsync(to, from, sizes, 2, &order, &first, 1, newStream()));
  CHECK_CUDA(cudaMemcpy(back, device, 4, cudaMemcpyDeviceToHost));
  CHECK_EQ(strncmp(back, "5612", 4), 0);
}

static void pitchedCopies() {
  char *device = nullptr, back[9] = {};
  size_t pitch = 0;
  CHECK_CUDA(cudaMallocPitch(&device, &pitch, 513, 2));
  CHECK_EQ(pitch, 1024U);
  CHECK_CUDA(cudaMemset2D(device, pitch, '.', 4, 2));
  CHECK_CUDA(cudaMemcpy2D(device + 1, pitch, "abcdef", 3, 2, 2, cudaMemcpyHostToDevice));
  CHECK_CUDA(cudaMemcpy2D(back, 4, device, pitch, 4, 2, cudaMemcpyDeviceToHost));
  CHECK_EQ(strcmp(back, ".ab..de."), 0);
  CHECK_FAILS(cudaErrorInvalidPitchValue,
              cudaMemcpy2D(back, 3, device, pitch, 4, 2, cudaMemcpyDeviceToHost));
  CHECK_INVALID(cudaMemset2D(device, pitch, 0, 4, 3));

  cudaPitchedPtr volume;
  char cube[] = "abcdefgh";
  CHECK_CUDA(cudaMalloc3D(&volume, {3, 3, 3}));
  CHECK_CUDA(cudaMemset3D(volume, '.', {3, 3, 3}));
  cudaMemcpy3DParms in{}, out{};
  in.srcPtr = {cube, 2, 2, 2};
  in.dstPtr = out.srcPtr = volume;
  in.dstPos = {1, 1, 1};
  in.extent = out.extent = {2, 2, 2};
  in.kind = out.kind = cudaMemcpyDefault;
  out.srcPos = {0, 1, 1};
  out.dstPtr = {back, 2, 2, 2};
  CHECK_CUDA(cudaMemcpy3D(&in));
  CHECK_CUDA(cudaMemcpy3D(&out));
  CHECK_EQ(strcmp(back, ".a.c.e.g"), 0);
  in.dstPos.z = 2;
  CHECK_INVALID(cudaMemcpy3D(&in));
}

static void symbols() {
  int value = 10;
  size_t size = 0;
  void *address = nullptr;
  CHECK_CUDA(cudaMemcpyToSymbol(table, &value, 4, 12));
  everywhere += 100;
  addTable<<<1, 1>>>();
  CHECK_CUDA(cudaMemcpyFromSymbol(&value, counter, 4));
  CHECK_EQ(value, 17);
  CHECK_EQ(everywhere, 142);
  CHECK_CUDA(cudaGetSymbolSize(&size, table));
  CHECK_EQ(size, 16U);
  CHECK_CUDA(cudaGetSymbolAddress(&address, counter));
  CHECK_EQ(attributesOf(address).type, cudaMemoryTypeDevice);
  CHECK_EQ(attributesOf(&everywhere).type, cudaMemoryTypeManaged);
  CHECK_INVALID(cudaMemcpyToSymbol(table, &value, 4, 13));
  CHECK_FAILS(cudaErrorInvalidSymbol, cudaMemcpyToSymbol(value, &value, 4));
  CHECK_FAILS(cudaErrorInvalidMemcpyDirection,
              cudaMemcpyToSymbol(table, &value, 4, 0, cudaMemcpyDeviceToHost));
}

static void managedHints() {
  constexpr size_t half = 2 << 20;
  char *managed = nullptr;
  CHECK_CUDA(cudaMallocManaged(&managed, 2 * half));
  auto attribute = [&](cudaMemRangeAttribute which, size_t bytes) {
    int value = 99;
    CHECK_CUDA(cudaMemRangeGetAttribute(&value, sizeof value, which, managed, bytes));
    return value;
  };
  const cudaMemLocation device{cudaMemLocationTypeDevice, 0}, host{cudaMemLocationTypeHost, 0};
  CHECK_CUDA(cudaMemAdvise(managed, half, cudaMemAdviseSetReadMostly, device));
  CHECK_CUDA(cudaMemAdvise(managed, half, cudaMemAdviseSetPreferredLocation, host));
  CHECK_CUDA(cudaMemAdvise(managed, half, cudaMemAdviseSetAccessedBy, device));
  CHECK_CUDA(cudaMemPrefetchAsync(managed, half, device, 0));
  CHECK_EQ(attribute(cudaMemRangeAttributeReadMostly, half), 1);
  CHECK_EQ(attribute(cudaMemRangeAttributeReadMostly, half + 1), 0);
  CHECK_EQ(attribute(cudaMemRangeAttributePreferredLocation, half), cudaCpuDeviceId);
  CHECK_EQ(attribute(cudaMemRangeAttributePreferredLocation, 2 * half), cudaInvalidDeviceId);
  CHECK_EQ(attribute(cudaMemRangeAttributeAccessedBy, half), 0);
  CHECK_EQ(attribute(cudaMemRangeAttributeLastPrefetchLocation, half), 0);
  CHECK_INVALID(cudaMemPrefetchAsync(managed, 0, device, 0));
  CHECK_CUDA(cudaStreamAttachMemAsync(newStream(), managed));
}

static void streamOrderedMemory() {
  cudaStream_t stream = newStream();
  cudaMemPoolProps properties{cudaMemAllocationTypePinned};
  properties.location = {cudaMemLocationTypeDevice, 0};
  cudaMemPool_t pool = nullptr;
  CHECK_CUDA(cudaMemPoolCreate(&pool, &properties));
  auto usage = [&](cudaMemPoolAttr which) {
    uint64_t bytes = 1;
    CHECK_CUDA(cudaMemPoolGetAttribute(pool, which, &bytes));
    return bytes;
  };
  int *number = nullptr, *result = pinned<int>();
  CHECK_CUDA(cudaMallocFromPoolAsync(&number, 4096, pool, stream));
  CHECK_EQ(usage(cudaMemPoolAttrUsedMemCurrent), 4096U);
  CHECK_CUDA(cudaMemsetAsync(number, 0, 4, stream));
  append<<<1, 1, 0, stream>>>(number, 3);
  CHECK_CUDA(cudaMemcpyAsync(result, number, 4, cudaMemcpyDeviceToHost, stream));
  CHECK_CUDA(cudaFreeAsync(number, stream));
  CHECK_CUDA(cudaStreamSynchronize(stream));
  CHECK_EQ(*result, 3);
  CHECK_EQ(usage(cudaMemPoolAttrUsedMemCurrent), 0U);
  CHECK_EQ(usage(cudaMemPoolAttrUsedMemHigh), 4096U);
  CHECK_CUDA(cudaMemPoolDestroy(pool));
  CHECK_CUDA(cudaDeviceGetDefaultMemPool(&pool, 0));
  CHECK_INVALID(cudaMemPoolDestroy(pool));
  CHECK_CUDA(cudaMallocAsync(&number, 4, stream));
  CHECK_CUDA(cudaFree(number));
}

static void resetRestoresVariables() {
  int value = 0;
  CHECK_CUDA(cudaDeviceReset());
  CHECK_CUDA(cudaMemcpyFromSymbol(&value, counter, 4));
  CHECK_EQ(value, 7);
}

int main() {
  allocations();
  registeredMemory();
  copies();
  pitchedCopies();
  symbols();
  managedHints();
  streamOrderedMemory();
  resetRestoresVariables();
}
