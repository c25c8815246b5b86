// The sites whose accesses compiled code may check by itself. All are for one grid.
#pragma once

#include "runtime/check/Sites.h"

#include <atomic>
#include <mutex>
#include <tuple>
#include <utility>
#include <vector>

namespace warpcc::check {

class SiteCacheTable {
public:
  static bool isOpen(Site &site) {
    return std::atomic_ref(site.view.limit).load(std::memory_order_relaxed) != 0;
  }

  /// Other host threads may be reading an open view, so the first one stays.
  void open(Site &site, const View &view) {
    const std::lock_guard lock(mutex);
    if (isOpen(site))
      return;
    std::tie(site.view.start, site.view.bytes, site.view.cells) =
        std::tie(view.start, view.bytes, view.cells);
    std::atomic_ref(site.view.limit) = view.limit;
    opened.push_back(&site);
  }

  /// Closes them, unless they are for this work.
  void passTo(uint32_t work) {
    const std::lock_guard lock(mutex);
    if (std::exchange(owner, work) == work)
      return;
    for (Site *site : opened)
      site->view.limit = 0;
    opened.clear();
  }
  void close() { passTo(nobody); }

private:
  static constexpr uint32_t nobody = UINT32_MAX;

  std::mutex mutex;
  std::vector<Site *> opened;
  uint32_t owner = nobody;
};

} // namespace warpcc::check
