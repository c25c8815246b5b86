// Instructions that are too rare, or too awkward, to be worth spelling out in IR.
#include "runtime/cpu/Primitives.h"

#include <cfenv>
#include <chrono>
#include <cmath>

using namespace warpcc::cpu;

static double evaluate(RoundedOp op, double a, double b, double c) {
  switch (op) {
  case RoundedOp::Add:
    return a + b;
  case RoundedOp::Multiply:
    return a * b;
  case RoundedOp::Fma:
    return std::fma(a, b, c);
  case RoundedOp::Divide:
    return a / b;
  case RoundedOp::Sqrt:
    return std::sqrt(a);
  }
  __builtin_unreachable();
}

double __warpcc_rounded(RoundedOp op, Rounding rounding, double a, double b, double c) {
  constexpr int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  // The volatile accesses keep the arithmetic between the two changes of mode.
  volatile double value = a;
  std::fesetround(modes[uint32_t(rounding)]);
  value = evaluate(op, value, b, c);
  std::fesetround(FE_TONEAREST);
  return value;
}

uint32_t __warpcc_find_nth_set(uint32_t mask, uint32_t base, int32_t offset) {
  if (offset == 0)
    return base < 32 && (mask >> base & 1) ? base : ~0U;
  int step = offset > 0 ? 1 : -1;
  for (uint32_t bit = base; bit < 32; bit += step)
    if ((mask >> bit & 1) && (offset -= step) == 0)
      return bit;
  return ~0U;
}

uint64_t __warpcc_nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}
