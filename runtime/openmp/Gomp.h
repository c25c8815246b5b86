// The part of libgomp's ABI that is used here. LLVM's libomp exports it too.
#pragma once

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
int omp_get_thread_num();
int omp_get_num_threads();

void GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned binding);
void GOMP_parallel_start(void (*body)(void *), void *data, unsigned threads);
void GOMP_parallel_end();
void GOMP_barrier();
void GOMP_critical_start();
void GOMP_critical_end();
void GOMP_critical_name_start(void **lock);
void GOMP_critical_name_end(void **lock);
bool GOMP_single_start();
void *GOMP_single_copy_start();
void GOMP_single_copy_end(void *data);
void GOMP_ordered_start();
void GOMP_ordered_end();

using ChunkedStart = bool(long begin, long end, long step, long chunk, long *from, long *to);
ChunkedStart GOMP_loop_static_start, GOMP_loop_dynamic_start, GOMP_loop_guided_start,
    GOMP_loop_ordered_static_start, GOMP_loop_ordered_dynamic_start, GOMP_loop_ordered_guided_start;
using RuntimeStart = bool(long begin, long end, long step, long *from, long *to);
RuntimeStart GOMP_loop_runtime_start, GOMP_loop_ordered_runtime_start;
bool GOMP_loop_runtime_next(long *from, long *to);
bool GOMP_loop_ordered_runtime_next(long *from, long *to);
void GOMP_loop_end_nowait();

void GOMP_task(void (*body)(void *), void *data, void (*copy)(void *, void *), long size,
               long alignment, bool deferred, unsigned flags, void **dependences, int priority,
               void *detach);
void GOMP_taskwait();
void GOMP_taskyield();
void GOMP_taskgroup_start();
void GOMP_taskgroup_end();
}
// NOLINTEND(readability-identifier-naming)
