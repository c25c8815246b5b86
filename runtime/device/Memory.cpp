// Memory spaces, fences, asynchronous copies, and the atomics that are too wide for LLVM IR.

using Address = __SIZE_TYPE__;
using Global = __attribute__((address_space(1))) void;
using Shared = __attribute__((address_space(3))) void;
using Constant = __attribute__((address_space(4))) void;
using Local = __attribute__((address_space(5))) void;

struct alignas(8) float2 {
  float x, y;
};
struct alignas(16) float4 {
  float x, y, z, w;
};
struct alignas(16) Wide {
  unsigned long long low, high;
};

#define SPACE(Space, space, test)                                                                  \
  unsigned __nv_is##Space##_impl(const void *pointer) { return __nvvm_isspacep_##test(pointer); }  \
  Address __nv_cvta_generic_to_##space##_impl(void *pointer) { return (Address)(Space *)pointer; } \
  void *__nv_cvta_##space##_to_generic_impl(Address address) { return (void *)(Space *)address; }

#define COPY(bytes, caching)                                                                       \
  void __nv_memcpy_async_shared_global_##bytes##_impl(void *to, void *from, unsigned readable) {   \
    __nvvm_cp_async_##caching##_shared_global_##bytes((Shared *)to, (Global *)from, readable);     \
  }

#define ATOMICS(suffix, scope)                                                                     \
  float2 __f2AtomicAdd##suffix(float2 *address, float2 add) {                                      \
    float2 old;                                                                                    \
    asm volatile("atom.global" scope ".add.v2.f32 {%0, %1}, [%2], {%3, %4};"                       \
                 : "=f"(old.x), "=f"(old.y)                                                        \
                 : "l"((Global *)address), "f"(add.x), "f"(add.y)                                  \
                 : "memory");                                                                      \
    return old;                                                                                    \
  }                                                                                                \
  float4 __f4AtomicAdd##suffix(float4 *address, float4 add) {                                      \
    float4 old;                                                                                    \
    asm volatile("atom.global" scope ".add.v4.f32 {%0, %1, %2, %3}, [%4], {%5, %6, %7, %8};"       \
                 : "=f"(old.x), "=f"(old.y), "=f"(old.z), "=f"(old.w)                              \
                 : "l"((Global *)address), "f"(add.x), "f"(add.y), "f"(add.z), "f"(add.w)          \
                 : "memory");                                                                      \
    return old;                                                                                    \
  }                                                                                                \
  void __u128AtomicCAS##suffix(Wide *address, Wide *expected, Wide *value, Wide *old) {            \
    asm volatile("{ .reg .b128 expected, value, old;\n"                                            \
                 "mov.b128 expected, {%3, %4}; mov.b128 value, {%5, %6};\n"                        \
                 "atom" scope ".cas.b128 old, [%2], expected, value; mov.b128 {%0, %1}, old; }"    \
                 : "=l"(old->low), "=l"(old->high)                                                 \
                 : "l"(address), "l"(expected->low), "l"(expected->high), "l"(value->low),         \
                   "l"(value->high)                                                                \
                 : "memory");                                                                      \
  }                                                                                                \
  void __u128AtomicExch##suffix(Wide *address, Wide *value, Wide *old) {                           \
    asm volatile("{ .reg .b128 value, old; mov.b128 value, {%3, %4};\n"                            \
                 "atom" scope ".exch.b128 old, [%2], value; mov.b128 {%0, %1}, old; }"             \
                 : "=l"(old->low), "=l"(old->high)                                                 \
                 : "l"(address), "l"(value->low), "l"(value->high)                                 \
                 : "memory");                                                                      \
  }

extern "C" {
SPACE(Global, global, global)
SPACE(Shared, shared, shared)
SPACE(Constant, constant, const)
SPACE(Local, local, local)

unsigned __nv_isGridConstant_impl(const void *pointer) {
  unsigned result;
  asm("{ .reg .pred inside; isspacep.param inside, %1; selp.u32 %0, 1, 0, inside; }"
      : "=r"(result)
      : "l"(pointer));
  return result;
}

unsigned __nvvm_get_smem_pointer(void *pointer) { return (Address)(Shared *)pointer; }

/// An access property is only a hint to the cache.
void *__nv_associate_access_property_impl(void *pointer, unsigned long long) { return pointer; }

void __threadfence_block() { __nvvm_membar_cta(); }
void __threadfence() { __nvvm_membar_gl(); }
void __threadfence_system() { __nvvm_membar_sys(); }

COPY(4, ca)
COPY(8, ca)
COPY(16, cg)

ATOMICS(, "")
ATOMICS(_block, ".cta")
ATOMICS(_system, ".sys")
}
