// How a kernel's failures are caught and worded.
#include "runtime/check/MessageFormat.h"
#include "runtime/cpu/engine/Cluster.h"
#include "runtime/cpu/engine/SimdGroups.h"

#include <climits>
#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <map>

namespace warpcc::cpu {

static std::string at(const char *site) { return site ? " at " + std::string(site) : ""; }

/// A SIMD group that spans rows of its block leaves the thread's rank in x.
static Dim3 reportingThread() {
  Dim3 thread = __warpcc_context.thread.threadIdx, block = __warpcc_context.block.blockDim;
  return thread.x < block.x ? thread : indexOfRank(thread.x, block);
}

/// Vector code cannot tell the lane that touched memory, nor the block of a SIMD group that spans several.
static std::string describeCulprit(FaultKind kind) {
  const VectorGrid *simdGroups = VectorGrid::running();
  std::string block = ", block " + toString(__warpcc_context.block.blockIdx);
  bool spansBlocks = simdGroups && simdGroups->form.layout == SimdGroupLayout::Grid;
  if (!spansBlocks && (!simdGroups || kind != FaultKind::IllegalAddress))
    return block + ", thread " + toString(reportingThread());
  return (spansBlocks ? "" : block) + "; run with WARPCC_CPU_ENGINE=reference to name the thread";
}

void raiseFault(FaultKind kind, const char *format, ...) {
  char what[PATH_MAX];
  va_list values;
  va_start(values, format);
  vsnprintf(what, sizeof what, format, values);
  va_end(values);
  Cluster &cluster = *Cluster::running();
  cluster.grid().fail(kind, what + ("\n  in kernel " + cluster.grid().kernelName()) +
                                describeCulprit(kind));
  cluster.abandon(kind);
}

static std::string describeWait(const Warp &warp, const Thread &thread) {
  if (warp.exchanging & thread.bit())
    return "for the lanes of mask " + check::hex(thread.mask) + at(thread.site);
  if (warp.atClusterBarrier & thread.bit())
    return "for the cluster" + at(thread.site);
  return "for " + (thread.mask ? std::to_string(thread.mask) + " threads" : "the block") +
         " in barrier " + std::to_string(thread.argument) + at(thread.site);
}

std::string Cluster::describeDeadlock() const {
  std::string report = "deadlock in kernel " + owner->kernelName();
  for (const Block &block : blocks) {
    std::map<std::string, std::vector<Dim3>> waiters;
    for (const Warp &each : block.warps)
      for (unsigned lane : Lanes{each.live})
        waiters[describeWait(each, each.lanes[lane])].push_back(each.lanes[lane].context.threadIdx);
    for (const auto &[wait, threads] : waiters)
      report += "\n  block " + toString(block.context.blockIdx) + ": thread " +
                toString(threads[0]) +
                (threads.size() > 1 ? " and " + std::to_string(threads.size() - 1) + " more wait "
                                    : " waits ") +
                wait;
  }
  return report;
}

static struct sigaction hostActions[NSIG];

/// Does what would have happened without us.
static void passToHost(int signal, siginfo_t *info, void *machine) {
  const struct sigaction &action = hostActions[signal];
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
    sigaction(signal, &action, nullptr);
    raise(signal);
  } else if (action.sa_flags & SA_SIGINFO) {
    action.sa_sigaction(signal, info, machine);
  } else {
    action.sa_handler(signal);
  }
}

static void onSignal(int signal, siginfo_t *info, void *machine) {
  bool sentByProcess = info->si_code <= 0;
  if (!Cluster::running() || sentByProcess)
    return passToHost(signal, info, machine);
  if (signal == SIGILL)
    raiseFault(FaultKind::IllegalInstruction,
               "illegal instruction, or code that cannot be reached");
  // The processor gives no address for a misaligned vector access or a non-canonical pointer.
  if (info->si_code == SI_KERNEL)
    raiseFault(FaultKind::IllegalAddress, "access through a wild or misaligned pointer");
  raiseFault(FaultKind::IllegalAddress, "illegal memory access at address 0x%lx",
             uintptr_t(info->si_addr));
}

void installFaultHandlers() {
  struct sigaction action{};
  action.sa_sigaction = onSignal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER; // The handler leaves by a fiber switch.
  for (int signal : {SIGSEGV, SIGBUS, SIGILL})
    sigaction(signal, &action, &hostActions[signal]);
}

} // namespace warpcc::cpu

using namespace warpcc::cpu;

void __warpcc_trap(const char *site) {
  raiseFault(FaultKind::Trap, "trap%s%s", site ? " at " : "", site ? site : "");
}
void __warpcc_stack_overflow() { raiseFault(FaultKind::IllegalAddress, "stack overflow"); }

void __warpcc___cxa_pure_virtual() {
  raiseFault(FaultKind::Trap, "call of a pure virtual function");
}

/// The name of the space, if the access leaves it.
static const char *spaceLeft(MemorySpace space, uint64_t address, uint64_t size,
                             uint64_t sectionBytes) {
  const auto &[thread, block, position] = __warpcc_context;
  auto within = [&](uint64_t start, uint64_t end) {
    return address >= start && address <= end && size <= end - address;
  };
  auto withinSlot = [&](uint64_t origin) {
    return within(origin + groupScratchStart, origin + block.sharedEnd) ||
           within(origin + linkedSharedStart, origin + linkedSharedStart + sectionBytes);
  };
  auto window = uintptr_t(block.sharedWindow), stack = uintptr_t(thread.stackBottom);
  uint64_t stackBytes = thread.stackTop - thread.stackBottom;
  switch (space) {
  case MemorySpace::Generic:
    return nullptr;
  case MemorySpace::Global:
    return within(window, window + block.sharedWindowBytes) || within(stack, stack + stackBytes)
               ? "global memory"
               : nullptr;
  case MemorySpace::Shared:
    return withinSlot(block.sharedOrigin) ? nullptr : "the block's shared memory";
  case MemorySpace::Cluster:
    return address < block.sharedWindowBytes && withinSlot(address - address % sharedSlotBytes)
               ? nullptr
               : "the cluster's shared memory";
  case MemorySpace::Constant:
    return within(0, sectionBytes) ? nullptr : "constant memory";
  case MemorySpace::Local:
    return within(0, stackBytes) ? nullptr : "the thread's local memory";
  }
  __builtin_unreachable();
}

void __warpcc_check_access(MemorySpace space, uint64_t address, uint64_t size, uint32_t alignment,
                           uint64_t sectionBytes, const char *site) {
  if (size == 0)
    return;
  const char *preposition = site ? " at " : "", *place = site ? site : "";
  if (const char *name = spaceLeft(space, address, size, sectionBytes)) [[unlikely]]
    raiseFault(
        space == MemorySpace::Global ? FaultKind::InvalidAddressSpace : FaultKind::IllegalAddress,
        "%lu-byte access to 0x%lx%s%s lies outside %s", size, address, preposition, place, name);
  if (address & (alignment - 1)) [[unlikely]]
    raiseFault(FaultKind::MisalignedAddress, "misaligned %lu-byte access to 0x%lx%s%s", size,
               address, preposition, place);
}

void __warpcc_report_assertion(const char *condition, const char *file, uint32_t line,
                               const char *function) {
  Dim3 block = __warpcc_context.block.blockIdx, thread = reportingThread();
  fprintf(stderr, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", file,
          line, function, block.x, block.y, block.z, thread.x, thread.y, thread.z, condition);
}

void __warpcc___assertfail(const char *condition, const char *file, uint32_t line,
                           const char *function, size_t) {
  __warpcc_report_assertion(condition, file, line, function);
  __warpcc_fail_assertion();
}

void __warpcc_fail_assertion() {
  Cluster &cluster = *Cluster::running();
  cluster.converge(0, false); // The other lanes of the warp get to report too.
  cluster.abandon(FaultKind::Assert);
}
