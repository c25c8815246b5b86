// The SIMD intrinsics, which treat a word as two 16-bit or four 8-bit lanes.

template <int Lanes> constexpr int laneBits = 32 / Lanes;
template <int Lanes> constexpr unsigned laneMask = (1U << laneBits<Lanes>)-1;
template <int Lanes> constexpr unsigned lowBits = ~0U / laneMask<Lanes>;
template <int Lanes> constexpr unsigned signBits = lowBits<Lanes> << (laneBits<Lanes> - 1);

template <int Lanes> static unsigned add(unsigned a, unsigned b) {
  constexpr unsigned sign = signBits<Lanes>;
  return ((a & ~sign) + (b & ~sign)) ^ ((a ^ b) & sign);
}

template <int Lanes> static unsigned subtract(unsigned a, unsigned b) {
  constexpr unsigned sign = signBits<Lanes>;
  return ((a | sign) - (b & ~sign)) ^ ((a ^ ~b) & sign);
}

/// Fills each lane with its sign bit.
template <int Lanes> static unsigned spreadSigns(unsigned a) {
  return __nvvm_prmt(a, 0, Lanes == 4 ? 0xba98 : 0xbb99);
}

template <int Lanes> static unsigned averageDown(unsigned a, unsigned b) {
  return (a & b) + (((a ^ b) & ~lowBits<Lanes>) >> 1);
}

template <int Lanes> static unsigned averageUp(unsigned a, unsigned b) {
  return (a | b) - (((a ^ b) & ~lowBits<Lanes>) >> 1);
}

// Comparisons give all ones in each lane where they hold.
template <int Lanes> static unsigned differs(unsigned a, unsigned b) {
  constexpr unsigned rest = ~signBits<Lanes>;
  return spreadSigns<Lanes>((((a ^ b) & rest) + rest) | (a ^ b));
}

template <int Lanes> static unsigned above(unsigned a, unsigned b) {
  return spreadSigns<Lanes>(averageDown<Lanes>(a, ~b));
}

template <int Lanes> static unsigned greater(unsigned a, unsigned b) {
  return above<Lanes>(a ^ signBits<Lanes>, b ^ signBits<Lanes>);
}

static unsigned choose(unsigned mask, unsigned a, unsigned b) { return (a & mask) | (b & ~mask); }

template <int Lanes> static unsigned distance(unsigned a, unsigned b) {
  if constexpr (Lanes == 4) {
    unsigned result;
    asm("vabsdiff4.u32.u32.u32 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(0));
    return result;
  }
  unsigned larger = above<Lanes>(a, b);
  return choose(larger, a, b) - choose(larger, b, a);
}

template <int Lanes> static unsigned sumOfDistances(unsigned a, unsigned b) {
  if constexpr (Lanes == 4) {
    unsigned result;
    asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(0));
    return result;
  }
  unsigned lanes = distance<Lanes>(a, b);
  return (lanes & 0xffff) + (lanes >> 16);
}

/// `result`, but the limit on `a`'s side in each lane where `overflow` has its sign bit set.
template <int Lanes> static unsigned saturate(unsigned result, unsigned a, unsigned overflow) {
  return choose(spreadSigns<Lanes>(overflow), ~signBits<Lanes> ^ spreadSigns<Lanes>(a), result);
}

template <int Lanes> static unsigned addSaturating(unsigned a, unsigned b) {
  unsigned sum = add<Lanes>(a, b);
  return saturate<Lanes>(sum, a, ~(a ^ b) & (a ^ sum));
}

template <int Lanes> static unsigned subtractSaturating(unsigned a, unsigned b) {
  unsigned difference = subtract<Lanes>(a, b);
  return saturate<Lanes>(difference, a, (a ^ b) & (a ^ difference));
}

/// Halves round away from zero.
template <int Lanes> static unsigned signedAverage(unsigned a, unsigned b) {
  constexpr unsigned sign = signBits<Lanes>;
  unsigned down = averageDown<Lanes>(a ^ sign, b ^ sign) ^ sign;
  return choose(spreadSigns<Lanes>(down), down, averageUp<Lanes>(a ^ sign, b ^ sign) ^ sign);
}

#define UNARY(name, N, result)                                                                     \
  unsigned __v##name##N(unsigned a) { return (result); }
#define BINARY(name, N, result)                                                                    \
  unsigned __v##name##N(unsigned a, unsigned b) { return (result); }
#define COMPARE(name, N, mask) BINARY(cmp##name, N, mask) BINARY(set##name, N, (mask) & lowBits<N>)

#define FAMILY(N)                                                                                  \
  UNARY(neg, N, subtract<N>(0, a))                                                                 \
  UNARY(negss, N, subtractSaturating<N>(0, a))                                                     \
  UNARY(abs, N, choose(spreadSigns<N>(a), subtract<N>(0, a), a))                                   \
  UNARY(absss, N, choose(spreadSigns<N>(a), subtractSaturating<N>(0, a), a))                       \
  BINARY(add, N, add<N>(a, b))                                                                     \
  BINARY(sub, N, subtract<N>(a, b))                                                                \
  BINARY(addss, N, addSaturating<N>(a, b))                                                         \
  BINARY(subss, N, subtractSaturating<N>(a, b))                                                    \
  BINARY(addus, N, add<N>(a, b) | above<N>(a, ~b))                                                 \
  BINARY(subus, N, subtract<N>(a, b) & above<N>(a, b))                                             \
  BINARY(avgs, N, signedAverage<N>(a, b))                                                          \
  BINARY(avgu, N, averageUp<N>(a, b))                                                              \
  BINARY(haddu, N, averageDown<N>(a, b))                                                           \
  BINARY(maxs, N, choose(greater<N>(a, b), a, b))                                                  \
  BINARY(mins, N, choose(greater<N>(a, b), b, a))                                                  \
  BINARY(maxu, N, choose(above<N>(a, b), a, b))                                                    \
  BINARY(minu, N, choose(above<N>(a, b), b, a))                                                    \
  BINARY(absdiffu, N, distance<N>(a, b))                                                           \
  BINARY(absdiffs, N, distance<N>(a ^ signBits<N>, b ^ signBits<N>))                               \
  BINARY(sadu, N, sumOfDistances<N>(a, b))                                                         \
  BINARY(sads, N, sumOfDistances<N>(a ^ signBits<N>, b ^ signBits<N>))                             \
  COMPARE(ne, N, differs<N>(a, b))                                                                 \
  COMPARE(eq, N, ~differs<N>(a, b))                                                                \
  COMPARE(gts, N, greater<N>(a, b))                                                                \
  COMPARE(lts, N, greater<N>(b, a))                                                                \
  COMPARE(les, N, ~greater<N>(a, b))                                                               \
  COMPARE(ges, N, ~greater<N>(b, a))                                                               \
  COMPARE(gtu, N, above<N>(a, b))                                                                  \
  COMPARE(ltu, N, above<N>(b, a))                                                                  \
  COMPARE(leu, N, ~above<N>(a, b))                                                                 \
  COMPARE(geu, N, ~above<N>(b, a))

extern "C" {
FAMILY(2)
FAMILY(4)
}
