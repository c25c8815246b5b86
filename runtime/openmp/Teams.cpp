// Parallel regions and their synchronisation. Every call of Clang's starts with a source location
// and a thread number, and libgomp needs neither.
#include "Gomp.h"

#include <utility>

namespace {
/// The clauses of the region that this thread is about to start.
thread_local unsigned requestedThreads, requestedBinding;
} // namespace

extern "C" {

int __kmpc_global_thread_num(void *) { return 0; }

void __kmpc_push_num_threads(void *, int, int threads) { requestedThreads = threads; }

void __kmpc_push_proc_bind(void *, int, int binding) { requestedBinding = binding; }

/// Stands for `__kmpc_fork_call`, whose arguments the compiler has packed into `data`.
void __warpcc_fork(void (*body)(void *), void *data) {
  GOMP_parallel(body, data, std::exchange(requestedThreads, 0), std::exchange(requestedBinding, 0));
}

void __kmpc_serialized_parallel(void *, int) {
  requestedThreads = requestedBinding = 0;
  GOMP_parallel_start([](void *) {}, nullptr, 1);
}

void __kmpc_end_serialized_parallel(void *, int) { GOMP_parallel_end(); }

void __kmpc_barrier(void *, int) { GOMP_barrier(); }

void __kmpc_flush(void *) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

/// The compiler passes no lock for the unnamed section, which libgomp keeps itself.
void __kmpc_critical(void *, int, void **lock) {
  lock ? GOMP_critical_name_start(lock) : GOMP_critical_start();
}

void __kmpc_critical_with_hint(void *location, int thread, void **lock, unsigned) {
  __kmpc_critical(location, thread, lock);
}

void __kmpc_end_critical(void *, int, void **lock) {
  lock ? GOMP_critical_name_end(lock) : GOMP_critical_end();
}

int __kmpc_masked(void *, int, int filter) { return omp_get_thread_num() == filter; }
void __kmpc_end_masked(void *, int) {}
int __kmpc_master(void *, int) { return omp_get_thread_num() == 0; }
void __kmpc_end_master(void *, int) {}
int __kmpc_single(void *, int) { return GOMP_single_start(); }
void __kmpc_end_single(void *, int) {}
void __kmpc_ordered(void *, int) { GOMP_ordered_start(); }
void __kmpc_end_ordered(void *, int) { GOMP_ordered_end(); }

/// libgomp broadcasts from a thread of its own choice, so that thread offers a slot for the one
/// that ran the block to fill.
void __kmpc_copyprivate(void *, int, unsigned long, void *own, void (*copy)(void *to, void *from),
                        int ranTheBlock) {
  void *ownSlot = nullptr;
  auto **slot = static_cast<void **>(GOMP_single_copy_start());
  if (!slot) {
    slot = &ownSlot;
    GOMP_single_copy_end(static_cast<void *>(slot));
  }
  if (ranTheBlock)
    *slot = own;
  GOMP_barrier();
  if (!ranTheBlock)
    copy(own, *slot);
  GOMP_barrier();
}

/// The answer 1 has each thread add its part to the result, which it does under the lock.
int __kmpc_reduce_nowait(void *, int, int, unsigned long, void *, void *, void **lock) {
  GOMP_critical_name_start(lock);
  return 1;
}

void __kmpc_end_reduce_nowait(void *, int, void **lock) { GOMP_critical_name_end(lock); }

int __kmpc_reduce(void *, int, int, unsigned long, void *, void *, void **lock) {
  GOMP_critical_name_start(lock);
  return 1;
}

void __kmpc_end_reduce(void *, int, void **lock) {
  GOMP_critical_name_end(lock);
  GOMP_barrier();
}
}
