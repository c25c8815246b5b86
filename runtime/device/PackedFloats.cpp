// Arithmetic on two floats at once, which sm_100 and later have.

using Packed = unsigned long long;

struct alignas(8) float2 {
  float x, y;
};

static Packed pack(float2 pair) { return __builtin_bit_cast(Packed, pair); }

#define BINARY(operation, name, mode)                                                              \
  float2 __f##operation##2_##name##_impl(float2 a, float2 b) {                                     \
    Packed result;                                                                                 \
    asm(#operation mode ".f32x2 %0, %1, %2;" : "=l"(result) : "l"(pack(a)), "l"(pack(b)));         \
    return __builtin_bit_cast(float2, result);                                                     \
  }

#define ROUNDING(name, mode)                                                                       \
  BINARY(add, name, mode)                                                                          \
  BINARY(mul, name, mode)                                                                          \
  float2 __ffma2_##name##_impl(float2 a, float2 b, float2 c) {                                     \
    Packed result;                                                                                 \
    asm("fma" mode ".f32x2 %0, %1, %2, %3;"                                                        \
        : "=l"(result)                                                                             \
        : "l"(pack(a)), "l"(pack(b)), "l"(pack(c)));                                               \
    return __builtin_bit_cast(float2, result);                                                     \
  }

extern "C" {
ROUNDING(rn, ".rn")
ROUNDING(rz, ".rz")
ROUNDING(rd, ".rm")
ROUNDING(ru, ".rp")
}
