// Functions that rest on approximate instructions are close to the true result on every target.
// Given a file as its argument, the program writes all results there, for comparing two targets.
#include "expect.h"

#include <vector>

constexpr int count = 4096;

static FILE *results;
static std::vector<void (*)()> comparisons;

template <class T, class Function> __global__ void tabulate(T *values) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] = Function::of(values[i]);
}

/// `bound` is relative, or absolute for results below one.
template <class T, class Function>
void compare(double (*reference)(double), double low, double high, double bound) {
  auto input = [&](int i) { return T(low + (high - low) * (i + 0.5) / count); };
  T *values = managed<T>(count);
  for (int i = 0; i < count; ++i)
    values[i] = input(i);
  tabulate<T, Function><<<count / 128, 128>>>(values);
  CHECK_LAUNCH();
  for (int i = 0; i < count; ++i) {
    double expected = reference(input(i));
    CHECK_NEAR(values[i], expected, bound * fmax(1, fabs(expected)));
  }
  if (results)
    fwrite(values, sizeof(T), count, results);
}

#define JOIN(a, b) a##b
#define COMPARE_AT(line, T, expression, reference, low, high, bound)                               \
  struct JOIN(Function, line) {                                                                    \
    static __device__ T of(T x) { return expression; }                                             \
  };                                                                                               \
  static auto &JOIN(comparison, line) = comparisons.emplace_back([] {                              \
    compare<T, JOIN(Function, line)>([](double x) { return reference; }, low, high, bound);        \
  })
#define COMPARE(...) COMPARE_AT(__LINE__, __VA_ARGS__)

COMPARE(float, __expf(x), exp(x), -10, 10, 2e-6);
COMPARE(float, __logf(x), log(x), 2, 100, 1e-6);
COMPARE(float, __sinf(x), sin(x), 0.1, 3, 1e-6);
#if CUDART_VERSION >= 13050 || defined(__WARPCC__)
#if CUDART_VERSION < 13050
extern "C" __device__ float __sin2pif(float), __cos2pif(float);
#endif
COMPARE(float, __sin2pif(x), sin(2 * M_PI * x), -1000, 1001, 1e-6);
COMPARE(float, __cos2pif(x), cos(2 * M_PI * x), -1000, 1001, 1e-6);
#endif
COMPARE(float, __fdividef(3, x), 3 / x, 0.1, 100, 1e-6);
COMPARE(float, rsqrtf(x), 1 / sqrt(x), 0.1, 100, 1e-6);
COMPARE(float, expf(x), exp(x), -10, 10, 1e-6);
COMPARE(float, logf(x), log(x), 0.1, 100, 1e-6);
COMPARE(float, sinf(x), sin(x), -100, 100, 1e-6);
COMPARE(float, tanhf(x), tanh(x), -5, 5, 1e-6);
COMPARE(float, erff(x), erf(x), -3, 3, 1e-6);
COMPARE(float, powf(x, x), pow(x, x), 0.1, 10, 1e-6);
COMPARE(double, exp(x), exp(x), -10, 10, 1e-15);
COMPARE(double, log(x), log(x), 0.1, 100, 1e-15);
COMPARE(double, rsqrt(x), 1 / sqrt(x), 0.1, 100, 1e-15);
COMPARE(double, pow(x, x), pow(x, x), 0.1, 10, 1e-15);

int main(int argc, char **argv) {
  results = argc > 1 ? fopen(argv[1], "wb") : nullptr;
  for (auto comparison : comparisons)
    comparison();
  return results && fclose(results) != 0;
}
