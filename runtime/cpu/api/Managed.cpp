// Advice, prefetches and attachment for managed memory. The device and the host share their memory
// here, so nothing moves: a hint is checked, and kept for cudaMemRangeGetAttribute.
#include "runtime/cpu/api/Context.h"

#include <ranges>

using namespace warpcc::cpu;

namespace {

constexpr uintptr_t pageBytes = 4096;

/// The hints of the pages that a range touches, after splitting the runs at its two ends.
auto hintsOf(const void *address, size_t size) {
  require(size > 0);
  auto &runs = context().memory.get(address, cudaMemoryTypeManaged, size).hints;
  runs.try_emplace(0);
  auto splitAt = [&](uintptr_t page) {
    return runs.try_emplace(page, std::prev(runs.upper_bound(page))->second).first;
  };
  const auto start = reinterpret_cast<uintptr_t>(address);
  return std::ranges::subrange(splitAt(start - (start % pageBytes)),
                               splitAt(roundUp(start + size, pageBytes)));
}

cudaMemLocation checked(cudaMemLocation location) {
  require(location.type != cudaMemLocationTypeInvalid &&
          location.type <= cudaMemLocationTypeHostNumaCurrent);
  if (location.type == cudaMemLocationTypeDevice)
    requireDevice(location.id);
  return location;
}

void prefetch(const void *address, size_t size, cudaMemLocation location) {
  checked(location);
  for (auto &[start, hints] : hintsOf(address, size))
    hints.lastPrefetch = location;
}

void advise(PageHints &hints, cudaMemoryAdvise advice, cudaMemLocation location) {
  switch (advice) {
  case cudaMemAdviseSetReadMostly:
  case cudaMemAdviseUnsetReadMostly:
    hints.readMostly = advice == cudaMemAdviseSetReadMostly;
    return;
  case cudaMemAdviseSetPreferredLocation:
  case cudaMemAdviseUnsetPreferredLocation:
    hints.preferred =
        advice == cudaMemAdviseSetPreferredLocation ? checked(location) : cudaMemLocation{};
    return;
  case cudaMemAdviseSetAccessedBy:
  case cudaMemAdviseUnsetAccessedBy:
    (checked(location).type == cudaMemLocationTypeDevice ? hints.accessedByDevice
                                                         : hints.accessedByHost) =
        advice == cudaMemAdviseSetAccessedBy;
    return;
  }
  fail(cudaErrorInvalidValue);
}

int ordinalOf(cudaMemLocation location) {
  if (location.type == cudaMemLocationTypeInvalid)
    return cudaInvalidDeviceId;
  return location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId;
}

/// What holds for every page of the range.
PageHints commonHints(const void *address, size_t size) {
  const auto runs = hintsOf(address, size);
  PageHints common = runs.front().second;
  auto agree = [](cudaMemLocation &location, cudaMemLocation other) {
    if (location.type != other.type || ordinalOf(location) != ordinalOf(other))
      location = {};
  };
  for (const auto &[start, hints] : runs) {
    common.readMostly &= hints.readMostly;
    common.accessedByDevice &= hints.accessedByDevice;
    common.accessedByHost &= hints.accessedByHost;
    agree(common.preferred, hints.preferred);
    agree(common.lastPrefetch, hints.lastPrefetch);
  }
  return common;
}

int valueOf(cudaMemRangeAttribute attribute, const PageHints &hints) {
  switch (attribute) {
  case cudaMemRangeAttributeReadMostly:
    return hints.readMostly;
  case cudaMemRangeAttributePreferredLocation:
  case cudaMemRangeAttributePreferredLocationId:
    return ordinalOf(hints.preferred);
  case cudaMemRangeAttributePreferredLocationType:
    return hints.preferred.type;
  case cudaMemRangeAttributeLastPrefetchLocation:
  case cudaMemRangeAttributeLastPrefetchLocationId:
    return ordinalOf(hints.lastPrefetch);
  case cudaMemRangeAttributeLastPrefetchLocationType:
    return hints.lastPrefetch.type;
  default:
    fail(cudaErrorInvalidValue);
  }
}

void report(void *data, size_t bytes, cudaMemRangeAttribute attribute, const PageHints &hints) {
  require(bytes > 0 && bytes % sizeof(int) == 0);
  const std::span values = listOf(static_cast<int *>(data), bytes / sizeof(int));
  if (attribute != cudaMemRangeAttributeAccessedBy) {
    require(values.size() == 1);
    values[0] = valueOf(attribute, hints);
    return;
  }
  std::ranges::fill(values, cudaInvalidDeviceId);
  auto next = values.begin();
  if (hints.accessedByHost)
    *next++ = cudaCpuDeviceId;
  if (hints.accessedByDevice && next != values.end())
    *next = 0;
}

} // namespace

cudaError_t cudaMemPrefetchAsync(const void *address, size_t size, cudaMemLocation location,
                                 unsigned flags, cudaStream_t stream) {
  return apiCall([&] {
    require(flags == 0);
    context().streams.get(stream);
    prefetch(address, size, location);
  });
}

cudaError_t cudaMemPrefetchBatchAsync(void **addresses, size_t *sizes, size_t count,
                                      cudaMemLocation *locations, size_t *firstRanges,
                                      size_t locationCount, unsigned long long flags,
                                      cudaStream_t stream) {
  return apiCall([&] {
    require(addresses && sizes && locations && locationCount > 0 && locationCount <= count &&
            deref(firstRanges) == 0 && flags == 0);
    context().streams.get(stream);
    for (size_t range = 0, location = 0; range < count; ++range) {
      location += location + 1 < locationCount && firstRanges[location + 1] == range;
      prefetch(addresses[range], sizes[range], locations[location]);
    }
  });
}

cudaError_t cudaMemAdvise(const void *address, size_t size, cudaMemoryAdvise advice,
                          cudaMemLocation location) {
  return apiCall([&] {
    for (auto &[start, hints] : hintsOf(address, size))
      advise(hints, advice, location);
  });
}

cudaError_t cudaMemRangeGetAttributes(void **data, size_t *dataSizes,
                                      cudaMemRangeAttribute *attributes, size_t count,
                                      const void *address, size_t size) {
  return apiCall([&] {
    require(data && dataSizes && attributes);
    const PageHints hints = commonHints(address, size);
    for (size_t index = 0; index < count; ++index)
      report(data[index], dataSizes[index], attributes[index], hints);
  });
}

cudaError_t cudaMemRangeGetAttribute(void *data, size_t dataSize, cudaMemRangeAttribute attribute,
                                     const void *address, size_t size) {
  return cudaMemRangeGetAttributes(&data, &dataSize, &attribute, 1, address, size);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t handle, void *address, size_t size,
                                     unsigned flags) {
  return apiCall([&] {
    Streams &streams = context().streams;
    const bool isLegacy = streams.isLegacy(streams.get(handle));
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
            (flags == cudaMemAttachSingle && !isLegacy));
    const Allocation &allocation = context().memory.get(address, cudaMemoryTypeManaged);
    require(address == allocation.base && (size == 0 || size == allocation.size));
  });
}
