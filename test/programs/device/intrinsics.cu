// flags: -arch=sm_90
// Operators, intrinsics and exact library functions give the results of the hardware.
#include "edges.h"

// clang-format off
EXPR2(0x6a7c7a5e, I32, I32, I32, a / b);
EXPR2(0xf2ebce83, I32, I32, I32, a % b);
EXPR2(0x8622f13d, I32, I32, I32, int(a) / int(b));
EXPR2(0x0d39afae, I32, I32, I32, int(a) % int(b));
EXPR2(0xcb96b3b8, I32, I32, I32, __umulhi(a, b));
EXPR2(0xcf91c037, I32, I32, I32, __mul24(a, b));
EXPR2(0x1e8b9487, I32, I32, I32, __hadd(int(a), int(b)));
EXPR2(0x879eb2c8, I32, I32, I32, __urhadd(a, b));
EXPR2(0xc1d43c60, I32, I32, I32, __vaddss4(a, b));
EXPR2(0xfe9d17d0, I32, I32, I32, __vabsdiffu4(a, b));
EXPR2(0xd5fa843d, I32, I32, I32, __vcmpgts2(a, b));
EXPR2(0xfbede7dd, I32, I32, I32, __vhaddu4(a, b));
EXPR2(0x518e2e5b, I32, I32, I32, __vsadu2(a, b));
EXPR2(0x0715f7e4, I32, I32, I32, __vmaxs2(a, b));
EXPR2(0xe82c3503, I32, I32, I32, __vimax_s32_relu(a, b));
EXPR2(0x80d88cbb, I64, I64, I64, b ? a / b : 0);
EXPR2(0xaf79c02f, I64, I64, I64, b ? a % b : 0);
EXPR2(0xe7b043e0, I64, I64, I64, b ? int64_t(a) / int64_t(b) : 0);
EXPR2(0xc894752e, I64, I64, I64, b ? int64_t(a) % int64_t(b) : 0);
EXPR2(0x63b3f378, I64, I64, I64, __mul64hi(a, b));
EXPR2(0x54023670, I32, I32, Count, a << b);
EXPR2(0x206b85cf, I32, I32, Count, a >> b);
EXPR2(0xe679886a, I32, I32, Count, int(a) >> b);
EXPR2(0x1004e2f6, I64, I64, Count, a << b);
EXPR3(0x3a19500f, I32, I32, I32, I32, __byte_perm(a, b, c));
EXPR3(0xbad1fefc, I32, I32, I32, I32, __sad(a, b, c));
EXPR3(0xbf9d45ab, I32, I32, I32, I32, __dp4a(int(a), int(b), int(c)));
EXPR3(0xa294f422, I32, I32, I32, I32, __funnelshift_lc(a, b, c));
EXPR3(0x2adb5f95, I32, I32, I32, I32, __viaddmax_s16x2(a, b, c));
EXPR1(0xaef5b5fc, I32, I32, __clz(a));
EXPR1(0x509b02b9, I32, I32, __ffs(a));
EXPR1(0x6ed86567, I32, I32, __brev(a));
EXPR1(0x8f5e8fc2, I32, I32, __popc(a));
EXPR1(0xdee76d83, I32, I32, __vnegss4(a));
EXPR1(0x3ad0dd2c, I32, F32, int(a));
EXPR1(0xe68a1bf5, I32, F32, unsigned(a));
EXPR1(0xc7f4a2bd, I32, F32, __float2int_ru(a));
EXPR1(0xe68a1bf5, I32, F32, __float2uint_rn(a));
EXPR1(0xc2906a26, I32, F32, ilogbf(a));
EXPR1(0x244c2303, I32, F64, __double2int_rn(a));
EXPR1(0xcee1990a, I32, F64, __double2hiint(a));
EXPR1(0xcabe3ebb, I64, F32, __float2ll_rd(a));
EXPR1(0xa38aec4c, F32, I64, __ull2float_rz(a));
EXPR1(0xba1a20d5, F32, F64, __double2float_ru(a));
EXPR1(0xe73789d3, F64, I64, __ll2double_ru(a));
EXPR2(0xc49cf91b, F32, F32, F32, a / b);
EXPR2(0x640f5441, F32, F32, F32, fminf(a, b));
EXPR2(0xc1229f6a, F32, F32, F32, fmaxf(a, b));
EXPR2(0x20d48b2a, F32, F32, F32, fmodf(a, b));
EXPR2(0x8e127016, F32, F32, F32, fdimf(a, b));
EXPR2(0xe69d4420, F32, F32, F32, nextafterf(a, b));
EXPR2(0xd49b0d4e, F32, F32, F32, __fadd_rd(a, b));
EXPR2(0x709f5afd, F32, F32, F32, __fsub_ru(a, b));
EXPR2(0xf5241ae5, F32, F32, F32, __fmul_rz(a, b));
EXPR2(0xf069baae, F32, F32, F32, __fdiv_ru(a, b));
EXPR1(0xc61010d5, F32, F32, sqrtf(a));
EXPR1(0x09331b50, F32, F32, roundf(a));
EXPR1(0xf81af078, F32, F32, rintf(a));
EXPR1(0x00648077, F32, F32, floorf(a));
EXPR1(0xe2d83d85, F32, F32, __saturatef(a));
EXPR1(0x8b7958fe, F32, F32, __frcp_rd(a));
EXPR1(0x79d4dec3, F32, F32, __fsqrt_ru(a));
EXPR1(0x1775a853, F32, F32, logf(a));
EXPR1(0x3b695dfb, F32, F32, sinf(a));
EXPR1(0x82615cf2, F32, F32, cosf(a));
EXPR2(0x90489a8d, F64, F64, F64, fmod(a, b));
EXPR2(0x5e37c9b6, F64, F64, F64, __dadd_ru(a, b));
EXPR2(0x4d44c743, F64, F64, F64, __ddiv_rz(a, b));
EXPR1(0x4a81bc2a, F64, F64, round(a));
EXPR1(0x5416425e, F64, F64, exp(a));
EXPR1(0x67e6d992, F64, F64, sin(a));
EXPR1(0x2e1a5d0d, F64, F64, __dsqrt_rd(a));
EXPR3(0x9bd57f78, F32, F32, F32, F32, a * b + c);
EXPR3(0x601c69aa, F64, F64, F64, F64, c - a * b);
EXPR3(0xc721b401, F32, F32, F32, F32, __fmaf_rd(a, b, c));
// clang-format on

int main(int argc, char **argv) { return checkEdgeCases(argc, argv); }
