// What a report says, and how it is suppressed and saved.
// RUN: %warpcc --check %s -o %t
// RUN: %t clean 2>&1 | count 0
// RUN: not %t overrun 2>&1 | FileCheck %s --check-prefix=BOUNDS
// RUN: not %t race 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: not %t unawaited 2>&1 | FileCheck %s --check-prefix=LAST
// RUN: not env WARPCC_CPU_MEMORY=265945088 %t four 2>&1 | FileCheck %s --check-prefix=FOUR

// RUN: env WARPCC_CHECK_IGNORE=leak,race %t race 2>&1 | count 0
// RUN: %python -c "open(r'%t.ok', 'wb').write(b'\xef\xbb\xbfversion 1\r\n\r\nrace publish # why\r\n')"
// RUN: env WARPCC_CHECK_SUPPRESSIONS=%t.ok %t race 2>&1 | count 0
// RUN: %python -c "print('version 1\nrace reports.cu:1\nleak publish')" > %t.other
// RUN: not env WARPCC_CHECK_SUPPRESSIONS=%t.other %t race 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: echo "race *" > %t.bare
// RUN: not env WARPCC_CHECK_SUPPRESSIONS=%t.bare %t clean 2>&1 | FileCheck %s --check-prefix=BARE
// BARE: error: {{.*}}.bare:1: suppressions must start with 'version 1'
// RUN: not env WARPCC_CHECK_IGNORE=races %t clean 2>&1 | FileCheck %s --check-prefix=KIND
// KIND: error: WARPCC_CHECK_IGNORE: 'races' is none of the kinds: out-of-bounds

// RUN: cd %S && not env WARPCC_CHECK_SARIF=%t.sarif %t overrun 2>/dev/null
// RUN: %python -m json.tool %t.sarif | FileCheck %s --check-prefix=SARIF
// RUN: not env WARPCC_CHECK_SARIF=%t.missing/x %t clean 2>&1 | FileCheck %s --check-prefix=PATH
// PATH: error: cannot write WARPCC_CHECK_SARIF's file

#include <string.h>

// BOUNDS: warpcc: out-of-bounds: a write of 4 bytes starts just past the end of the device allocation of 400 bytes
// BOUNDS-NEXT: In kernel fill(int*), block (1,0,0), thread (36,0,0):
// BOUNDS-NEXT: reports.cu:[[@LINE+9]] in store
// BOUNDS-NEXT: | data[i] = i;
// BOUNDS-NEXT: reports.cu:[[@LINE+9]] in fill
// SARIF: "version": "2.1.0"
// SARIF: "ruleId": "out-of-bounds"
// SARIF: "occurrenceCount": 28
// SARIF: "uri": "reports.cu"
// SARIF: "startLine": [[@LINE+2]]
__device__ void store(int *data, int i) {
  data[i] = i; // The report quotes this line.
}
__global__ void fill(int *data) { store(data, blockIdx.x * blockDim.x + threadIdx.x); }

// RACE: warpcc: race: two blocks use byte 0 of the device allocation of 400 bytes, and nothing orders them
// RACE-NEXT: The write is in kernel publish(int*), block (1,0,0), thread (0,0,0):
// RACE: The other write is in kernel publish(int*), block (0,0,0), thread (0,0,0):
// RACE: Remedy: __syncthreads() does not order blocks.
__global__ void publish(int *data) { *data = 1; }

// FOUR: warpcc: failed-call: cudaMalloc failed with cudaErrorMemoryAllocation: asked for 64 MiB, 61 MiB free of 253 MiB
// FOUR-NEXT: reports.cu:[[@LINE+4]] in allocateFour
void allocateFour() {
  float *arrays[4];
  for (float *&array : arrays)
    cudaMalloc(&array, 4096 * 4096 * sizeof(float));
  for (float *array : arrays)
    cudaFree(array);
}

// LAST: warpcc: --check found 1 problem:
// LAST-NEXT: bad-pointer at {{.*}}reports.cu:[[@LINE+1]], 1 time
__global__ void last(int *data) { *data = 1; }

int main(int, char **argv) {
  if (strcmp(argv[1], "four") == 0)
    allocateFour();
  int *data;
  cudaMalloc(&data, 100 * sizeof(int));
  if (strcmp(argv[1], "race") == 0)
    publish<<<2, 1>>>(data);
  fill<<<2, strcmp(argv[1], "overrun") == 0 ? 64 : 50>>>(data);
  // BOUNDS-NEXT: reports.cu:[[@LINE-1]] in main
  // BOUNDS-NEXT: It was allocated by cudaMalloc:
  // BOUNDS-NEXT: reports.cu:[[@LINE-6]] in main
  // BOUNDS: Remedy: test the index against the length
  // BOUNDS: warpcc: --check found 1 problem:
  // BOUNDS-NEXT: out-of-bounds at {{.*}}reports.cu:{{[0-9]+}}, 28 times
  cudaFree(data);
  if (strcmp(argv[1], "unawaited") == 0)
    last<<<1, 1>>>(nullptr);
}
