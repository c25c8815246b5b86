// A kernel parameter whose size differs between the sides gets a warning.
//
// RUN: %warpcc -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=warning
struct Settings {
#ifndef __CUDA_ARCH__
  long hostHandle;
#endif
  int scale;
};

// CHECK: warning: {{.*}}parameter-layout.cu:[[#@LINE+1]]:17: parameter 2 of 'read(int*, Settings)' has 16 bytes on the host and 4 on the device
__global__ void read(int *result, Settings settings) { *result = settings.scale; }

__global__ void readThroughPointer(int *result, Settings *settings) { *result = settings->scale; }
