// What code that was built with --check tells the checker. The compiler emits these records field
// by field, and takes the types of the calls from this header.
#pragma once

#include "runtime/cpu/Abi.h"

namespace warpcc::check {

/// All that the runtime API allocates lies in one range, which host code tests for inline.
constexpr unsigned arenaBits = 44;
constexpr uint64_t arenaStart = uint64_t{2} << arenaBits;

/// The checker remembers accesses to each word of this size.
constexpr unsigned wordBytes = 4;

/// One access, from the high bits down: its moment, which is a time plus the thread's number; the
/// site's id; whether it is strong; and a mask of the word's bytes. 0 is no access.
using AccessTag = uint64_t;
constexpr unsigned siteShift = wordBytes + 1, momentShift = 22;
constexpr AccessTag wholeWord = (1U << wordBytes) - 1, strongBit = 1U << wordBytes;

/// A thread's number is its rank in its block, plus this for each earlier block of its cluster.
constexpr uint32_t threadsPerBlock = 1024;

/// Equals a word's mark while further plain reads of the word can tell the checker nothing.
using Mark = uint32_t;

struct Frame {
  const char *function, *file;
  const Frame *caller; ///< Where the function was inlined, or null.
  uint32_t line;
};

enum SiteFlags : uint32_t {
  Writes = 1U << 0U,
  /// Atomic or volatile, which PTX calls strong.
  Strong = 1U << 1U,
  /// Strong only among the threads of a block or cluster.
  BlockScope = 1U << 2U,
  /// The thread uses what a strong access finds, so it may be waiting for a signal.
  Observes = 1U << 3U,
  Releases = 1U << 4U,
  /// Reads a value, and not just bytes that may be a struct's padding.
  NeedsValue = 1U << 5U,
  /// The object is a local variable or never changes, so only its bounds matter.
  Private = 1U << 6U,
  /// The object is the `extern __shared__` array, whose size the launch gives.
  DynamicShared = 1U << 7U,
  /// A thread gets here at most once, and a barrier may come before it.
  RunsOnce = 1U << 8U,
  /// Compiled code tries to check the access by itself, if the site has a view.
  WantsView = 1U << 9U,
};

struct Region;
struct WatchedCluster;

/// A shadow, as the shortcuts use it.
struct Cells {
  uintptr_t marks;                ///< Plus a word's address, this is the address of its mark.
  uintptr_t writes, kept, latest; ///< The same, with twice the word's address.
  AccessTag floor;       ///< Every access before this one is ordered before the running thread.
  AccessTag lowestWrite; ///< A word whose write is lower has not been initialised.
  Mark mark;
  bool isReadOnly;    ///< The grid writes none of the words, so one read settles a word.
  bool isUndisturbed; ///< Also, all are initialised, and all other work has finished.
  bool isContended;   ///< Other host threads may be writing these cells.
};

/// The region that a site has been found to use, during one launch.
struct View {
  /// An access fits if it starts at a lower offset. This is set last, and is 0 in a closed view.
  uint64_t limit;
  uintptr_t start;
  uint64_t bytes;
  Cells cells;
};

/// The cluster that a host thread is running.
struct Running {
  AccessTag now;
  Cells shared;
  WatchedCluster *cluster;
};

/// One instruction.
struct Site {
  const Frame *frame;
  const char *object; ///< Describes the variable that is accessed, if the compiler knows it.
  uint64_t objectBytes;
  uint32_t flags, alignment;

  // The checker's own, and zero at first.
  AccessTag stampBits; ///< What the site adds to a stamp.
  Region *lastRegion;
  View view;
};

/// A variable or constant of device code.
struct Global {
  const void *address;
  uint64_t bytes;
  const char *description;
};

/// A pointer that a kernel writes through: a variable's address, or else some bytes of a parameter.
struct Target {
  const void *variable;
  uint32_t param, offset;
};

struct KernelFacts {
  cpu::KernelHandle kernel;
  const Target *targets;
  uint32_t targetCount;
  uint32_t writesElsewhere;
  /// Its blocks may signal to one another or use the heap, so the order in which they run matters.
  uint32_t communicates;
};

} // namespace warpcc::check

#pragma GCC visibility push(default)
extern "C" {

[[gnu::tls_model(
    "initial-exec")]] extern constinit thread_local warpcc::check::Running __warpcc_check_running;

/// Turns checking on, before the program's own constructors run. The directories, one to a line, hold
/// headers that are not the user's.
void __warpcc_check_module(const warpcc::check::Global *globals, uint64_t globalCount,
                           const warpcc::check::KernelFacts *kernels, uint64_t kernelCount,
                           const char *systemDirectories);

/// `base` is the pointer that `address` was computed from. Returns the address to use, which for
/// an invalid access is a harmless one.
void *__warpcc_check_memory(warpcc::check::Site *site, void *address, uint64_t bytes,
                            const void *base);
/// For a plain access that is known to be valid, and is of whole words or within one.
void __warpcc_check_read(warpcc::check::Site *site, void *address, uint64_t bytes,
                         const warpcc::check::Cells *cells);
void __warpcc_check_write(warpcc::check::Site *site, void *address, uint64_t bytes,
                          const warpcc::check::Cells *cells);
void __warpcc_check_host_memory(warpcc::check::Site *site, const void *address, uint64_t bytes);

/// Comes before a call of the engine, so that a report can say where the thread is.
void __warpcc_check_at(warpcc::check::Site *site);
void __warpcc_check_warp_mask(uint32_t mask);
/// Follows a shuffle whose result the thread is sure to use.
void __warpcc_check_shuffle_used();

/// Follows a turn of a loop that polls. An idle turn changed nothing, and was not the loop's first.
/// `readsOutside` is false if no memory but the cluster's own steers the loop.
void __warpcc_check_turn(warpcc::check::Site *site, uint32_t wasIdle, uint32_t readsOutside);
/// Follows an idle turn of a loop that lets no other thread run.
void __warpcc_check_endless_loop(warpcc::check::Site *site);

void __warpcc_check_fence(uint32_t blockScope);
/// The two halves of a barrier that is not a whole block's. `key` tells barriers apart.
void __warpcc_check_arrive(uint64_t key);
void __warpcc_check_depart(uint64_t key);

void __warpcc_check_malloc(const void *address, uint64_t bytes);
/// Returns the address to free, which is null if it must not be.
void *__warpcc_check_free(void *address);
/// A kernel asks for a copy or a fill, which the checker does not follow.
void __warpcc_check_unseen_writes();
}
#pragma GCC visibility pop
