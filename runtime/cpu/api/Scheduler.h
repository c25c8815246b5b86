// Runs device work in the background. Streams, events and graphs all reduce to tasks that wait
// for other tasks.
#pragma once

#include "runtime/cpu/Observer.h"
#include "runtime/cpu/api/Cuda.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

namespace warpcc::cpu {

struct Task;
using TaskPtr = std::shared_ptr<Task>;
using Tasks = std::vector<TaskPtr>;

struct Operation;
using OperationPtr = std::shared_ptr<const Operation>;

/// Something that a stream or a graph node does. Once made, it never changes.
struct Operation : std::enable_shared_from_this<Operation> {
  explicit Operation(cudaGraphNodeType type) : type(type) {}
  virtual ~Operation() = default;

  /// Arranges for it to happen after `before`, and returns the task that ends it.
  virtual TaskPtr schedule(const Tasks &before) const;

  /// Does the work, without the lock. An error returned here is sticky.
  virtual cudaError_t run() const { return cudaSuccess; }

  /// Is called in place of `run` once the device has faulted.
  virtual void skip(cudaError_t) const {}

  /// The same operation for a clone of its graph.
  virtual OperationPtr clone() const { return shared_from_this(); }

  const cudaGraphNodeType type;
};

struct Task {
  OperationPtr operation; ///< Null for a task that only marks a point in time.
  Tasks successors;
  TaskPtr blocker; ///< One of the tasks that it waits for.
  unsigned waitingFor = 0;
  unsigned blockedThreadCount = 0; ///< Threads that nothing else wakes.
  bool awaited = false;
  bool finished = false;
  std::chrono::steady_clock::time_point finishTime;

  // For the observer.
  Finished promised; ///< When it starts, and from then on when it ends.
  std::shared_ptr<const check::Trace> call;
};

/// All members are called with the context's lock held. A null task counts as finished.
class Scheduler {
public:
  explicit Scheduler(std::mutex &mutex) : mutex(mutex) {}

  /// The new task does not start before the next `dispatch` or `wait`.
  TaskPtr add(OperationPtr operation, const Tasks &before);

  /// Sees to it that the tasks which are ready start soon.
  void dispatch() {
    if (!ready.empty() && !watching)
      wakeThreads();
  }

  /// Returns when `task` has finished. The caller runs what leads up to it, if no thread has yet.
  void wait(const TaskPtr &task);

  /// Returns whether they have finished.
  bool waitAtMost(std::chrono::seconds limit, const Tasks &tasks);

  /// `wait` for the host: the kernels' output appears, and their faults become errors.
  void synchronize(const Tasks &tasks);

  /// `synchronize` without the wait: cudaSuccess or cudaErrorNotReady.
  cudaError_t query(const Tasks &tasks);

  /// A fault sticks from the first time that the host waits for the device or polls it. A GPU
  /// may report it sooner, but then a program's result would depend on timing.
  void failIfFaulted() const { require(reportedFault == cudaSuccess, reportedFault); }
  bool hasFaulted() const { return fault != cudaSuccess; }
  bool isFault(cudaError_t error) const { return error == fault; }
  void clearFault() { fault = reportedFault = cudaSuccess; }

  /// How many threads can do nothing until some running task ends.
  size_t dormantThreads() const { return blockedThreadCount + (ready.empty() ? idleThreads : 0); }

  /// What the host has waited for, or the task on whose behalf this thread is running.
  Finished &finishedForCaller();
  Finished finishedForHost;

private:
  void runUntilFinished(const TaskPtr &task);
  void wakeThreads();
  void work();
  void idle();
  bool executeIfQueued(const TaskPtr &task);
  void execute(const TaskPtr &task);
  void release(const TaskPtr &task);
  void observeDevice();

  std::mutex &mutex;
  std::condition_variable_any taskReady, taskFinished;
  std::deque<TaskPtr> ready;
  size_t threads = 0, idleThreads = 0, blockedThreadCount = 0;
  uint64_t addedTasks = 0;
  bool watching = false; ///< An idle thread will look at `ready` without being woken.
  cudaError_t fault = cudaSuccess, reportedFault = cudaSuccess;
};

inline bool allFinished(const Tasks &tasks) {
  return std::ranges::all_of(tasks, [](const TaskPtr &task) { return !task || task->finished; });
}

} // namespace warpcc::cpu
