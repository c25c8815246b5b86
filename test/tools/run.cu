// The program gets its arguments and input, and its status is passed on. Nothing is left behind.
// RUN: rm -rf %t && mkdir %t
// RUN: echo typed | not env TMPDIR=%t %warpcc run %s -DSTATUS=3 -- "two words" -c 2>%t.err | FileCheck %s
// CHECK: run|two words|-c|typed 42
// RUN: ls %t | count 0
// RUN: %if no-gpu %{ FileCheck %s --check-prefix=FALLBACK < %t.err && count 1 < %t.err %} %else %{ count 0 < %t.err %}
// FALLBACK: warpcc: running on the CPU: NVIDIA's driver

// A choice of target is followed in silence, and -o keeps the program.
// RUN: echo | %warpcc run --cpu %s -DSTATUS=0 -o %t/kept 2>&1 >/dev/null | count 0
// RUN: echo | %t/kept

// RUN: not %warpcc run --cpu %s 2>&1 | FileCheck %s --check-prefix=BROKEN
// BROKEN: error: use of undeclared identifier 'STATUS'
// RUN: not %warpcc run -- %s 2>&1 | FileCheck %s --check-prefix=EMPTY
// EMPTY: error: 'warpcc run' needs a file
// RUN: not %warpcc run %s 1000 2>&1 | grep "no file '1000'; the program's own arguments go after"
// RUN: %warpcc run --help | grep 'Usage: warpcc run'
// RUN: not %warpcc run -c %s 2>&1 | FileCheck %s --check-prefix=OBJECT
// OBJECT: error: 'warpcc run' builds an executable
#include <stdio.h>

__global__ void answer() { printf(" %d\n", 42); }

int main(int argc, char **argv) {
  for (int index = 0; index < argc; ++index)
    printf("%s|", argv[index]);
  for (int next = getchar(); next != '\n'; next = getchar())
    putchar(next);
  answer<<<1, 1>>>();
  cudaDeviceSynchronize();
  return STATUS;
}
