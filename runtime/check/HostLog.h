// The accesses of one host thread that the checker has yet to look at.
#pragma once

#include "runtime/check/Regions.h"

#include <boost/lockfree/spsc_queue.hpp>

#include <atomic>

namespace warpcc::check {

struct HostLog {
  struct Entry {
    Site *site;
    Region *region;
    uintptr_t address;
    size_t bytes;
  };

  /// The thread adds to them, and whoever is inside the gate takes them.
  boost::lockfree::spsc_queue<Entry, boost::lockfree::capacity<4095>> entries;
  std::atomic<bool> isAbandoned = false;
};

} // namespace warpcc::check
