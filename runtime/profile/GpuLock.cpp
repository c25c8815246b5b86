// Most of a short benchmark's life is spent on the host: starting CUDA, making inputs, checking
// results. Several can run side by side if they only take turns on the GPU.
//
// A driver call that gives the GPU work first takes a file lock. A background thread gives it back
// once such calls have paused and the GPU has drained. The pause keeps a loop of launches and
// waits within one turn, so that its data stays in the GPU's cache.
//
// Calls wait while the GPU drains, so a kernel that spins until a later launch would hang here.
#include "GpuLock.h"

#include "Cupti.h"

#include <algorithm>
#include <chrono>
#include <dlfcn.h>
#include <fcntl.h>
#include <mutex>
#include <set>
#include <stdexcept>
#include <string_view>
#include <sys/file.h>
#include <system_error>
#include <thread>
#include <utility>

namespace warpcc::profile {
namespace {

constexpr std::chrono::milliseconds pause(4);

bool startsWithAny(std::string_view name, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

class GpuLock {
public:
  explicit GpuLock(const char *path) : file(open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0666)) {
    if (file < 0)
      throw std::system_error(errno, std::generic_category(), std::string("cannot open ") + path);
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    drain = reinterpret_cast<Drain>(driver ? dlsym(driver, "cuCtxSynchronize_v2") : nullptr);
    if (!drain)
      throw std::runtime_error("--lock needs a driver for CUDA 13 or later");
  }

  void onDriverCall(const CUpti_CallbackData &call) {
    std::string_view name = call.functionName;
    bool entering = call.callbackSite == CUPTI_API_ENTER;
    if (startsWithAny(name, {"cuLaunch", "cuGraphLaunch", "cuMemcpy", "cuMemset", "cuMemPrefetch"}))
      entering ? beginWork(call.context) : endWork();
    // Draining would break a capture, and cannot be done on a context that is gone.
    else if (entering && startsWithAny(name, {"cuStreamBeginCapture", "cuCtxDestroy",
                                              "cuDevicePrimaryCtxReset"}))
      stop();
  }

  void stop() {
    std::scoped_lock guard(mutex);
    stopped = true;
  }

  void releaseDuringPauses() {
    for (uint64_t seen = 0;; std::this_thread::sleep_for(pause)) {
      std::scoped_lock guard(mutex);
      if (stopped)
        return;
      if (holding && finished == begun && begun == seen) {
        std::ranges::for_each(std::exchange(contexts, {}), drain);
        flock(file, LOCK_UN);
        holding = false;
      }
      seen = finished;
    }
  }

private:
  void beginWork(CUcontext context) {
    std::scoped_lock guard(mutex);
    while (!holding)
      holding = flock(file, LOCK_EX) == 0 || errno != EINTR;
    if (context)
      contexts.insert(context);
    ++begun;
  }

  void endWork() {
    std::scoped_lock guard(mutex);
    ++finished;
  }

  using Drain = CUresult (*)(CUcontext);
  int file;
  Drain drain;
  std::mutex mutex;
  std::set<CUcontext> contexts;
  uint64_t begun = 0, finished = 0;
  bool holding = false, stopped = false;
};

/// Never destroyed: the driver may call back until the process ends.
GpuLock *turns;

void onCallback(void *, CUpti_CallbackDomain, CUpti_CallbackId, const void *data) {
  turns->onDriverCall(*static_cast<const CUpti_CallbackData *>(data));
}

} // namespace

void takeTurns(const char *path) {
  turns = new GpuLock(path);
  CUpti_SubscriberHandle subscriber = nullptr;
  CUPTI_CALL(cuptiSubscribe, &subscriber, onCallback, nullptr);
  CUPTI_CALL(cuptiEnableDomain, 1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API);
  std::thread([] { turns->releaseDuringPauses(); }).detach();
}

void stopTakingTurns() {
  if (turns)
    turns->stop();
}

} // namespace warpcc::profile
