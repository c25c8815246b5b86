// What the C and C++ libraries have and libdevice lacks, and control of the running thread.

using Size = __SIZE_TYPE__;

static int clampedToInt(long value) {
  return value > __INT_MAX__ ? __INT_MAX__ : value < -__INT_MAX__ ? -__INT_MAX__ : int(value);
}

extern "C" {
[[noreturn]] void __assertfail(const char *condition, const char *file, unsigned line,
                               const char *function, Size charSize);
double __nv_scalbn(double, int);
float __nv_scalbnf(float, int);

void __assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
  __assertfail(condition, file, line, function, sizeof(char));
}

void *memcpy(void *to, const void *from, Size bytes) { return __builtin_memcpy(to, from, bytes); }
void *memset(void *to, int byte, Size bytes) { return __builtin_memset(to, byte, bytes); }

// The C++ library's constexpr strings and algorithms call these three through builtins.
Size strlen(const char *text) {
  Size length = 0;
  while (text[length])
    ++length;
  return length;
}

int memcmp(const void *left, const void *right, Size bytes) {
  for (Size i = 0; i < bytes; ++i)
    if (int difference = ((const unsigned char *)left)[i] - ((const unsigned char *)right)[i])
      return difference;
  return 0;
}

const void *memchr(const void *start, int wanted, Size bytes) {
  for (const char *at = (const char *)start; bytes; ++at, --bytes)
    if (*at == char(wanted))
      return at;
  return nullptr;
}

double scalbln(double x, long exponent) { return __nv_scalbn(x, clampedToInt(exponent)); }
float scalblnf(float x, long exponent) { return __nv_scalbnf(x, clampedToInt(exponent)); }
float fdividef(float x, float y) { return x / y; }
double fdivide(double x, double y) { return x / y; }

unsigned short __nv_bswap16_impl(unsigned short x) { return __builtin_bswap16(x); }
unsigned __nv_bswap32_impl(unsigned x) { return __builtin_bswap32(x); }
unsigned long long __nv_bswap64_impl(unsigned long long x) { return __builtin_bswap64(x); }

long clock() { return __nvvm_read_ptx_sreg_clock64(); }
long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }
unsigned __pm0() { return __nvvm_read_ptx_sreg_pm0(); }
unsigned __pm1() { return __nvvm_read_ptx_sreg_pm1(); }
unsigned __pm2() { return __nvvm_read_ptx_sreg_pm2(); }
unsigned __pm3() { return __nvvm_read_ptx_sreg_pm3(); }

// The C++ library calls this through a builtin.
void abort() { __builtin_trap(); }
void __trap() { __builtin_trap(); }
void __brkpt() { __builtin_debugtrap(); }
void __cxa_pure_virtual() { __builtin_trap(); }
void __cxa_deleted_virtual() { __builtin_trap(); }
void *__cxa_allocate_exception(Size) { __builtin_trap(); }
void __cxa_throw(void *, void *, void *) { __builtin_trap(); }

// The instruction takes its event as a literal.
#define EVENT(number)                                                                              \
  if (event == (number))                                                                           \
  asm volatile("pmevent " #number ";")
void __prof_trigger(int event) {
  // clang-format off
  EVENT(0); EVENT(1); EVENT(2); EVENT(3); EVENT(4); EVENT(5); EVENT(6); EVENT(7);
  EVENT(8); EVENT(9); EVENT(10); EVENT(11); EVENT(12); EVENT(13); EVENT(14); EVENT(15);
  // clang-format on
}
}
