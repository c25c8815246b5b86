// Plain gdb stops in a chosen thread, shows its variables, and steps over a barrier with it.
//
// RUN: %warpcc --cpu -g -G %s -o %t
// RUN: grep '^// GDB:' %s | cut -d: -f2- > %t.commands
// RUN: gdb -nx -batch -x %t.commands %t 2>&1 | FileCheck %s

__constant__ int weights[2] = {3, 5};
__device__ float bias = 0.5f;

struct Scale {
  int factor;
};

__device__ int weigh(int value) { return value * weights[1]; }

__global__ void reverse(int *data, Scale scale) {
  __shared__ int tile[8];
  extern __shared__ float extra[];
  int own = data[blockIdx.x * 8 + threadIdx.x];
  tile[threadIdx.x] = own;
  extra[threadIdx.x] = bias + float(threadIdx.x);
  __syncthreads();
  int other = weigh(tile[7 - threadIdx.x]);
  data[blockIdx.x * 8 + threadIdx.x] = other * scale.factor;
}

int main() {
  int *data = nullptr;
  cudaMallocManaged(&data, 32 * sizeof(int));
  for (int i = 0; i < 32; ++i)
    data[i] = i;
  reverse<<<4, 8, 32>>>(data, {2});
  cudaDeviceSynchronize();
  return data[0] != 70;
}

// GDB: break 22 if threadIdx.x == 5 && blockIdx.x == 2
// GDB: run
// CHECK: Breakpoint 1, reverse (data=0x{{[0-9a-f]+}}, scale=...) at {{.*}}gdb.cu:22
// GDB: print own
// CHECK: = 21
// GDB: print tile[5]
// CHECK-NEXT: = 21
// GDB: print data[16]@3
// CHECK-NEXT: = {16, 17, 18}
// GDB: print scale
// CHECK-NEXT: = {factor = 2}
// GDB: print gridDim.x * blockDim.x + warpSize
// CHECK-NEXT: = 64

// GDB: next
// CHECK: 23 int other
// GDB: print threadIdx
// CHECK-NEXT: = {x = 5, y = 0, z = 0}
// GDB: print tile
// CHECK-NEXT: = {16, 17, 18, 19, 20, 21, 22, 23}
// GDB: print *extra@8
// CHECK-NEXT: = {0.5, 1.5, {{.*}}, 7.5}
// GDB: print weights
// CHECK-NEXT: = {3, 5}
// GDB: print bias
// CHECK-NEXT: = 0.5

// GDB: step
// CHECK: weigh (value=18)
// GDB: finish
// CHECK: Value returned is ${{[0-9]+}} = 90
// GDB: break 34
// GDB: continue
// CHECK: Breakpoint 2, main
// GDB: print data[0]
// CHECK: = 70
