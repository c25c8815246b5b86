// Intrinsics that CUDA 13.0's headers write in PTX, and that 13.5's leave to the compiler.

template <class T, int Size> using Vector = T __attribute__((ext_vector_type(Size)));

#define LOAD(T, code)                                                                              \
  T __nv_ldg_##code##_impl(const T *address) { return __nvvm_ldg_##code(address); }

#define LOAD_VECTOR(T, code, size)                                                                 \
  void __nv_ldg_##code##size##_impl(const Vector<T, size> *address, Vector<T, size> *result) {     \
    *result = __nvvm_ldg_##code##size(address);                                                    \
  }

#define LOAD_UP_TO_2(T, code) LOAD(T, code) LOAD_VECTOR(T, code, 2)
#define LOAD_UP_TO_4(T, code) LOAD_UP_TO_2(T, code) LOAD_VECTOR(T, code, 4)

#define TERNARY(name, instruction)                                                                 \
  unsigned __nv_##name##_impl(unsigned a, unsigned b, unsigned c) {                                \
    unsigned result;                                                                               \
    asm(instruction ";" : "=r"(result) : "r"(a), "r"(b), "r"(c));                                  \
    return result;                                                                                 \
  }

// These take the high word first, and PTX the low one.
#define FUNNEL(side, mode) TERNARY(fsh##side##_##mode, "shf." #side "." #mode ".b32 %0, %2, %1, %3")

#define DOT(name, opcode)                                                                          \
  TERNARY(name##_s_s, opcode ".s32.s32 %0, %1, %2, %3")                                            \
  TERNARY(name##_u_u, opcode ".u32.u32 %0, %1, %2, %3")

extern "C" {
LOAD(signed char, sc)
LOAD(long, l)
LOAD(unsigned long, ul)
LOAD_UP_TO_2(long long, ll)
LOAD_UP_TO_2(unsigned long long, ull)
LOAD_UP_TO_2(double, d)
LOAD_UP_TO_4(char, c)
LOAD_UP_TO_4(unsigned char, uc)
LOAD_UP_TO_4(short, s)
LOAD_UP_TO_4(unsigned short, us)
LOAD_UP_TO_4(int, i)
LOAD_UP_TO_4(unsigned, ui)
LOAD_UP_TO_4(float, f)

FUNNEL(l, wrap)
FUNNEL(l, clamp)
FUNNEL(r, wrap)
FUNNEL(r, clamp)

DOT(idp4a, "dp4a")
DOT(idp2a_lo, "dp2a.lo")
DOT(idp2a_hi, "dp2a.hi")

unsigned __nv_activemask_impl() { return __nvvm_activemask(); }

__SIZE_TYPE__ __nv_cvta_generic_to_param_impl(const void *pointer) {
  __SIZE_TYPE__ address;
  asm("cvta.to.param.u64 %0, %1;" : "=l"(address) : "l"(pointer));
  return address;
}

void *__nv_cvta_param_to_generic_impl(__SIZE_TYPE__ address) {
  void *pointer;
  asm("cvta.param.u64 %0, %1;" : "=l"(pointer) : "l"(address));
  return pointer;
}
}
