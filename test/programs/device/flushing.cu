// flags: -arch=sm_90 -ftz=true
// -ftz=true flushes the floats that the hardware does, and no doubles.
#include "edges.h"

// clang-format off
EXPR2(0x6edf673f, F32, F32, F32, a + b);
EXPR2(0x503f5222, F32, F32, F32, a * b);
EXPR2(0x0a91a6b0, F32, F32, F32, a / b);
EXPR2(0x8b5c770d, F32, F32, F32, fminf(a, b));
EXPR2(0x3dd50f29, I32, F32, F32, a < b);
EXPR2(0x74e52533, I32, F32, F32, a == b);
EXPR3(0x01e3f534, F32, F32, F32, F32, a * b + c);
EXPR1(0x487f0248, F32, F32, sqrtf(a));
EXPR1(0xf25714f8, F32, F32, ceilf(a));
EXPR1(0x5576502e, F32, F32, logf(a));
EXPR1(0xe96b92b0, F64, F32, double(a));
EXPR1(0xc0a83773, F32, F64, float(a));
EXPR2(0x46491f59, F64, F64, F64, a + b);
// clang-format on

int main(int argc, char **argv) { return checkEdgeCases(argc, argv); }
