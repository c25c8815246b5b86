// The checks on a kernel's malloc and free.
#include "runtime/check/GridChecker.h"

using namespace warpcc::check;

void __warpcc_check_malloc(const void *address, uint64_t bytes) {
  if (!address)
    return;
  const RunningThread thread;
  Region &region = thread.cluster.checker.regions.add(address, bytes, Region::DeviceHeap);
  region.made = {thread->at->frame};
  region.heldByProgram = true;
}

void *__warpcc_check_free(void *address) {
  const RunningThread thread;
  Checker &checker = thread.cluster.checker;
  Region *region = checker.regions.find(uintptr_t(address));
  const bool isFromMalloc =
      region && region->type == Region::DeviceHeap && region->base == uintptr_t(address);
  if (isFromMalloc && region->heldByProgram) {
    region->freed = {thread->at->frame};
    region->retire();
    return address;
  }
  if (!address || (!region && !checker.seesAllWrites))
    return address;
  checker.report(Kind::BadFree, thread.stamp(), [&](Finding &finding) {
    finding.message = isFromMalloc ? region->describe() + " has been freed already"
                                   : "the pointer is not one that malloc or new gave a kernel";
    finding.remedy = "let one thread free each allocation, once. Memory from cudaMalloc is for "
                     "cudaFree.";
    if (region)
      region->addHistory(finding);
  });
  return nullptr;
}

void __warpcc_check_unseen_writes() { RunningThread().cluster.checker.seesAllWrites = false; }
