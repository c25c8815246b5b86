// flags: -O2 --extended-lambda -Xcompiler -fopenmp Inputs/gcc_team.cpp
// OpenMP in a CUDA source runs in parallel, in the same teams as the code that GCC compiled.
#include "check.h"

#include <omp.h>

int gccThreadNumber();
void gccAdd(volatile int &unnamed, volatile int &named);
void gccCount(int *visits, int size);

constexpr int threads = 4, size = 1003;

static void teams() {
  int arrived = 0, numbers = 0, masters = 0, visits[size] = {};
  volatile int unnamed = 0, named = 0;
#pragma omp parallel num_threads(threads) reduction(| : numbers)
  {
    // This ends only if all of the threads run at once.
    __atomic_add_fetch(&arrived, 1, __ATOMIC_SEQ_CST);
    while (__atomic_load_n(&arrived, __ATOMIC_SEQ_CST) < threads) {
    }
    numbers = 1 << gccThreadNumber();
    gccCount(visits, size);
    for (int i = 0; i < 2000; ++i) {
      gccAdd(unnamed, named);
#pragma omp critical
      unnamed = unnamed + 1;
#pragma omp critical(ledger)
      named = named + 1;
    }
#pragma omp master
    ++masters;
    int chosen = 0;
#pragma omp single copyprivate(chosen)
    chosen = 7;
    CHECK_EQ(chosen, 7);
#pragma omp parallel if (masters > 100)
    CHECK_EQ(omp_get_num_threads(), 1);
    CHECK_EQ(omp_get_num_threads(), threads);
  }
  CHECK_EQ(numbers, 0b1111);
  CHECK_EQ(masters, 1);
  CHECK_EQ(unnamed, 16000);
  CHECK_EQ(named, 16000);
  for (int count : visits)
    CHECK_EQ(count, 1);
}

constexpr int counts[] = {1, 3, 4, size};

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define CHECK_SCHEDULE(T, ...)                                                                     \
  for (T trips : counts) {                                                                         \
    long sum = 0, last = -1, next = 0;                                                             \
    PRAGMA(omp parallel for schedule(__VA_ARGS__) reduction(+ : sum) lastprivate(last))            \
    for (T i = 0; i < 3 * trips; i += 3)                                                           \
      sum += 1 + (last = long(i / 3));                                                             \
    CHECK_EQ(sum, long(trips * (trips + 1) / 2));                                                  \
    CHECK_EQ(last, long(trips - 1));                                                               \
    PRAGMA(omp parallel for schedule(__VA_ARGS__) ordered)                                         \
    for (T i = 0; i < trips; ++i) {                                                                \
      PRAGMA(omp ordered)                                                                          \
      CHECK_EQ(next++, long(i));                                                                   \
    }                                                                                              \
  }

static void loops() {
  CHECK_SCHEDULE(int, static)
  CHECK_SCHEDULE(unsigned, static, 7)
  CHECK_SCHEDULE(long, static, 5000)
  CHECK_SCHEDULE(unsigned long, dynamic, 5)
  CHECK_SCHEDULE(int, guided)
  CHECK_SCHEDULE(int, runtime)

  int cells = 0, first = 0, second = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : cells)
  for (int row = 0; row < 9; ++row)
#pragma omp parallel for schedule(guided) reduction(+ : cells)
    for (int column = 0; column < 11; ++column)
      ++cells;
  CHECK_EQ(cells, 99);
#pragma omp parallel sections
  {
#pragma omp section
    ++first;
#pragma omp section
    ++second;
  }
  CHECK(first == 1 && second == 1);
}

static int fibonacci(int n) {
  if (n < 2)
    return n;
  int a = 0, b = 0;
#pragma omp task shared(a) untied
  a = fibonacci(n - 1);
#pragma omp task shared(b) if (n > 4)
  b = fibonacci(n - 2);
#pragma omp taskwait
  return a + b;
}

static int liveTokens;
struct Token {
  Token() { __atomic_add_fetch(&liveTokens, 1, __ATOMIC_SEQ_CST); }
  Token(const Token &) : Token() {}
  ~Token() { __atomic_sub_fetch(&liveTokens, 1, __ATOMIC_SEQ_CST); }
};

static void tasks() {
  int result = 0, digits = 0;
#pragma omp parallel
#pragma omp single
  {
    result = fibonacci(12);
    Token token;
#pragma omp taskgroup
    for (int i = 1; i <= 6; ++i)
#pragma omp task depend(inout : digits) depend(in : result) firstprivate(token)
      digits = 10 * digits + i;
    CHECK_EQ(digits, 123456);
  }
  CHECK_EQ(result, 144);
  CHECK_EQ(liveTokens, 0);
}

template <class Body> __global__ void apply(Body body) { body(); }

static void launches() {
  int *values = nullptr;
  CHECK_CUDA(cudaMallocManaged(&values, (threads + 1) * sizeof(int)));
#pragma omp parallel for
  for (int i = 0; i < threads; ++i)
    apply<<<1, 1>>>([=] __device__ { values[i] = i; });
  apply<<<1, 1>>>([=] __device__ { values[threads] = _OPENMP; });
  CHECK_LAUNCH();
  CHECK_EQ(values[threads - 1], threads - 1);
  CHECK_EQ(values[threads], _OPENMP);
  CHECK_CUDA(cudaFree(values));
}

int main() {
  omp_set_num_threads(threads);
  teams();
  loops();
  tasks();
  launches();
}
