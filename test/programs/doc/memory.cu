// on purpose: failed-call bad-free out-of-bounds uninitialized:copies
#include "claims.h"

#include <string.h>

__constant__ int table[4];
__device__ int counter = 7;
__global__ void store(int *to, int value) { *to = value; }
__global__ void countTable() { counter = table[3]; }

constexpr size_t huge = size_t(1) << 50, bytes = 4 << 20;
constexpr auto toHost = cudaMemcpyDeviceToHost, toDevice = cudaMemcpyHostToDevice;
const auto noKind = cudaMemcpyKind(7);
alignas(4096) int host[2 * bytes / sizeof(int)];
void **const nowhere = nullptr;

int valueAt(const int *onDevice) {
  int value = 0;
  WORKS(cudaMemcpy(&value, onDevice, sizeof value, cudaMemcpyDefault));
  return value;
}

cudaMemoryType typeOf(const void *pointer) {
  cudaPointerAttributes attributes = {};
  PASSES(nullptr, cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type;
}

void deviceMemory() {
  int *x = host;
  WORKS(cudaMalloc(&x, 0));
  HOLDS(x == nullptr);
  WORKS(cudaFree(nullptr));
  FAILS(cudaErrorInvalidValue, cudaMalloc(nowhere, 4));
  FAILS(cudaErrorMemoryAllocation, cudaMalloc(&x, huge));
  WORKS(cudaMalloc(&x, 12));
  HOLDS(size_t(x) % 256 == 0 && typeOf(x + 1) == cudaMemoryTypeDevice);
  HOLDS(typeOf(host) == cudaMemoryTypeUnregistered);
  FAILS(cudaErrorInvalidValue, cudaPointerGetAttributes(nullptr, x));
  WORKS(cudaFree(x));
  FAILS(cudaErrorInvalidValue, cudaFree(x));
  FAILS(cudaErrorInvalidValue, cudaFree(host));

  size_t free = 0, total = 0;
  PASSES(nullptr, cudaMemGetInfo(&free, &total));
  HOLDS(free > 0 && free <= total);
}

void managedMemory() {
  int *x = nullptr;
  FAILS(cudaErrorInvalidValue, cudaMallocManaged(nowhere, 4));
  FAILS(cudaErrorInvalidValue, cudaMallocManaged(&x, 4, 64));
  WORKS(cudaMallocManaged(&x, 4));
  store<<<1, 1>>>(x, 5);
  WORKS(cudaMemPrefetchAsync(x, 4, {cudaMemLocationTypeDevice, 0}, 0, nullptr));
  WORKS(cudaDeviceSynchronize());
  HOLDS(*x == 5 && typeOf(x) == cudaMemoryTypeManaged);
  WORKS(cudaFree(x));
}

void pinnedMemory(int *onDevice) {
  int *pinned = nullptr, *mapped = nullptr;
  FAILS(cudaErrorInvalidValue, cudaMallocHost(nowhere, 4));
  FAILS(cudaErrorInvalidValue, cudaHostAlloc(nowhere, 4, 0));
  FAILS(cudaErrorInvalidValue, cudaHostAlloc(&pinned, 4, 0x100));
  WORKS(cudaHostAlloc(&pinned, 4, cudaHostAllocMapped));
  PASSES(nullptr, cudaHostGetDevicePointer(&mapped, pinned, 0));
  store<<<1, 1>>>(mapped, 6);
  WORKS(cudaDeviceSynchronize());
  HOLDS(mapped == pinned && *pinned == 6 && typeOf(pinned) == cudaMemoryTypeHost);
  WORKS(cudaFreeHost(pinned));
  WORKS(cudaFreeHost(nullptr));
  FAILS(cudaErrorInvalidValue, cudaFreeHost(pinned));
  FAILS(cudaErrorInvalidValue, cudaFreeHost(host));
  FAILS(cudaErrorInvalidValue, cudaFreeHost(onDevice));
  FAILS(cudaErrorInvalidValue, cudaHostGetDevicePointer(&mapped, host, 0));

  host[0] = 8;
  FAILS(cudaErrorInvalidValue, cudaHostRegister(nullptr, 4096, 0));
  FAILS(cudaErrorInvalidValue, cudaHostRegister(host, 0, 0));
  WORKS(cudaHostRegister(host, 8192, 0));
  FAILS(cudaErrorHostMemoryAlreadyRegistered, cudaHostRegister(host + 1024, 8192, 0));
  HOLDS(typeOf(host) == cudaMemoryTypeHost);
  WORKS(cudaHostUnregister(host));
  FAILS(cudaErrorHostMemoryNotRegistered, cudaHostUnregister(host));
  HOLDS(host[0] == 8);
}

void pools(cudaStream_t stream) {
  int *x = nullptr, *result = managed<int>(1);
  // The pool's first use sets it up.
  WORKS(cudaMallocAsync(&x, 4, stream));
  freeAtExit(x);
  PASSES(stream, cudaMallocAsync(&x, 4, stream));
  store<<<1, 1, 0, stream>>>(x, 9);
  WORKS(cudaMemcpyAsync(result, x, 4, cudaMemcpyDefault, stream));
  PASSES(stream, cudaFreeAsync(x, stream));
  HOLDS(*result == 9);
  FAILS(cudaErrorInvalidValue, cudaFreeAsync(host, stream));
  FAILS(cudaErrorMemoryAllocation, cudaMallocAsync(&x, huge, stream));
}

void copies(int *x, cudaStream_t stream) {
  WAITS(nullptr, cudaMemcpy(host, x, 4, toHost));
  WAITS(stream, cudaMemcpy(host, x, 4, toHost));
  host[0] = 3;
  WORKS(cudaMemcpy(x, host, 4, toDevice));
  host[0] = 4;
  HOLDS(valueAt(x) == 3);
  FAILS(cudaErrorInvalidValue, cudaMemcpy(nullptr, host, 4, toDevice));
  FAILS(cudaErrorInvalidValue, cudaMemcpy(x, host, 2 * bytes, toDevice));
  FAILS(cudaErrorInvalidMemcpyDirection, cudaMemcpy(x, host, 4, noKind));

  int *pinned = nullptr;
  WORKS(cudaMallocHost(&pinned, 4));
  PASSES(stream, cudaMemcpyAsync(pinned, x, 4, toHost, stream));
  WAITS(stream, cudaMemcpyAsync(host, x, 4, toHost, stream));
  {
    Gate gate(stream);
    WORKS(cudaMemcpyAsync(x, pinned, 4, toDevice, stream));
    *pinned = 11;
  }
  HOLDS(valueAt(x) == 11);
  FAILS(cudaErrorInvalidValue, cudaMemcpyAsync(x, host, 2 * bytes, toDevice, stream));
  FAILS(cudaErrorInvalidMemcpyDirection, cudaMemcpyAsync(x, host, 4, noKind, stream));
  WORKS(cudaFreeHost(pinned));
}

void fills(int *x, cudaStream_t stream) {
  WORKS(cudaMemset(x, -1, 4));
  HOLDS(valueAt(x) == -1);
  PASSES(nullptr, cudaMemset(x, 0x101, 4));
  HOLDS(valueAt(x) == 0x01010101);
  PASSES(stream, cudaMemsetAsync(x, 0, 4, stream));
  HOLDS(valueAt(x) == 0);
  FAILS(cudaErrorInvalidValue, cudaMemset(nullptr, 0, 4));
  FAILS(cudaErrorInvalidValue, cudaMemset(x, 0, 2 * bytes));
  FAILS(cudaErrorInvalidValue, cudaMemsetAsync(x, 0, 2 * bytes, stream));
}

void rectangles() {
  char *rows = nullptr, got[2][4];
  size_t pitch = 0;
  FAILS(cudaErrorInvalidValue, cudaMallocPitch(nowhere, &pitch, 4, 2));
  FAILS(cudaErrorMemoryAllocation, cudaMallocPitch(&rows, &pitch, 1 << 20, 1 << 24));
  WORKS(cudaMallocPitch(&rows, &pitch, 4, 2));
  HOLDS(pitch >= 4);
  WORKS(cudaMemset2D(rows, pitch, 'a', 4, 2));
  PASSES(nullptr, cudaMemset2D(rows, pitch, 'b', 2, 2));
  memset(got, '.', sizeof got);
  WAITS(nullptr, cudaMemcpy2D(got, 4, rows, pitch, 3, 2, toHost));
  HOLDS(memcmp(got, "bba.bba.", 8) == 0);
  FAILS(cudaErrorInvalidValue, cudaMemset2D(rows, 2, 0, 4, 2));
  FAILS(cudaErrorInvalidPitchValue, cudaMemcpy2D(got, 2, rows, pitch, 4, 2, toHost));
  FAILS(cudaErrorInvalidValue, cudaMemcpy2D(got, 4, nullptr, pitch, 4, 2, toHost));
  FAILS(cudaErrorInvalidMemcpyDirection, cudaMemcpy2D(got, 4, rows, pitch, 4, 2, noKind));
  WORKS(cudaFree(rows));
}

void symbols() {
  int values[8] = {1, 2, 3, 4}, value = 0, *address = nullptr;
  WORKS(cudaMemcpyToSymbol(table, values, 16));
  countTable<<<1, 1>>>();
  WAITS(nullptr, cudaMemcpyFromSymbol(&value, counter, 4));
  WORKS(cudaGetSymbolAddress((void **)&address, counter));
  HOLDS(value == 4 && valueAt(address) == 4);
  FAILS(cudaErrorInvalidSymbol, cudaMemcpyToSymbol(&counter, values, 4));
  FAILS(cudaErrorInvalidSymbol, cudaMemcpyToSymbol("table", values, 4));
  FAILS(cudaErrorInvalidValue, cudaMemcpyToSymbol(table, values, 32));
  FAILS(cudaErrorInvalidMemcpyDirection, cudaMemcpyToSymbol(table, values, 4, 0, toHost));
  FAILS(cudaErrorInvalidSymbol, cudaMemcpyFromSymbol(values, host, 4));
  FAILS(cudaErrorInvalidValue, cudaMemcpyFromSymbol(values, table, 16, 4));
  FAILS(cudaErrorInvalidMemcpyDirection, cudaMemcpyFromSymbol(values, table, 4, 0, toDevice));
  FAILS(cudaErrorInvalidSymbol, cudaGetSymbolAddress((void **)&address, host));
}

int main() {
  int *x = nullptr;
  cudaStream_t stream = nullptr;
  WORKS(cudaStreamCreate(&stream));
  deviceMemory();
  WORKS(cudaMalloc(&x, bytes));
  managedMemory();
  pinnedMemory(x);
  pools(stream);
  copies(x, stream);
  fills(x, stream);
  rectangles();
  symbols();
  WORKS(cudaFree(x));
  return failures;
}
