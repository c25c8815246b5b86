#include "runtime/check/Regions.h"

#include "runtime/check/MessageFormat.h"
#include "runtime/cpu/api/Cuda.h"

#include <sys/mman.h>

namespace warpcc::check {

constexpr size_t arenaBytes = size_t{1} << arenaBits;
constexpr size_t pageBytes = 4096, minGapBytes = 64 * 1024;

/// A core dump would take hours to walk through the arena.
static bool mapZeros(uintptr_t start, size_t bytes, int placement) {
  void *wanted = reinterpret_cast<void *>(start);
  return mmap(wanted, bytes, PROT_READ | PROT_WRITE,
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | placement, -1, 0) == wanted &&
         madvise(wanted, bytes, MADV_DONTDUMP) == 0;
}

Regions::Regions() {
  if (!mapZeros(arenaStart, arenaBytes, MAP_FIXED_NOREPLACE))
    cpu::fatal("--check cannot reserve its 16 TiB of address space: lift `ulimit -v`, and leave "
               "out -fsanitize");
}

std::byte *Regions::allocate(size_t bytes) {
  if (bytes > arenaBytes)
    return nullptr;
  const size_t size = cpu::roundUp(bytes, pageBytes), gap = std::max(size, minGapBytes);
  const uintptr_t base = arenaEnd + gap;
  if (base + size + gap > arenaStart + arenaBytes)
    return nullptr;
  arenaEnd = base + size + gap;
  return reinterpret_cast<std::byte *>(base);
}

void Regions::deallocate(std::byte *base, size_t bytes) {
  mapZeros(uintptr_t(base), cpu::roundUp(bytes, pageBytes), MAP_FIXED);
}

Region &Regions::add(const void *base, size_t bytes, Region::Type type) {
  const auto start = uintptr_t(base);
  // The host's heap does use addresses again.
  if (const Region *earlier = find(start))
    byBase.erase(earlier->base);
  byBase.erase(byBase.lower_bound(start), byBase.lower_bound(start + bytes));
  return *(byBase[start] = &all.emplace_back(Region{start, bytes, type}));
}

Region *Regions::find(uintptr_t address) const {
  auto after = byBase.upper_bound(address);
  Region *region = after == byBase.begin() ? nullptr : std::prev(after)->second;
  return region && address - region->base < std::max<size_t>(region->bytes, 1) ? region : nullptr;
}

Region *Regions::nearest(uintptr_t address) const {
  constexpr size_t nearby = 64;
  Region *best = nullptr;
  size_t shortest = isInArena(address) ? arenaBytes : nearby;
  auto consider = [&](Region *region, size_t distance) {
    if (distance < shortest)
      std::tie(best, shortest) = std::tie(region, distance);
  };
  auto after = byBase.upper_bound(address);
  if (after != byBase.begin()) {
    Region *before = std::prev(after)->second;
    consider(before, address - std::min(address, before->base + before->bytes));
  }
  if (after != byBase.end())
    consider(after->second, after->first - address);
  return best;
}

void Region::retire() {
  liveBytes = 0;
  heldByProgram = false;
  shadow = {};
}

std::string Region::describe() const {
  constexpr const char *types[] = {"device", "managed", "pinned", "registered host", "device heap"};
  return (type == Variable ? description : "the " + std::string(types[type]) + " allocation") +
         (" of " + counted(bytes, "byte"));
}

void Region::addHistory(Finding &finding) const {
  const std::string by = type == DeviceHeap ? "a kernel" : std::string(theCall);
  if (type != Variable)
    finding.notes.push_back({"It was allocated by " + by + ":", made});
  if (freed.frame || !freed.returnAddresses.empty())
    finding.notes.push_back({"It was freed by " + by + ":", freed});
}

std::string describeOverrun(int64_t offset, size_t bytes, size_t objectBytes) {
  if (offset < 0)
    return "starts " + counted(-uint64_t(offset), "byte") + " before";
  if (size_t(offset) < objectBytes)
    return "runs " + counted(bytes - (objectBytes - offset), "byte") + " past the end of";
  return size_t(offset) == objectBytes
             ? "starts just past the end of"
             : "starts " + counted(offset - objectBytes, "byte") + " past the end of";
}

} // namespace warpcc::check
