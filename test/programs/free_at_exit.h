// For helpers that hand out memory which a test keeps to its end.
#pragma once

#include <cuda_runtime.h>

#include <stdlib.h>

/// Leaves alone what is gone by then, as after cudaDeviceReset.
template <class T> T *freeAtExit(T *memory) {
  on_exit(
      [](int, void *pointer) {
        cudaPointerAttributes found;
        if (cudaPointerGetAttributes(&found, pointer) != cudaSuccess)
          return;
        if (found.type == cudaMemoryTypeHost)
          cudaFreeHost(pointer);
        else if (found.type != cudaMemoryTypeUnregistered)
          cudaFree(pointer);
      },
      memory);
  return memory;
}
