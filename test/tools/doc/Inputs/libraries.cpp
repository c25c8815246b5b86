#include "doc/claims.h"

#include <cublas_v2.h>
#include <cufft.h>

#include <math.h>

#include <initializer_list>

template <class T> T *array(std::initializer_list<T> values) {
  T *memory = nullptr;
  WORKS(cudaMallocHost(&memory, 64 * sizeof(T)));
  for (size_t i = 0; i < 64; ++i)
    memory[i] = i < values.size() ? values.begin()[i] : T();
  return memory;
}

template <class T> bool holds(const T *values, std::initializer_list<double> expected) {
  WORKS(cudaDeviceSynchronize());
  for (double value : expected)
    if (!(fabs(*values++ - value) < 1e-4))
      return false;
  return true;
}

// A library loads each kernel at its first use, which may wait, so that use is not the one tested.
#define AGAIN(claim, ...)                                                                          \
  WORKS(__VA_ARGS__);                                                                              \
  claim(stream, __VA_ARGS__)

constexpr auto N = CUBLAS_OP_N, T = CUBLAS_OP_T;

static void matrices(cublasHandle_t blas, cudaStream_t stream) {
  const float one = 1, zero = 0;
  const double oneD = 1, zeroD = 0;
  float *a = array<float>({1, 2, 3, 4, 5, 6}), *b = array<float>({1, 0, 0, 1, 1, 1});
  float *c = array<float>({NAN, NAN});
  double *d = array<double>({1, 2, 3, 4}), *e = array<double>({});

  // Row-major, 2 x 3 times 3 x 2.
  AGAIN(PASSES, cublasSgemm(blas, N, N, 2, 2, 3, &one, b, 2, a, 3, &zero, c, 2));
  HOLDS(holds(c, {4, 5, 10, 11}));
  AGAIN(PASSES, cublasDgemm(blas, T, N, 2, 2, 2, &oneD, d, 2, d, 2, &zeroD, e, 2));
  HOLDS(holds(e, {5, 11, 11, 25}));
  FAILS(CUBLAS_STATUS_INVALID_VALUE,
        cublasSgemm(blas, T, N, 2, 2, 3, &one, a, 2, b, 3, &zero, c, 2));
  FAILS(CUBLAS_STATUS_INVALID_VALUE,
        cublasDgemm(blas, N, N, -1, 2, 2, &oneD, d, 2, d, 2, &zeroD, e, 2));
  AGAIN(PASSES,
        cublasSgemmStridedBatched(blas, N, N, 1, 1, 2, &one, a, 1, 2, a, 2, 0, &zero, c, 1, 1, 3));
  HOLDS(holds(c, {5, 11, 17}));
  FAILS(CUBLAS_STATUS_INVALID_VALUE,
        cublasSgemmStridedBatched(blas, N, N, 2, 1, 2, &one, a, 1, 2, a, 2, 0, &zero, c, 2, 2, 1));

  __half *h = array<__half>({2.0F, 3.0F});
  AGAIN(PASSES, cublasGemmEx(blas, N, N, 1, 1, 2, &one, h, CUDA_R_16F, 1, h, CUDA_R_16F, 2, &zero,
                             c, CUDA_R_32F, 1, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  HOLDS(holds(c, {13}));
  FAILS(CUBLAS_STATUS_NOT_SUPPORTED,
        cublasGemmEx(blas, N, N, 1, 1, 2, &one, h, CUDA_R_16F, 1, d, CUDA_R_64F, 2, &zero, c,
                     CUDA_R_32F, 1, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));

  AGAIN(PASSES, cublasSgemv(blas, T, 3, 2, &one, a, 3, b, 1, &zero, c, 1));
  HOLDS(holds(c, {1, 4}));
  AGAIN(PASSES, cublasDgemv(blas, N, 2, 2, &oneD, d, 2, d, 1, &zeroD, e, 1));
  HOLDS(holds(e, {7, 10}));
  FAILS(CUBLAS_STATUS_INVALID_VALUE, cublasSgemv(blas, T, 3, 2, &one, a, 2, b, 1, &zero, c, 1));
  FAILS(CUBLAS_STATUS_INVALID_VALUE, cublasDgemv(blas, N, 2, 2, &oneD, d, 1, d, 1, &zeroD, e, 1));
}

static void vectors(cublasHandle_t blas, cudaStream_t stream) {
  const float two = 2;
  const double twoD = 2;
  float *x = array<float>({3, -4}), *y = array<float>({}), result = 0;
  double *d = array<double>({1, 0});
  int index = 0;
  AGAIN(PASSES, cublasSaxpy(blas, 2, &two, x, 1, y, 1));
  AGAIN(PASSES, cublasSscal(blas, 1, &two, y, 1));
  WORKS(cublasSaxpy(blas, -1, &two, x, 1, y, 1));
  HOLDS(holds(y, {48, -16}));
  AGAIN(PASSES, cublasDaxpy(blas, 1, &twoD, d, 1, d + 1, 1));
  HOLDS(holds(d, {1, 4}));
  AGAIN(WAITS, cublasSdot(blas, 2, x, 1, x, 1, &result));
  HOLDS(result == 25);
  AGAIN(WAITS, cublasSnrm2(blas, 2, x, 1, &result));
  HOLDS(holds(&result, {5}));
  AGAIN(WAITS, cublasSasum(blas, 2, x, 1, &result));
  AGAIN(WAITS, cublasIsamax(blas, 2, x, 1, &index));
  HOLDS(result == 7 && index == 2);
  WORKS(cublasIsamax(blas, 0, x, 1, &index));
  HOLDS(index == 0);
  PASSES(stream, cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
  AGAIN(PASSES, cublasSdot(blas, 2, x, 1, x, 1, y));
  HOLDS(holds(y, {25}));

  FAILS(CUBLAS_STATUS_NOT_INITIALIZED, cublasSaxpy(nullptr, 2, &two, x, 1, y, 1));
  FAILS(CUBLAS_STATUS_NOT_INITIALIZED, cublasDaxpy(nullptr, 1, &twoD, d, 1, d, 1));
  FAILS(CUBLAS_STATUS_NOT_INITIALIZED, cublasSscal(nullptr, 1, &two, y, 1));
  FAILS(CUBLAS_STATUS_NOT_INITIALIZED, cublasSdot(nullptr, 2, x, 1, x, 1, y));
  FAILS(CUBLAS_STATUS_NOT_INITIALIZED, cublasSnrm2(nullptr, 2, x, 1, y));
  FAILS(CUBLAS_STATUS_NOT_INITIALIZED, cublasSasum(nullptr, 2, x, 1, y));
  FAILS(CUBLAS_STATUS_NOT_INITIALIZED, cublasIsamax(nullptr, 2, x, 1, &index));
  FAILS(CUBLAS_STATUS_NOT_INITIALIZED, cublasSetPointerMode(nullptr, CUBLAS_POINTER_MODE_HOST));
  FAILS(CUBLAS_STATUS_NOT_INITIALIZED, cublasSetStream(nullptr, stream));
  FAILS(CUBLAS_STATUS_NOT_INITIALIZED, cublasDestroy(nullptr));
}

static void transforms(cudaStream_t stream) {
  float *in = array<float>({0, 0, 1, 0}), *out = array<float>({});
  auto *z = reinterpret_cast<cufftComplex *>(in), *w = reinterpret_cast<cufftComplex *>(out);
  double *wide = array<double>({1, 0, 1, 0});
  auto *zz = reinterpret_cast<cufftDoubleComplex *>(wide);
  cufftHandle plan = 0, back = 0;

  WORKS(cufftPlan1d(&plan, 4, CUFFT_C2C, 1));
  PASSES(stream, cufftSetStream(plan, stream));
  AGAIN(PASSES, cufftExecC2C(plan, z, w, CUFFT_FORWARD));
  HOLDS(holds(out, {1, 0, 0, -1, -1, 0, 0, 1}));
  WORKS(cufftExecC2C(plan, w, w, CUFFT_INVERSE));
  HOLDS(holds(out, {0, 0, 4, 0}));
  WORKS(cufftPlan1d(&plan, 2, CUFFT_Z2Z, 1));
  AGAIN(PASSES, cufftExecZ2Z(plan, zz, zz, CUFFT_FORWARD));
  HOLDS(holds(wide, {2, 0, 2, 0}));

  // Two rows of four reals give two rows of three.
  in = array<float>({1, 1, 1, 1, 0, 0, 0, 0});
  WORKS(cufftPlan2d(&plan, 2, 4, CUFFT_R2C));
  WORKS(cufftPlan2d(&back, 2, 4, CUFFT_C2R));
  AGAIN(PASSES, cufftExecR2C(plan, in, w));
  HOLDS(holds(out, {4, 0, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0}));
  WORKS(cufftExecC2R(back, w, in));
  HOLDS(holds(in, {8, 8, 8, 8, 0, 0, 0, 0}));
  PASSES(stream, cufftExecC2R(back, w, in));

  int size = 2, none = 0;
  z = reinterpret_cast<cufftComplex *>(array<float>({1, 0, 2, 0, 4, 0}));
  WORKS(cufftPlanMany(&plan, 1, &size, &size, 2, 1, &size, 1, 2, CUFFT_C2C, 1));
  WORKS(cufftExecC2C(plan, z, w, CUFFT_FORWARD));
  HOLDS(holds(out, {5, 0, -3, 0}));
  WORKS(cufftPlanMany(&plan, 1, &size, nullptr, 2, 1, nullptr, 1, 2, CUFFT_C2C, 1));
  WORKS(cufftExecC2C(plan, z, w, CUFFT_FORWARD));
  HOLDS(holds(out, {3, 0, -1, 0}));

  WORKS(cufftDestroy(plan));
  FAILS(CUFFT_INVALID_PLAN, cufftExecC2C(plan, z, w, CUFFT_FORWARD));
  FAILS(CUFFT_INVALID_PLAN, cufftExecZ2Z(plan, zz, zz, CUFFT_FORWARD));
  FAILS(CUFFT_INVALID_PLAN, cufftExecR2C(plan, in, w));
  FAILS(CUFFT_INVALID_PLAN, cufftExecC2R(plan, w, in));
  FAILS(CUFFT_INVALID_PLAN, cufftSetStream(plan, stream));
  FAILS(CUFFT_INVALID_PLAN, cufftDestroy(plan));
  FAILS(CUFFT_INVALID_SIZE, cufftPlan1d(&plan, 0, CUFFT_C2C, 1));
  FAILS(CUFFT_INVALID_SIZE, cufftPlan2d(&plan, 0, 4, CUFFT_C2C));
  FAILS(CUFFT_INVALID_SIZE,
        cufftPlanMany(&plan, 1, &none, nullptr, 1, 1, nullptr, 1, 1, CUFFT_C2C, 1));
}

int main() {
  cudaStream_t stream = nullptr;
  cublasHandle_t blas = nullptr;
  WORKS(cudaStreamCreate(&stream));
  WORKS(cublasCreate(&blas));
  PASSES(stream, cublasSetStream(blas, stream));
  matrices(blas, stream);
  vectors(blas, stream);
  WORKS(cublasDestroy(blas));
  transforms(stream);
  return failures;
}
