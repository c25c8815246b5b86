// Explicit tasks. Clang fills in a record that we allocate, and libgomp queues a pointer to it.
#include "Gomp.h"

#include <cstdlib>
#include <utility>

namespace {

struct Task;
using Routine = int(int thread, Task *task);

/// The start of Clang's record. The task's private variables follow.
struct Task {
  void *shared;
  Routine *routine;
  int part;
  Routine *destructors;
};

enum TaskFlags { Final = 2, HasDestructors = 8 };

/// Ours, in front of the record, which it keeps aligned for any private variable.
struct alignas(64) Header {
  int flags;
  /// An untied task is in parts. Each ends by queueing the task again, and the next runs at once.
  bool isRunning, hasAnotherPart;
};

struct Dependence {
  void *address;
  unsigned long size;
  unsigned char kind;
  bool onlyReads() const { return kind == 1; }
};

Header &headerOf(Task *task) { return reinterpret_cast<Header *>(task)[-1]; }

void runRemainingParts(Task *task) {
  Header &header = headerOf(task);
  while (std::exchange(header.hasAnotherPart, false))
    task->routine(0, task);
  if (header.flags & HasDestructors)
    task->destructors(0, task);
  std::free(&header);
}

void queue(Task *task, void **dependences) {
  constexpr unsigned gompFinal = 2, gompDepends = 8;
  Header &header = headerOf(task);
  header.hasAnotherPart = true;
  if (std::exchange(header.isRunning, true))
    return;
  GOMP_task([](void *data) { runRemainingParts(*static_cast<Task **>(data)); },
            static_cast<void *>(&task), nullptr, sizeof(void *), alignof(void *), true,
            (header.flags & Final ? gompFinal : 0) | (dependences ? gompDepends : 0), dependences,
            0, nullptr);
}

unsigned long roundUp(unsigned long size) { return (size + sizeof(Header) - 1) & -sizeof(Header); }

} // namespace

extern "C" {

Task *__kmpc_omp_task_alloc(void *, int, int flags, unsigned long taskSize,
                            unsigned long sharedSize, Routine *routine) {
  auto *header = static_cast<Header *>(std::aligned_alloc(
      alignof(Header), sizeof(Header) + roundUp(taskSize) + roundUp(sharedSize)));
  *header = {flags, false, false};
  auto *task = reinterpret_cast<Task *>(header + 1);
  *task = {reinterpret_cast<char *>(task) + roundUp(taskSize), routine, 0, nullptr};
  return task;
}

int __kmpc_omp_task(void *, int, Task *task) {
  queue(task, nullptr);
  return 0;
}

/// libgomp's list is the total, the number written, the addresses written, then those only read.
int __kmpc_omp_task_with_deps(void *, int, Task *task, int count, Dependence *dependences, int,
                              Dependence *) {
  auto *list = static_cast<unsigned long *>(std::malloc((count + 2) * sizeof(void *)));
  unsigned long written = 0, read = 0;
  for (int i = 0; i < count; ++i)
    list[dependences[i].onlyReads() ? 1 + count - read++ : 2 + written++] =
        reinterpret_cast<unsigned long>(dependences[i].address);
  list[0] = count;
  list[1] = written;
  queue(task, count ? reinterpret_cast<void **>(list) : nullptr);
  std::free(list);
  return 0;
}

/// Under `if (false)` Clang calls the routine itself, between these two.
void __kmpc_omp_task_begin_if0(void *, int, Task *task) { headerOf(task).isRunning = true; }
void __kmpc_omp_task_complete_if0(void *, int, Task *task) { runRemainingParts(task); }

int __kmpc_omp_taskwait(void *, int) {
  GOMP_taskwait();
  return 0;
}

/// Waiting for every child includes those that the dependences name.
void __kmpc_omp_taskwait_deps_51(void *, int, int, Dependence *, int, Dependence *, int) {
  GOMP_taskwait();
}

int __kmpc_omp_taskyield(void *, int, int) {
  GOMP_taskyield();
  return 0;
}

void __kmpc_taskgroup(void *, int) { GOMP_taskgroup_start(); }
void __kmpc_end_taskgroup(void *, int) { GOMP_taskgroup_end(); }
}
