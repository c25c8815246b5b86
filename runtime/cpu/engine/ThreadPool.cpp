// Waking a thread takes longer than many a kernel runs. So a helper stays awake for a moment after its
// work, in case more follows, and so does a caller that waits for a helper to finish.
#include "runtime/cpu/engine/ThreadPool.h"

#include "runtime/cpu/engine/Engine.h"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <shared_mutex>
#include <thread>

namespace warpcc::cpu {

/// Open for as long as the caller works. The caller waits for the helpers that have joined, and never
/// for one that is still asleep or busy with other work.
struct JobHandle {
  const std::function<void(unsigned)> *work;
  unsigned workers;
  std::shared_mutex joined;
};

namespace {

std::atomic<unsigned> startedHelpers = 0;

/// Returns whether `isDone` came true in time.
bool spinUntil(auto isDone) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::microseconds moment(200);
  for (auto limit = Clock::now() + moment; !isDone(); std::this_thread::yield())
    if (Clock::now() > limit)
      return false;
  return true;
}

class ThreadPool {
public:
  ThreadPool() {
    for (; startedHelpers + 1 < workerCount(); ++startedHelpers)
      std::thread([this] { serve(); }).detach();
  }

  /// Each thread that joins invites two more, so the caller's cost does not grow with their number.
  void inviteAfter(unsigned host, const std::shared_ptr<JobHandle> &invitation) {
    for (unsigned index : {2 * host + 1, 2 * host + 2}) {
      if (index >= invitation->workers)
        return;
      boost::asio::post(queue, [this, invitation, index] {
        --unanswered;
        std::shared_lock working(invitation->joined, std::try_to_lock);
        if (working && invitation->work) {
          inviteAfter(index, invitation);
          (*invitation->work)(index);
        }
      });
      ++unanswered;
    }
  }

private:
  void serve() {
    auto staysOpen = boost::asio::make_work_guard(queue);
    while (queue.run_one())
      spinUntil([&] { return unanswered > 0; });
  }

  boost::asio::io_context queue;
  std::atomic<int> unanswered = 0;
};

} // namespace

unsigned helperCount() { return startedHelpers; }

void SharedWork::inviteHelpers() {
  if (workers <= 1 || invitation)
    return;
  // Never destroyed, since a static destructor may launch a kernel.
  static auto &helpers = *new ThreadPool;
  invitation = std::make_shared<JobHandle>(&work, workers);
  helpers.inviteAfter(0, invitation);
}

void SharedWork::finish() {
  work(0);
  if (!invitation)
    return;
  std::unique_lock allDone(invitation->joined, std::defer_lock);
  if (!spinUntil([&] { return allDone.try_lock(); }))
    allDone.lock();
  invitation->work = nullptr;
}

void shareRows(size_t rows, size_t rowBytes,
               const std::function<void(size_t, size_t, size_t)> &work) {
  // The C library keeps the largest copies and fills out of the caches, so shares stay large too.
  constexpr size_t minChunkBytes = 512 * 1024, line = 64;
  const size_t total = rows * rowBytes;
  const size_t shares = std::clamp<size_t>(total / minChunkBytes, 1, workerCount());
  auto startOf = [&](size_t share) {
    size_t offset = total / shares * share;
    return share == 0 ? 0 : share == shares ? total : offset - offset % rowBytes % line;
  };
  std::atomic<size_t> nextShare = 0;
  SharedWork pieces(shares, [&](unsigned) {
    for (size_t share = 0; (share = nextShare++) < shares;)
      for (size_t offset = startOf(share), end = startOf(share + 1); offset < end;) {
        size_t start = offset % rowBytes, bytes = std::min(rowBytes - start, end - offset);
        work(offset / rowBytes, start, bytes);
        offset += bytes;
      }
  });
  pieces.inviteHelpers();
  pieces.finish();
}

} // namespace warpcc::cpu
