// RUN: %warpcc report -arch=sm_90 %s | FileCheck %s
// RUN: %warpcc report -arch=sm_90 -rdc=true %s | grep 'the options rule them out'

// CHECK-LABEL: {{^}}rowSums(
// CHECK: variant `{{.*}}`: {{[1-9][0-9]*}} registers. It
// CHECK: overlap
__global__ void rowSums(float *sums, const float *matrix, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < n; ++k)
    sums[i] += matrix[k * n + i];
}

// CHECK-LABEL: {{^}}ticket(
__global__ void ticket(int *next, int *tickets) {
  // CHECK: variants.cu:[[#@LINE+2]]: No
  // CHECK: -> If no other thread waits
  tickets[blockIdx.x * blockDim.x + threadIdx.x] = atomicAdd(next, 1);
}

// CHECK-LABEL: {{^}}indirect(
__global__ void indirect(float **sums, const float *matrix, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // CHECK: -> Pass that pointer as an argument
  for (int k = 0; k < n; ++k)
    sums[0][i] += matrix[k * n + i];
}
