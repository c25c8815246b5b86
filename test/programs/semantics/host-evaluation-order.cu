// flags: -std=c++17
// targets: gpu cpu
// Host code evaluates operands in GCC's order, and device code from left to right.
#include "check.h"

struct Digits {
  int value;
  __host__ __device__ Digits(int digit) : value(digit) {}
  __host__ __device__ Digits(int tens, int units) : value(10 * tens + units) {}
  Digits operator-(const Digits &other) const { return {value, other.value}; }
  Digits operator<<(const Digits &other) const { return {value, other.value}; }
  Digits append(int digit) const { return {value, digit}; }
};
static Digits operator+(const Digits &left, const Digits &right) {
  return {left.value, right.value};
}

static int counter;
static int count() { return ++counter; }
static int combine(int tens, int units) { return 10 * tens + units; }

#define CHECK_ORDER(expected, ...) (counter = 0, CHECK_EQ(Digits(__VA_ARGS__).value, expected))

__global__ void countOnDevice(int *result) {
  int calls = 0;
  auto countCall = [&] { return ++calls; };
  *result = Digits(countCall(), countCall()).value;
}

int main() {
  int (*volatile pointer)(int, int) = combine;
  CHECK_ORDER(21, count(), count());
  CHECK_ORDER(21, pointer(count(), count()));
  CHECK_ORDER(21, Digits(count()) + Digits(count()));
  CHECK_ORDER(21, Digits(count()) - Digits(count()));
  CHECK_ORDER(12, Digits{count(), count()});
  CHECK_ORDER(12, Digits(count()) << Digits(count()));
  CHECK_ORDER(12, Digits(count()).append(count()));

  int *result;
  CHECK_CUDA(cudaMallocManaged(&result, sizeof(int)));
  countOnDevice<<<1, 1>>>(result);
  CHECK_LAUNCH();
  CHECK_EQ(*result, 12);
}
