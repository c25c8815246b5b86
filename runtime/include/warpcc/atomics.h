// nvcc's `__nv_atomic_...` builtins. Their order and scope are constants, which become part of an
// instruction's name.
#pragma once

/// The instructions, for one size of operand.
template <int Bytes> struct __warpcc_word;

// clang-format off
#define __WARPCC_WORD(bits, Bits, holder)                                                          \
  template <> struct __warpcc_word<(bits) / 8> {                                                   \
    using type = Bits;                                                                             \
    template <class Mode> static __device__ type load(const volatile void *address) {              \
      type value;                                                                                  \
      asm volatile("ld%2%3.b" #bits " %0, [%1];" : "=" holder(value)                               \
                   : "l"(address), "C"(Mode::reading()), "C"(Mode::scope()) : "memory");           \
      return value;                                                                                \
    }                                                                                              \
    template <class Mode> static __device__ void store(volatile void *address, type value) {       \
      asm volatile("st%2%3.b" #bits " [%0], %1;" :                                                 \
                   : "l"(address), holder(value), "C"(Mode::writing()), "C"(Mode::scope())         \
                   : "memory");                                                                    \
    }                                                                                              \
    template <class Mode, class Operation>                                                         \
    static __device__ type update(volatile void *address, type value) {                            \
      asm volatile("atom%3%4%5%6 %0, [%1], %2;" : "=" holder(value)                                \
                   : "l"(address), holder(value), "C"(Mode::updating()), "C"(Mode::scope()),       \
                     "C"(Operation::name()), "C"(#bits) : "memory");                               \
      return value;                                                                                \
    }                                                                                              \
    template <class Mode>                                                                          \
    static __device__ type swapIfEqual(volatile void *address, type expected, type value) {        \
      asm volatile("atom%4%5.cas.b" #bits " %0, [%1], %2, %3;" : "=" holder(value)                 \
                   : "l"(address), holder(expected), holder(value), "C"(Mode::updating()),         \
                     "C"(Mode::scope()) : "memory");                                               \
      return value;                                                                                \
    }                                                                                              \
  };
__WARPCC_WORD(8, unsigned char, "h")
__WARPCC_WORD(16, unsigned short, "h")
__WARPCC_WORD(32, unsigned, "r")
__WARPCC_WORD(64, unsigned long long, "l")
__WARPCC_WORD(128, unsigned __int128, "q")
#undef __WARPCC_WORD
// clang-format on

template <int Order, int Scope = __NV_THREAD_SCOPE_SYSTEM> struct __warpcc_atomic {
  static constexpr bool acquires = Order != __NV_ATOMIC_RELAXED && Order != __NV_ATOMIC_RELEASE;
  static constexpr bool releases = Order >= __NV_ATOMIC_RELEASE;

  static constexpr const char *reading() { return acquires ? ".acquire" : ".relaxed"; }
  static constexpr const char *writing() { return releases ? ".release" : ".relaxed"; }
  static constexpr const char *updating() {
    return !acquires ? writing() : releases ? ".acq_rel" : ".acquire";
  }
  static constexpr const char *scope() {
    return Scope <= __NV_THREAD_SCOPE_BLOCK ? ".cta"
#if __CUDA_ARCH__ >= 900
           : Scope == __NV_THREAD_SCOPE_CLUSTER ? ".cluster"
#endif
           : Scope <= __NV_THREAD_SCOPE_DEVICE ? ".gpu"
                                               : ".sys";
  }

  static __device__ void fence() {
    if (Order != __NV_ATOMIC_RELAXED)
      asm volatile("fence%0%1;" ::"C"(Order == __NV_ATOMIC_SEQ_CST ? ".sc" : ".acq_rel"),
                   "C"(scope())
                   : "memory");
  }

  /// Sequential consistency is a fence ahead of the access.
  static __device__ void prepare() {
    if (Order == __NV_ATOMIC_SEQ_CST)
      fence();
  }

  template <class T> using Word = __warpcc_word<sizeof(T)>;
  template <class T> using Value = __remove_cv(T);
  template <class T> static __device__ typename Word<T>::type bits(const T &value) {
    return __builtin_bit_cast(typename Word<T>::type, value);
  }

  template <class T> static __device__ Value<T> load(T *address) {
    prepare();
    return __builtin_bit_cast(Value<T>, Word<T>::template load<__warpcc_atomic>(address));
  }

  template <class T> static __device__ void store(T *address, Value<T> value) {
    prepare();
    Word<T>::template store<__warpcc_atomic>(address, bits(value));
  }

  template <class T>
  static __device__ bool compareExchange(T *address, Value<T> *expected, Value<T> value) {
    prepare();
    auto wanted = bits(*expected);
    auto found = Word<T>::template swapIfEqual<__warpcc_atomic>(address, wanted, bits(value));
    if (found != wanted)
      *expected = __builtin_bit_cast(Value<T>, found);
    return found == wanted;
  }

#define __WARPCC_UPDATE(function, operand, instruction)                                            \
  template <class T> struct function##Operation {                                                  \
    static constexpr const char *name() { return instruction; }                                    \
  };                                                                                               \
  template <class T> static __device__ Value<T> function(T *address, Value<T> value) {             \
    prepare();                                                                                     \
    return __builtin_bit_cast(Value<T>,                                                            \
                              (Word<T>::template update<__warpcc_atomic, function##Operation<T>>(  \
                                  address, bits<Value<T>>(operand))));                             \
  }
  __WARPCC_UPDATE(exchange, value, ".exch.b")
  __WARPCC_UPDATE(add, value, __is_floating_point(T) ? ".add.f" : ".add.u")
  __WARPCC_UPDATE(subtract, -value, __is_floating_point(T) ? ".add.f" : ".add.u")
  __WARPCC_UPDATE(bitAnd, value, ".and.b")
  __WARPCC_UPDATE(bitOr, value, ".or.b")
  __WARPCC_UPDATE(bitXor, value, ".xor.b")
  __WARPCC_UPDATE(minimum, value, __is_floating_point(T) ? 0 : __is_signed(T) ? ".min.s" : ".min.u")
  __WARPCC_UPDATE(maximum, value, __is_floating_point(T) ? 0 : __is_signed(T) ? ".max.s" : ".max.u")
#undef __WARPCC_UPDATE
};

/// One instruction serves both outcomes of a comparison, so it takes both orders.
template <int Success, int Failure, int Scope = __NV_THREAD_SCOPE_SYSTEM>
using __warpcc_atomic_either =
    __warpcc_atomic<(Failure > Success ? Failure
                     : Success == __NV_ATOMIC_RELEASE && Failure != __NV_ATOMIC_RELAXED
                         ? int(__NV_ATOMIC_ACQ_REL)
                         : Success),
                    Scope>;

// clang-format off
#define __nv_atomic_thread_fence(...) __warpcc_atomic<__VA_ARGS__>::fence()
#define __nv_atomic_load_n(at, ...) __warpcc_atomic<__VA_ARGS__>::load(at)
#define __nv_atomic_store_n(at, value, ...) __warpcc_atomic<__VA_ARGS__>::store(at, value)
#define __nv_atomic_exchange_n(at, value, ...) __warpcc_atomic<__VA_ARGS__>::exchange(at, value)
#define __nv_atomic_compare_exchange_n(at, expected, value, weak, ...)                             \
  __warpcc_atomic_either<__VA_ARGS__>::compareExchange(at, expected, value)

#define __nv_atomic_load(at, old, ...) \
  ((void)(*(old) = __nv_atomic_load_n(at, __VA_ARGS__)))
#define __nv_atomic_store(at, value, ...) __nv_atomic_store_n(at, *(value), __VA_ARGS__)
#define __nv_atomic_exchange(at, value, old, ...)                                                  \
  ((void)(*(old) = __nv_atomic_exchange_n(at, *(value), __VA_ARGS__)))
#define __nv_atomic_compare_exchange(at, expected, value, ...)                                     \
  __nv_atomic_compare_exchange_n(at, expected, *(value), __VA_ARGS__)

#define __nv_atomic_fetch_add(at, value, ...) __warpcc_atomic<__VA_ARGS__>::add(at, value)
#define __nv_atomic_fetch_sub(at, value, ...) __warpcc_atomic<__VA_ARGS__>::subtract(at, value)
#define __nv_atomic_fetch_and(at, value, ...) __warpcc_atomic<__VA_ARGS__>::bitAnd(at, value)
#define __nv_atomic_fetch_or(at, value, ...) __warpcc_atomic<__VA_ARGS__>::bitOr(at, value)
#define __nv_atomic_fetch_xor(at, value, ...) __warpcc_atomic<__VA_ARGS__>::bitXor(at, value)
#define __nv_atomic_fetch_min(at, value, ...) __warpcc_atomic<__VA_ARGS__>::minimum(at, value)
#define __nv_atomic_fetch_max(at, value, ...) __warpcc_atomic<__VA_ARGS__>::maximum(at, value)

#define __nv_atomic_add(...) ((void)__nv_atomic_fetch_add(__VA_ARGS__))
#define __nv_atomic_sub(...) ((void)__nv_atomic_fetch_sub(__VA_ARGS__))
#define __nv_atomic_and(...) ((void)__nv_atomic_fetch_and(__VA_ARGS__))
#define __nv_atomic_or(...) ((void)__nv_atomic_fetch_or(__VA_ARGS__))
#define __nv_atomic_xor(...) ((void)__nv_atomic_fetch_xor(__VA_ARGS__))
#define __nv_atomic_min(...) ((void)__nv_atomic_fetch_min(__VA_ARGS__))
#define __nv_atomic_max(...) ((void)__nv_atomic_fetch_max(__VA_ARGS__))
// clang-format on
