// Work-sharing loops. Clang has already turned each into a count upwards by one, and its bounds
// include both ends.
#include "Gomp.h"

#include <algorithm>
#include <cstdlib>

namespace {

enum Schedule {
  StaticChunked = 33,
  Static = 34,
  Dynamic = 35,
  Guided = 36,
  Runtime = 37,
  Auto = 38,
  /// Added to each of the above under the `ordered` clause.
  Ordered = 32,
  /// The bits above this are modifiers, which only loosen what may happen.
  KindMask = 0xff,
};

template <class T>
void splitStatically(int schedule, int *isLast, T *lower, T *upper, T *stride, T chunk) {
  using Count = unsigned long;
  *isLast = false;
  if (*upper < *lower)
    return;
  Count thread = omp_get_thread_num(), threads = omp_get_num_threads();
  Count trips = Count(*upper) - Count(*lower) + 1, first = 0, count = 0;
  if ((schedule & KindMask) == Static) {
    first = thread * (trips / threads) + std::min(thread, trips % threads);
    count = trips / threads + (thread < trips % threads);
    *isLast = count != 0 && first + count == trips;
    *stride = T(trips);
  } else {
    count = std::min<Count>(std::max<T>(chunk, 1), trips);
    Count chunks = (trips - 1) / count + 1;
    first = std::min(thread * count, trips);
    *isLast = thread == (chunks - 1) % threads;
    *stride = T(std::min(threads, chunks) * count);
    count = thread < chunks ? count : 0;
  }
  *lower += T(first);
  *upper = T(*lower + count - 1);
}

/// A loop whose chunks libgomp hands out. Its body may start a region with another such loop.
struct Dispatch {
  Dispatch *outer;
  long end, from, to;
  bool ordered;
  /// libgomp gives the first chunk when the loop starts.
  bool isFirst, hasChunk;
};

thread_local Dispatch *innermost;

void startDispatch(int schedule, long begin, long end, long chunk) {
  auto *loop = static_cast<Dispatch *>(std::malloc(sizeof(Dispatch)));
  schedule &= KindMask;
  bool ordered = schedule > 2 * Ordered;
  *loop = {innermost, end, 0, 0, ordered, true, false};
  innermost = loop;
  auto start = [&](ChunkedStart *plain, ChunkedStart *inOrder, long size) {
    return (ordered ? inOrder : plain)(begin, end, 1, size, &loop->from, &loop->to);
  };
  chunk = std::max(chunk, 1L);
  switch (ordered ? schedule - Ordered : schedule) {
  case StaticChunked:
    loop->hasChunk = start(GOMP_loop_static_start, GOMP_loop_ordered_static_start, chunk);
    break;
  case Static:
  case Auto:
    loop->hasChunk = start(GOMP_loop_static_start, GOMP_loop_ordered_static_start, 0);
    break;
  case Guided:
    loop->hasChunk = start(GOMP_loop_guided_start, GOMP_loop_ordered_guided_start, chunk);
    break;
  case Runtime:
    loop->hasChunk = (ordered ? GOMP_loop_ordered_runtime_start
                              : GOMP_loop_runtime_start)(begin, end, 1, &loop->from, &loop->to);
    break;
  default:
    loop->hasChunk = start(GOMP_loop_dynamic_start, GOMP_loop_ordered_dynamic_start, chunk);
  }
}

template <class T> int nextChunk(int *isLast, T *lower, T *upper, T *stride) {
  Dispatch *loop = innermost;
  // The "runtime" functions go on with whichever schedule the loop began with.
  if (!loop->isFirst)
    loop->hasChunk = (loop->ordered ? GOMP_loop_ordered_runtime_next
                                    : GOMP_loop_runtime_next)(&loop->from, &loop->to);
  loop->isFirst = false;
  if (!loop->hasChunk) {
    GOMP_loop_end_nowait();
    innermost = loop->outer;
    std::free(loop);
    return false;
  }
  *isLast = loop->to == loop->end;
  *lower = T(loop->from);
  *upper = T(loop->to - 1);
  *stride = 1;
  return true;
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define LOOP_CALLS(suffix, T)                                                                      \
  void __kmpc_for_static_init_##suffix(void *, int, int schedule, int *isLast, T *lower, T *upper, \
                                       T *stride, T, T chunk) {                                    \
    splitStatically(schedule, isLast, lower, upper, stride, chunk);                                \
  }                                                                                                \
  void __kmpc_dispatch_init_##suffix(void *, int, int schedule, T lower, T upper, T, T chunk) {    \
    startDispatch(schedule, long(lower), long(upper) + 1, long(chunk));                            \
  }                                                                                                \
  int __kmpc_dispatch_next_##suffix(void *, int, int *isLast, T *lower, T *upper, T *stride) {     \
    return nextChunk(isLast, lower, upper, stride);                                                \
  }                                                                                                \
  void __kmpc_dispatch_fini_##suffix(void *, int) {}
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {
LOOP_CALLS(4, int)
LOOP_CALLS(4u, unsigned)
LOOP_CALLS(8, long)
LOOP_CALLS(8u, unsigned long)
void __kmpc_for_static_fini(void *, int) {}
void __kmpc_dispatch_deinit(void *, int) {}
}
