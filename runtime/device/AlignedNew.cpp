// `new` and `delete` for over-aligned types. Clang's headers define the other forms.

using Size = __SIZE_TYPE__;

namespace std {
enum class align_val_t : Size {}; // NOLINT(bugprone-std-namespace-modification): no <new> here
}

extern "C" {
void *__cuda_syscall_aligned_malloc(Size bytes, Size alignment);
void free(void *);

void *__nv_aligned_device_malloc(Size bytes, Size alignment) {
  return __cuda_syscall_aligned_malloc(bytes, alignment);
}
}

void *operator new(Size bytes, std::align_val_t alignment) {
  return __nv_aligned_device_malloc(bytes ? bytes : 1, Size(alignment));
}
void *operator new[](Size bytes, std::align_val_t alignment) {
  return operator new(bytes, alignment);
}

void operator delete(void *memory, std::align_val_t) noexcept { free(memory); }
void operator delete[](void *memory, std::align_val_t) noexcept { free(memory); }
void operator delete(void *memory, Size, std::align_val_t) noexcept { free(memory); }
void operator delete[](void *memory, Size, std::align_val_t) noexcept { free(memory); }
