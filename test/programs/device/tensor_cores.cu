// flags: -arch=sm_90
// Half and bfloat16, wmma, and the mma and ldmatrix instructions, whose layouts programs rely on.
#include "expect.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda::wmma;

__global__ void halves(float third, half *sum, __nv_bfloat162 *pair) {
  half x = third;
  __nv_bfloat16 y = third;
  EXPECT(__half_as_ushort(x) == 0x3555 && __bfloat16_as_ushort(y) == 0x3eab);
  EXPECT(float(x * x) == 0.111083984375f && float(y + y) == 0.66796875f && float(half(1) / x) == 3);
  EXPECT(float(hexp(x)) == 1.3955078125f && float(hsqrt(half(9))) == 3 &&
         __hisinf(half(third * 3e5f)));
  half2 both = __hfma2(__floats2half2_rn(1, 2), __half2half2(3), __half2half2(threadIdx.x));
  EXPECT(__high2float(__shfl_xor_sync(~0U, both, 1)) == 6 + (threadIdx.x ^ 1));
  atomicAdd(sum, half(0.5f));
  atomicAdd(pair, __floats2bfloat162_rn(1, -2));
}

/// Small whole numbers, so that every format holds them and every sum is exact.
__device__ int left(int row, int k) { return (row * 3 + k * 5) % 7 - 3; }
__device__ int right(int k, int column) { return (k * 2 + column * 7) % 5 - 2; }
__device__ int product(int row, int column, int depth) {
  int sum = 0;
  for (int k = 0; k < depth; ++k)
    sum += left(row, k) * right(k, column);
  return sum;
}

template <int M, int N, int K, class In, class Out, class Precision = In>
__global__ void wmmaProduct() {
  constexpr int stride = 48;
  __shared__ alignas(32) In a[M][stride], b[K][stride];
  __shared__ alignas(32) Out c[N][stride];
  for (int row = 0; row < M; ++row)
    a[row][threadIdx.x] = left(row, threadIdx.x);
  for (int k = 0; k < K; ++k)
    b[k][threadIdx.x] = right(k, threadIdx.x);
  for (int column = 0; column < N; ++column)
    c[column][threadIdx.x] = column;
  __syncwarp();
  fragment<matrix_a, M, N, K, Precision, row_major> aPart;
  fragment<matrix_b, M, N, K, Precision, row_major> bPart;
  fragment<accumulator, M, N, K, Out> cPart;
  load_matrix_sync(aPart, a[0], stride);
  load_matrix_sync(bPart, b[0], stride);
  load_matrix_sync(cPart, c[0], stride, mem_col_major);
  mma_sync(cPart, aPart, bPart, cPart);
  for (int i = 0; i < cPart.num_elements; ++i)
    cPart.x[i] *= Out(2);
  store_matrix_sync(c[0], cPart, stride, mem_col_major);
  __syncwarp();
  for (int column = 0; column < N && threadIdx.x < M; ++column)
    EXPECT(int(c[column][threadIdx.x]) == 2 * (product(threadIdx.x, column, K) + column));
}

__global__ void mmaProduct() {
  __shared__ alignas(16) half a[16][16], b[16][8];
  int lane = threadIdx.x;
  for (int i = 0; i < 16; ++i) {
    a[i][lane % 16] = left(i, lane % 16);
    b[i][lane % 8] = right(i, lane % 8);
  }
  __syncwarp();
  unsigned x[4], y[2];
  float d[4] = {};
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3])
               : "r"(unsigned(__cvta_generic_to_shared(&a[lane % 16][lane / 16 * 8])))
               : "memory");
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.b16 {%0, %1}, [%2];"
               : "=r"(y[0]), "=r"(y[1])
               : "l"(b[lane % 16])
               : "memory");
  asm volatile(
      "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7},"
      "{%8, %9}, {%0, %1, %2, %3};"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
      : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y[0]), "r"(y[1]));
  for (int i = 0; i < 4; ++i)
    EXPECT(d[i] == product(lane / 4 + i / 2 * 8, lane % 4 * 2 + i % 2, 16));

  asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;"
               "stmatrix.sync.aligned.m8n8.x1.b16 [%1], {%0};"
               : "+r"(x[0])
               : "l"(b[lane % 8])
               : "memory");
  __syncwarp();
  EXPECT(int(b[lane / 8][lane % 8]) == left(lane % 8, lane / 8));
}

int main() {
  half *sum = managed<half>(2);
  auto *pair = managed<__nv_bfloat162>();
  halves<<<2, 32>>>(1.0f / 3, sum, pair);
  wmmaProduct<16, 16, 16, half, float><<<1, 32>>>();
  wmmaProduct<32, 8, 16, half, half><<<1, 32>>>();
  wmmaProduct<8, 32, 16, __nv_bfloat16, float><<<1, 32>>>();
  wmmaProduct<16, 16, 16, signed char, int><<<1, 32>>>();
  wmmaProduct<16, 16, 8, float, float, precision::tf32><<<1, 32>>>();
  wmmaProduct<8, 8, 4, double, double><<<1, 32>>>();
  mmaProduct<<<1, 32>>>();
  checkExpectations();
  CHECK(float(*sum) == 32 && float(pair->x) == 64 && float(pair->y) == -128);
}
