// By default, only a likely bug gets a warning. -Wall speaks of host code alone, as under nvcc.
//
// RUN: %warpcc -c %s -o %t.o 2> %t.log
// RUN: FileCheck %s < %t.log
// RUN: grep ': warning: ' %t.log | count 4
// RUN: not %warpcc -c %s -o %t.o -Xcompiler -Wall,-Wcast-align,-Wextra-semi,-Werror,-Wno-return-type,-Wno-nvcc-compat 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ALL --implicit-check-not=error:

// clang-format off
struct Base { virtual int get() = 0; };
class Derived : Base { int get() override { return 1; } int unusedField; };
struct Pair { int first, second; Pair(char *bytes) : second(1), first(*(int *)bytes) {} };

void harmless(Base *base, size_t size) {
  delete base;
  int narrowed[] = {size};
  printf("%d", narrowed[0]);
  char *text = "constant";
  printf("%s %lld", text, (long long)size);
  if (size > 1)
    size + 1; // ALL-DAG: warnings.cu:[[#@LINE]]:10: error: expression result unused
}

int idle(Base *base) {
  typedef int Unused;
  int result = base->get(), calls = 0;
  ++calls;
  return 0;
};

__device__ int onlyOnDevice() {
#ifdef __CUDA_ARCH__
  return 1;
#endif
}

static __device__ int neverCalled() { int unused; return 1; }
__global__ void kernel() { int unused; }

// CHECK-DAG: warnings.cu:[[#@LINE+1]]:45: warning: non-void function does not return a value in all control paths
int missingReturn(int n) { if (n) return 1; }

#pragma nv_diagnostic push
#pragma nv_diag_suppress 940, declared_but_not_referenced
int excused(int n) { int unused; if (n) return 1; }
#pragma nv_diagnostic pop

// ALL-DAG: warnings.cu:[[#@LINE+1]]:25: error: unused variable 'unused'
void notExcused() { int unused; }

int host();
#pragma nv_exec_check_disable
template <class T> __host__ __device__ T unchecked() { return host(); }
// CHECK-DAG: warnings.cu:[[#@LINE+1]]:61: warning: 'host' is a __host__ function, so a kernel that reaches this call will stop
template <class T> __host__ __device__ T checked() { return host(); }

struct Counter { int count = 0; };
// CHECK-DAG: warnings.cu:[[#@LINE+1]]:40: warning: the kernel will misread this 'long double'
__global__ void use(int *p, long double) {
  // CHECK-DAG: warnings.cu:[[#@LINE+1]]:22: warning: the constructor of __shared__ variable 'counter' does not run
  __shared__ Counter counter;
  *p = unchecked<int>() + checked<int>();
}
void launch() { use<<<1, 1>>>(nullptr, 1); }
