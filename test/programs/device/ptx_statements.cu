// flags: -arch=sm_90
// Inline PTX is a language: registers, scopes, guards, labels, literals and addresses.
#include "expect.h"

__forceinline__ __device__ int triangle(int n) {
  int sum = 0;
  asm("{\n"
      ".reg .pred done; // A comment; with a semicolon.\n"
      "again: setp.eq.s32 done, %1, 0;\n"
      "@done bra.uni out;\n"
      "add.s32 %0, %0, %1; /* Another. */ sub.s32 %1, %1, 1;\n"
      "bra again;\n"
      "out:\n"
      "}"
      : "+r"(sum), "+r"(n));
  return sum;
}

__global__ void syntax(int three) {
  EXPECT(triangle(three) == 6 && triangle(three + 1) == 10);

  int result = 0;
  asm("{ .reg .s32 r<2>; mov.s32 r0, %1; { .reg .s32 r0; mov.s32 r0, 0x10; mov.s32 r1, r0; }"
      "  mad.lo.s32 %0, r0, -(2 + %2 * 2), r1; }"
      : "=r"(result)
      : "r"(three), "n"(4));
  EXPECT(result == -14);

  // A register and the carry flag last from one statement to the next.
  asm volatile("{ .reg .pred small;");
  asm volatile("setp.lt.s32 small, %0, 2;" ::"r"(three));
  asm volatile("@!small mov.s32 %0, 077; }" : "+r"(result));
  EXPECT(result == 63);
  asm volatile("add.cc.u32 %0, %1, 0xfffffffe;" : "=r"(result) : "r"(three));
  asm volatile("addc.u32 %0, %0, 10;" : "+r"(result));
  EXPECT(result == 12);

  float single = three;
  double precise = three;
  asm("fma.rn.f32 %0, %0, 0f40000000, -1.5;" : "+f"(single));
  asm("fma.rn.f64 %0, %0, 0d4000000000000000, 2.5e1;" : "+d"(precise));
  EXPECT(single == 4.5f && precise == 31);

  unsigned lane = 0, before = 0, y = 0;
  asm("mov.u32 %0, %%laneid; mov.u32 %1, %%lanemask_lt; mov.u32 %2, %%tid.y;"
      : "=r"(lane), "=r"(before), "=r"(y));
  EXPECT(lane == threadIdx.y % 2 * 16 + threadIdx.x && before == (1U << lane) - 1 &&
         y == threadIdx.y);
}

__global__ void memory(int4 *global) {
  __shared__ int4 shared[2];
  auto address = unsigned(__cvta_generic_to_shared(shared));
  int a = 0, b = 0;
  asm volatile("st.shared.v4.b32 [%0+16], {1, 2, -3, 4};" ::"r"(address) : "memory");
  asm volatile("ld.volatile.shared.v2.b32 {%0, %1}, [%2+-8];"
               : "=r"(a), "=r"(b)
               : "r"(address + 32)
               : "memory");
  EXPECT(a == -3 && b == 4 && shared[1].y == 2);
  asm volatile("ld.s8 %0, [%2+24]; ld.u8 %1, [%2+24];" : "=r"(a), "=r"(b) : "l"(shared) : "memory");
  EXPECT(a == -3 && b == 253);

  asm volatile("st.release.gpu.global.b64 [%0], 5;"
               "red.global.max.s32 [%0+4], 9;" ::"l"(global)
               : "memory");
  asm volatile(
      "atom.acq_rel.gpu.cas.b32 %0, [%2], 5, 6; fence.sc.gpu; ld.acquire.gpu.b32 %1, [%2+4];"
      : "=r"(a), "=r"(b)
      : "l"(global)
      : "memory");
  EXPECT(a == 5 && b == 9 && global->x == 6);

  // Of 16 bytes, 4 are copied and the rest are zeroed.
  asm volatile("cp.async.cg.shared.global [%0+16], [%1], 16, 4; cp.async.wait_all;" ::"r"(address),
               "l"(global)
               : "memory");
  EXPECT(shared[1].x == 6 && shared[1].y == 0 && shared[1].w == 0);
}

__global__ void bulkCopies(int *global) {
  __shared__ alignas(16) int tile[64];
  __shared__ unsigned long long barrier;
  auto to = unsigned(__cvta_generic_to_shared(tile)),
       flag = unsigned(__cvta_generic_to_shared(&barrier));
  if (threadIdx.x == 0)
    asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;" ::"r"(flag) : "memory");
  __syncthreads();
  if (threadIdx.x == 63)
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%2], 256;"
                 "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], "
                 "256, [%2];" ::"r"(to),
                 "l"(global), "r"(flag)
                 : "memory");
  asm volatile("{ .reg .pred ready; wait: mbarrier.try_wait.parity.shared.b64 ready, [%0], 0; "
               "@!ready bra wait; }" ::"r"(flag)
               : "memory");
  EXPECT(tile[threadIdx.x] == threadIdx.x);
  if (threadIdx.x == 0)
    asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.s32 [%0], [%1], 256;"
                 "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::"l"(global),
                 "r"(to)
                 : "memory");
}

int main() {
  syntax<<<1, dim3(16, 4)>>>(3);
  memory<<<1, 1>>>(managed<int4>());
  int *values = managed<int>(64);
  for (int i = 0; i < 64; ++i)
    values[i] = i;
  bulkCopies<<<1, 64>>>(values);
  checkExpectations();
  for (int i = 0; i < 64; ++i)
    CHECK_EQ(values[i], 2 * i);
}
