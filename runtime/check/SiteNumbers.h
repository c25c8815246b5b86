// The ids by which stamps name their sites.
#pragma once

#include "runtime/check/Shadow.h"

#include <array>
#include <atomic>
#include <mutex>

namespace warpcc::check {

/// The flags that decide whether two accesses conflict.
constexpr uint32_t kindFlags = Writes | Strong | BlockScope;

class SiteNumbers {
public:
  SiteNumbers() {
    for (uint32_t kind = 0; kind <= kindFlags; ++kind)
      sites[1 + kind] = &(nameless[kind] = {.flags = kind});
    sites[0] = sites[1];
  }

  /// Gives a site its id when it is first reached. Any host thread may ask.
  AccessTag bitsOf(Site &site) {
    const AccessTag bits = std::atomic_ref(site.stampBits).load(std::memory_order_acquire);
    return bits ? bits : number(site);
  }
  /// For an access that has no line in device or host code.
  static AccessTag namelessBits(uint32_t flags) { return bitsFor(1 + (flags & kindFlags), flags); }

  const Site &of(AccessTag stamp) const { return *sites[(stamp >> siteShift) % capacity]; }

private:
  static constexpr uint32_t capacity = 1U << (momentShift - siteShift);

  static AccessTag bitsFor(uint32_t id, uint32_t flags) {
    return id << siteShift | (flags & Strong ? strongBit : 0);
  }

  [[gnu::noinline]] AccessTag number(Site &site) {
    const std::lock_guard lock(mutex);
    std::atomic_ref bits(site.stampBits);
    if (bits)
      return bits;
    if (count == capacity)
      return bits = namelessBits(site.flags);
    sites[count] = &site;
    return bits = bitsFor(count++, site.flags);
  }

  std::mutex mutex;
  std::array<Site, kindFlags + 1> nameless;
  Zeros<const Site *> sites = zeros<const Site *>(capacity, Use::Sparse);
  uint32_t count = 1 + nameless.size();
};

} // namespace warpcc::check
