// The words for a bad access, and for a call that failed.
#include "runtime/check/Checker.h"
#include "runtime/check/MessageFormat.h"
#include "runtime/cpu/api/Cuda.h"
#include "runtime/cpu/engine/Grid.h"

namespace warpcc::check {

/// Addresses below this come from a null pointer and an index.
constexpr uintptr_t nullRange = 1U << 30U;

std::string Checker::describeKind(AccessTag stamp) const {
  const uint32_t flags = sites.of(stamp).flags;
  const char *strength = flags & BlockScope ? "block-scoped atomic "
                         : flags & Strong   ? "atomic or volatile "
                                            : "";
  return std::string(strength) + (flags & Writes ? "write" : "read");
}

std::string Checker::describeSize(const Access &access) const {
  return (sites.of(access.stamp).flags & Writes ? "a write of " : "a read of ") +
         counted(access.bytes, "byte");
}

static cpu::Dim3 blockOf(const Work &work, uint32_t clusterRank, uint32_t thread) {
  const auto [x, y, z] = work.cluster;
  const cpu::Dim3 cluster =
      cpu::indexOfRank(clusterRank, {work.grid.x / x, work.grid.y / y, work.grid.z / z});
  const cpu::Dim3 within = cpu::indexOfRank(thread / threadsPerBlock, work.cluster);
  return {cluster.x * x + within.x, cluster.y * y + within.y, cluster.z * z + within.z};
}

uint64_t Checker::keyOf(AccessTag stamp) const {
  if (const Site &site = sites.of(stamp); site.frame)
    return uintptr_t(&site);
  const Work &work = timeline.workOf(stamp);
  return work.call ? work.call->hash() : 0;
}

Note Checker::describe(AccessTag stamp, const std::string &lead) const {
  const Work &work = timeline.workOf(stamp);
  Trace trace = work.call ? *work.call : Trace{};
  if (!work.kernel && work.call)
    return {lead + " " + std::string(theCall) + ":", trace};
  // A kernel's frames come first, then those that launched it.
  trace.frame = sites.of(stamp).frame;
  if (!work.kernel)
    return {lead + " host code:", trace};
  const uint32_t thread = work.threadOf(stamp);
  return {lead + " kernel " + cpu::displayName(work.kernel) + ", block " +
              toString(blockOf(work, timeline.actorOf(stamp).cluster, thread)) + ", thread " +
              toString(cpu::indexOfRank(thread % threadsPerBlock, work.block)) + ":",
          trace};
}

std::string Checker::describeObject(const Access &access, const Region *region) const {
  if (region)
    return "byte " + std::to_string(access.address - region->base) + " of " + region->describe();
  const char *object = sites.of(access.stamp).object;
  return object ? object : "shared memory";
}

/// Between whom the race is, and what would order them.
static std::pair<const char *, const char *> explainRace(const Timeline &timeline, AccessTag a,
                                                         AccessTag b) {
  const Work &first = timeline.workOf(a), &second = timeline.workOf(b);
  if (!first.call || !second.call)
    return {"the host and the device",
            "launches and asynchronous copies return before they are done. Call "
            "cudaDeviceSynchronize or cudaStreamSynchronize before the host touches the memory."};
  if (&first != &second)
    return {"two streams", "put both in one stream, or make one wait for the other with "
                           "cudaEventRecord and cudaStreamWaitEvent."};
  if (a & b & strongBit)
    return {"two blocks", "an atomic with block scope is atomic only within its block. Use the "
                          "form without _block, or cuda::thread_scope_device."};
  const uint32_t apart = first.threadOf(a ^ b);
  if (timeline.actorOf(a) != timeline.actorOf(b) || apart >= threadsPerBlock)
    return {"two blocks",
            "__syncthreads() does not order blocks. Use atomics for both accesses, or split the "
            "kernel in two. Data that is handed over by a flag or lock needs __threadfence() "
            "before the flag is set."};
  if (apart >= cpu::lanesPerWarp)
    return {"two threads of a block",
            "put __syncthreads() between the two accesses, or use atomics for both."};
  return {"two threads of a warp",
          "a warp's threads need not move in step. Put __syncthreads() between the two accesses "
          "(__syncwarp() if only one warp shares the data), or use atomics for both."};
}

void Checker::reportRace(Access access, AccessTag earlier, const Region *region) {
  // Which got there first is luck. The host is the one to wait, and so is the later of two blocks.
  const Actor own = timeline.actorOf(access.stamp), other = timeline.actorOf(earlier);
  if (!timeline.workOf(earlier).call || (own.work == other.work && own.cluster < other.cluster))
    std::swap(access.stamp, earlier);
  const uint64_t key = keyOf(access.stamp), otherKey = keyOf(earlier);
  const uint32_t rank = timeline.actorOf(access.stamp).cluster;
  findings.add(Kind::Race, std::min(key, otherKey), std::max(key, otherKey), rank, [&] {
    const auto [parties, remedy] = explainRace(timeline, access.stamp, earlier);
    Finding finding{
        .message = std::string(parties) + " use " + describeObject(access, region) +
                   ", and nothing orders them",
        .notes = {describe(access.stamp, "The " + describeKind(access.stamp) + " is in"),
                  describe(earlier, "The other " + describeKind(earlier) + " is in")},
        .remedy = remedy};
    if (region)
      region->addHistory(finding);
    return finding;
  });
}

void Checker::reportUnwritten(const Access &access, const Region *region) {
  if (!seesAllWrites)
    return;
  report(Kind::Uninitialized, access.stamp, [&](Finding &finding) {
    finding.message = describeSize(access) + " from " + describeObject(access, region) +
                      ", which nothing has written";
    finding.remedy = region ? "new device memory is not zeroed. Fill it first, with cudaMemset, "
                              "cudaMemcpy or a kernel, and see that all of it is covered."
                            : "shared memory starts with garbage in every block. Write each "
                              "element, and call __syncthreads(), before any thread reads it.";
    if (region)
      region->addHistory(finding);
  });
}

void Checker::reportOverrun(const Access &access, int64_t offset, size_t objectBytes,
                            const std::string &object, const Region *region) {
  report(Kind::OutOfBounds, access.stamp, [&](Finding &finding) {
    finding.message = describeSize(access) + " " +
                      describeOverrun(offset, access.bytes, objectBytes) + " " + object;
    finding.remedy =
        sites.of(access.stamp).flags & DynamicShared
            ? "give the array's size, in bytes, as the third value between <<< and >>>."
        : region ? "test the index against the length, as in `if (i < n)`, and see that the "
                   "allocation's size is in bytes: n * sizeof(element)."
                 : "keep the index within the array, or declare a larger one.";
    if (region)
      region->addHistory(finding);
  });
}

void Checker::reportInvalid(const Access &access, const Region *region) {
  const bool isFreed = region && !region->liveBytes && region->bytes;
  if (region && !isFreed && !region->holds(access.address, access.bytes))
    return reportOverrun(access, access.address - region->base, region->bytes, region->describe(),
                         region);
  report(isFreed ? Kind::UseAfterFree : Kind::BadPointer, access.stamp, [&](Finding &finding) {
    if (isFreed) {
      finding.message =
          describeSize(access) + " uses " + region->describe() + " after it was freed";
      finding.remedy = "free memory only after its last use.";
    } else if (region) {
      finding.message = "the host makes " + describeSize(access) + " in " + region->describe();
      finding.remedy = "the host cannot follow a device pointer. Move the data with cudaMemcpy, "
                       "or allocate it with cudaMallocManaged.";
    } else if (access.address < nullRange) {
      finding.message =
          describeSize(access) + " at " + hex(access.address) + ", through a null pointer";
      finding.remedy = "see that the pointer was allocated, and that its cudaMalloc succeeded.";
    } else {
      finding.message =
          describeSize(access) + " at " + hex(access.address) + ", which is not device memory";
      finding.remedy = "a kernel cannot follow a pointer to the host's memory (from malloc, new or "
                       "a host variable), even inside a struct. Copy the data to memory from "
                       "cudaMalloc, or use cudaMallocManaged.";
    }
    if (region)
      region->addHistory(finding);
  });
}

void Checker::reportMisaligned(const Access &access, unsigned alignment) {
  report(Kind::Misaligned, access.stamp, [&](Finding &finding) {
    finding.message = "a " + describeKind(access.stamp) +
                      " needs an address that is a multiple of " + std::to_string(alignment) +
                      ", and this one is " + counted(access.address % alignment, "byte") +
                      " past one";
    finding.remedy = "cast a pointer to a wider type only at an offset that is a multiple of that "
                     "type's alignment, or copy the bytes with memcpy.";
  });
}

void Checker::reportFailedCall(const cpu::ApiError &error) {
  const auto address = uintptr_t(error.address);
  const Region *region = address ? regions.nearest(address) : nullptr;
  const bool isFreed = region && (!region->liveBytes || !region->freed.returnAddresses.empty());
  const bool isFree = address && error.bytes == 0;
  Kind kind = Kind::FailedCall;
  std::string cause = error.cause.empty() ? cudaGetErrorString(error.code) : error.cause;
  std::string remedy = "test the result of every CUDA call, and of cudaGetLastError() after a "
                       "launch. `warpcc doc " +
                       std::string(cudaGetErrorName(error.code)) + "` lists the usual causes.";
  if (isFree) {
    kind = Kind::BadFree;
    cause = !region                   ? "the pointer is not from a CUDA allocation"
            : isFreed                 ? region->describe() + " has been freed already"
            : address != region->base ? "the pointer is not the start of " + region->describe()
                                      : "this is not the call that frees " + region->describe();
    remedy = "free each allocation once, by the pointer that you were given: cudaFree for "
             "cudaMalloc, cudaFreeHost for cudaMallocHost, free for malloc.";
  } else if (isFreed) {
    kind = Kind::UseAfterFree;
    cause = region->describe() + " has been freed";
    remedy = "free memory only after its last use.";
  } else if (region && !region->holds(address, error.bytes)) {
    kind = Kind::OutOfBounds;
    cause = "a range of " + counted(error.bytes, "byte") + " " +
            describeOverrun(address - region->base, error.bytes, region->bytes) + " " +
            region->describe();
    remedy = "see that the count and the allocation's size agree. Both are in bytes.";
  } else if (address) {
    kind = Kind::BadPointer;
    remedy = "the destination comes first, then the source. See that the direction matches them, "
             "or pass cudaMemcpyDefault.";
  }
  const Trace trace = Trace::ofHost();
  findings.add(kind, trace.hash(), error.code, 0, [&] {
    Finding finding{.message = std::string(theCall) + " failed with " +
                               cudaGetErrorName(error.code) + ": " + cause,
                    .notes = {{"", trace}},
                    .remedy = remedy};
    if (region)
      region->addHistory(finding);
    return finding;
  });
}

} // namespace warpcc::check
