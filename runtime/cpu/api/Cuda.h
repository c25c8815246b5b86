// The toolkit's declarations of the functions that we define, and how our code fails.
#pragma once

// The deprecated calls are defined here too.
#define CUDA_ENABLE_DEPRECATED
#pragma GCC visibility push(default)
#include <cuda_profiler_api.h>
#include <cuda_runtime_api.h>
#pragma GCC visibility pop

#include <cstddef>
#include <span>
#include <string>
#include <utility>

/// For entry points that no public header declares.
#define WARPCC_EXPORT extern "C" __attribute__((visibility("default")))

namespace warpcc::cpu {

/// Thrown inside the runtime, and turned into the call's result by `apiCall`.
struct ApiError {
  cudaError_t code;

  // For --check to explain it.
  std::string cause;
  const void *address = nullptr; ///< The pointer that is to blame.
  size_t bytes = 0; ///< How many were to be accessed there, or 0 if it was to be freed.
};

[[noreturn]] void fail(cudaError_t code);

inline void require(bool condition, cudaError_t otherwise = cudaErrorInvalidValue) {
  if (!condition)
    fail(otherwise);
}

inline void requireRange(bool isValid, const void *address, size_t bytes, const char *cause = "") {
  if (!isValid)
    throw ApiError{cudaErrorInvalidValue, address ? cause : "the pointer is null", address, bytes};
}

inline void requireFreeable(bool isValid, const void *address) {
  requireRange(isValid, address, 0);
}

/// What a pointer argument refers to, where the API does not allow null.
template <class T> T &deref(T *pointer) {
  require(pointer != nullptr);
  return *pointer;
}

/// An array that the program passes.
template <class T> std::span<T> listOf(T *first, size_t count) {
  require(first || count == 0);
  return {first, count};
}

/// Sets an optional output argument.
template <class T, class Value> void setIfWanted(T *output, const Value &value) {
  if (output)
    *output = value;
}

constexpr size_t roundUp(size_t value, size_t step) { return (value + step - 1) / step * step; }

/// `a * b + c` for sizes that the user gives, which may be anything.
inline size_t checkedSize(size_t a, size_t b, size_t c = 0,
                          cudaError_t overflow = cudaErrorInvalidValue) {
  size_t result = 0;
  require(!__builtin_mul_overflow(a, b, &result) && !__builtin_add_overflow(result, c, &result),
          overflow);
  return result;
}

/// Prints `warpcc: error: ...` and ends the process, for what no error code can explain.
[[noreturn]] void fatal(const char *message);

} // namespace warpcc::cpu
