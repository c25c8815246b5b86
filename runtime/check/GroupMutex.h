// The checker's lock. It lets in one party at a time, in the order of their coming. The host
// threads that work on one grid are one party.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>

namespace warpcc::check {

class GroupMutex {
public:
  /// After a failure, the gate is of no more use.
  bool enter(const void *party, std::chrono::seconds patience = std::chrono::years(1)) {
    std::unique_lock lock(mutex);
    queue.push_back(party);
    ++waiting;
    auto mayEnter = [&] { return queue.front() == party && (inside == 0 || holder == party); };
    if (!mayEnter() && !changed.wait_for(lock, patience, mayEnter))
      return false;
    queue.pop_front();
    --waiting;
    holder = party;
    ++inside;
    changed.notify_all();
    return true;
  }

  void leave() {
    const std::lock_guard lock(mutex);
    if (--inside == 0)
      changed.notify_all();
  }

  bool hasQueue() const { return waiting.load(std::memory_order_relaxed) != 0; }

private:
  std::mutex mutex;
  std::condition_variable changed;
  std::deque<const void *> queue;
  std::atomic<unsigned> waiting = 0;
  const void *holder = nullptr;
  unsigned inside = 0;
};

/// A party of one, for as long as it lives.
class Alone {
public:
  explicit Alone(GroupMutex &gate) : gate(gate) { gate.enter(this); }
  Alone(const Alone &) = delete;
  ~Alone() { gate.leave(); }

private:
  GroupMutex &gate;
};

} // namespace warpcc::check
