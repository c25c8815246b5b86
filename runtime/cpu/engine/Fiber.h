// A suspended flow of control. Switches are Boost.Context's, and are announced to AddressSanitizer
// and ThreadSanitizer when the runtime is built with one.
#pragma once

#include <boost/context/detail/fcontext.hpp>

#include <cstddef>

#if __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#elif __has_feature(thread_sanitizer)
#include <sanitizer/tsan_interface.h>
#endif

namespace warpcc::cpu {

class Fiber {
public:
  using Transfer = boost::context::detail::transfer_t;

  Fiber() = default;
  Fiber(std::byte *stack, size_t bytes, void (*main)(Transfer))
      : context(boost::context::detail::make_fcontext(stack + bytes, bytes, main)) {
    notifyFiberCreated(stack, bytes);
  }

  explicit operator bool() const { return context != nullptr; }

  /// Goes on with this fiber. The caller is kept in `caller`, and returns when that is resumed.
  void resume(Fiber &caller, bool callerHasEnded) const {
    announceSwitch(caller, callerHasEnded);
    boost::context::detail::ontop_fcontext(context, &caller, keepCaller);
  }

private:
  /// Runs on the new stack, and ends the switch with a return. A plain jump would leave the
  /// processor's stack of return addresses one too deep, and each return after it mispredicted.
  [[gnu::no_sanitize_address]] static Transfer keepCaller(Transfer from) {
    auto &caller = *static_cast<Fiber *>(from.data);
    caller.context = from.fctx;
    caller.announceLeft();
    return from;
  }

#if __has_feature(address_sanitizer)
  void notifyFiberCreated(std::byte *stack, size_t bytes) {
    bottom = stack;
    size = bytes;
    __asan_unpoison_memory_region(stack, bytes); // A fiber that ends leaves its frames behind.
  }
  void announceSwitch(Fiber &caller, bool callerHasEnded) const {
    caller.resumedFrames = frames;
    __sanitizer_start_switch_fiber(callerHasEnded ? nullptr : &caller.frames, bottom, size);
  }
  void announceLeft() { __sanitizer_finish_switch_fiber(resumedFrames, &bottom, &size); }

  const void *bottom = nullptr;
  size_t size = 0;
  void *frames = nullptr, *resumedFrames = nullptr; ///< Those that the sanitizer keeps on the heap.
#elif __has_feature(thread_sanitizer)
  void notifyFiberCreated(std::byte *, size_t) { identity = __tsan_create_fiber(0); }
  [[gnu::always_inline]] void announceSwitch(Fiber &caller, bool callerHasEnded) const {
    caller.identity = __tsan_get_current_fiber();
    caller.hasEnded = callerHasEnded;
    __tsan_switch_to_fiber(identity, 0);
  }
  void announceLeft() const {
    if (hasEnded)
      __tsan_destroy_fiber(identity);
  }

  void *identity = nullptr;
  bool hasEnded = false;
#else
  static void notifyFiberCreated(std::byte *, size_t) {}
  static void announceSwitch(Fiber &, bool) {}
  static void announceLeft() {}
#endif

  boost::context::detail::fcontext_t context = nullptr;
};

} // namespace warpcc::cpu
