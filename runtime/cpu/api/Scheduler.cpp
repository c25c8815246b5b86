#include "runtime/cpu/api/Scheduler.h"

#include "runtime/cpu/api/Context.h"

#include <algorithm>
#include <thread>

namespace warpcc::cpu {

/// Tasks may block on one another or on the host, as concurrent kernels and callbacks do, so each
/// ready task gets a thread of its own rather than a place in a fixed pool.
constexpr size_t maxConcurrentTasks = 32;

constexpr std::chrono::microseconds pollInterval(200);

TaskPtr Operation::schedule(const Tasks &before) const {
  return context().scheduler.add(shared_from_this(), before);
}

Finished &Scheduler::finishedForCaller() {
  const ThreadState &thread = context().thread();
  return thread.runningTask ? thread.runningTask->promised : finishedForHost;
}

TaskPtr Scheduler::add(OperationPtr operation, const Tasks &before) {
  auto task = std::make_shared<Task>(Task{.operation = std::move(operation)});
  if (Observer *observer = context().observer) {
    task->promised = finishedForCaller();
    task->call = task->operation ? observer->currentCall() : nullptr;
  }
  for (const TaskPtr &earlier : before) {
    if (earlier && earlier->finished)
      task->promised.join(earlier->promised);
    if (earlier && !earlier->finished) {
      earlier->successors.push_back(task);
      if (++task->waitingFor == 1)
        task->blocker = earlier;
    }
  }
  ++addedTasks;
  if (task->waitingFor == 0) {
    if (task->operation)
      ready.push_back(task);
    else
      release(task);
  }
  return task;
}

void Scheduler::wakeThreads() {
  for (; idleThreads < ready.size() && threads < maxConcurrentTasks; ++threads, ++idleThreads) {
    try {
      std::thread([this] { work(); }).detach();
    } catch (const std::system_error &) {
      if (threads == 0)
        fatal("cannot start a thread for the CPU device");
      break;
    }
  }
  for (size_t woken = 0; woken < std::min(ready.size(), idleThreads); ++woken)
    taskReady.notify_one();
}

/// Waking a thread costs more than a short kernel does, and is wasted when the host waits for the
/// kernel straight away and runs it itself. So while tasks keep coming, one thread polls instead.
void Scheduler::idle() {
  if (!watching) {
    watching = true;
    for (uint64_t seen = addedTasks - 1; ready.empty() && seen != addedTasks;) {
      seen = addedTasks;
      taskReady.wait_for(mutex, pollInterval);
    }
    watching = false;
  }
  if (ready.empty())
    taskReady.wait(mutex);
}

void Scheduler::work() {
  const std::lock_guard lock(mutex);
  while (true) {
    while (ready.empty())
      idle();
    const TaskPtr task = std::move(ready.front());
    ready.pop_front();
    --idleThreads;
    execute(task);
    ++idleThreads;
  }
}

void Scheduler::execute(const TaskPtr &task) {
  dispatch();
  cudaError_t result = fault;
  Observer *observer = context().observer;
  // A callback may signal the host, and may wait for it.
  const bool isCallback = task->operation->type == cudaGraphNodeTypeHost;
  if (isCallback)
    finishedForHost.join(task->promised);
  Task *outer = std::exchange(context().thread().runningTask, task.get());
  mutex.unlock();
  if (result == cudaSuccess)
    result = observer ? cudaError_t(observer->run(*task)) : task->operation->run();
  else
    task->operation->skip(result);
  mutex.lock();
  context().thread().runningTask = outer;
  if (isCallback)
    task->promised.join(finishedForHost);
  if (fault == cudaSuccess)
    fault = result;
  release(task);
}

void Scheduler::release(const TaskPtr &task) {
  const auto now = std::chrono::steady_clock::now();
  for (Tasks ended{task}; !ended.empty();) {
    const TaskPtr done = std::move(ended.back());
    ended.pop_back();
    done->finished = true;
    done->finishTime = now;
    done->operation.reset();
    done->blocker.reset();
    blockedThreadCount -= done->blockedThreadCount;
    if (done->awaited)
      taskFinished.notify_all();
    for (TaskPtr &next : std::exchange(done->successors, {})) {
      next->promised.join(done->promised);
      if (--next->waitingFor > 0)
        continue;
      if (next->operation)
        ready.push_back(std::move(next));
      else
        ended.push_back(std::move(next));
    }
  }
}

bool Scheduler::executeIfQueued(const TaskPtr &task) {
  // Callbacks keep to the runtime's threads, as programs that use thread-local state expect.
  auto queued = std::ranges::find(ready, task);
  if (queued == ready.end() || task->operation->type == cudaGraphNodeTypeHost)
    return false;
  ready.erase(queued);
  execute(task);
  return true;
}

void Scheduler::wait(const TaskPtr &task) {
  runUntilFinished(task);
  if (task)
    finishedForCaller().join(task->promised);
}

void Scheduler::runUntilFinished(const TaskPtr &task) {
  Tasks chain;
  for (TaskPtr link = task; link && !link->finished; link = link->blocker)
    chain.push_back(link);
  while (!chain.empty() && (chain.back()->finished || executeIfQueued(chain.back())))
    chain.pop_back();
  if (chain.empty())
    return;
  wakeThreads();
  task->awaited = true;
  ++task->blockedThreadCount;
  ++blockedThreadCount;
  taskFinished.wait(mutex, [&] { return task->finished; });
}

bool Scheduler::waitAtMost(std::chrono::seconds limit, const Tasks &tasks) {
  const TaskPtr end = add(nullptr, tasks);
  end->awaited = true;
  wakeThreads();
  return taskFinished.wait_for(mutex, limit, [&] { return end->finished; });
}

void Scheduler::observeDevice() {
  context().modules.flushOutput();
  reportedFault = fault;
  failIfFaulted();
}

void Scheduler::synchronize(const Tasks &tasks) {
  for (const TaskPtr &task : tasks)
    wait(task);
  observeDevice();
}

cudaError_t Scheduler::query(const Tasks &tasks) {
  if (!allFinished(tasks)) {
    wakeThreads();
    return cudaErrorNotReady;
  }
  synchronize(tasks);
  return cudaSuccess;
}

} // namespace warpcc::cpu
