// What the CPU target lacks is refused by name and line, all of it in one build.
// RUN: rm -f %t.o
// RUN: not %warpcc --cpu -arch=sm_90a -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: not %warpcc --cpu -G -arch=sm_90a -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: not ls %t.o

extern __device__ int elsewhere(int);

__global__ void unsupported(int *out) {
  // CHECK-DAG: error: {{.*}}refusals.cu:[[@LINE+1]]: the CPU target does not support the PTX instruction 'wgmma.fence.sync.aligned'
  asm volatile("wgmma.fence.sync.aligned;");
  // CHECK-DAG: error: {{.*}}refusals.cu:[[@LINE+1]]: {{.*}} 'mov.u32' with '%pm1'
  asm volatile("mov.u32 %0, %%pm1;" : "=r"(out[0]));
  // CHECK-DAG: error: {{.*}}refusals.cu:[[@LINE+1]]: 'elsewhere(int)' has no device definition
  out[1] = elsewhere(2);
  // The instruction is in one of the toolkit's headers.
  // CHECK-DAG: error: {{.*}}refusals.cu:[[@LINE+1]]: {{.*}} '%current_graph_exec'
  out[2] = cudaGetCurrentGraphExec() != nullptr;
  if (sizeof(int) == 2)
    asm volatile("wgmma.commit_group.sync.aligned;");
}
