// flags: -O3 -std=c++17
// targets: gpu emulate
// The device pass must report thread_local as supported, so that host-only declarations are equal in both passes.
#include <string>

#if defined(__clang__)
#define HAS_THREAD_LOCAL __has_feature(cxx_thread_local)
#else
#define HAS_THREAD_LOCAL 1
#endif

#if HAS_THREAD_LOCAL
#define THREAD_STORAGE thread_local
#else
#define THREAD_STORAGE __thread
#endif

std::string &get_thread_name() {
  static THREAD_STORAGE std::string thread_name = "main";
  return thread_name;
}

static_assert(HAS_THREAD_LOCAL, "cxx_thread_local is 0 in this pass; expected 1");

int main() { return get_thread_name() == "main" ? 0 : 1; }
