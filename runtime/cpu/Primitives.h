// What device code that was built for the CPU calls and reads. The compiler reduces every PTX
// instruction to plain IR and these primitives, and takes their types from this header.
#pragma once

#include "runtime/cpu/Abi.h"

namespace warpcc::cpu {

constexpr uint32_t lanesPerWarp = 32;
constexpr uint32_t barriersPerBlock = 16;

/// A shared address is an offset into the window of the block's cluster, in which each block has a
/// slot of this size. As on a GPU it fits 32 bits, and the slot's first bytes are not the user's.
constexpr uint32_t sharedSlotBytes = 1024 * 1024;
constexpr uint32_t reservedSharedBytes = 1024;
/// The part of those bytes from here on is for cooperative groups.
constexpr uint32_t groupScratchStart = 512;

/// Shared variables that kernels of other objects can reach are laid out by the linker, in this
/// section. A variable's offset in it gives its place in the upper half of the slot.
constexpr const char *linkedSharedSection = "warpcc_shared";
constexpr uint32_t linkedSharedStart = sharedSlotBytes / 2;

/// Constant variables lie in this section, so that their addresses can be told from others.
constexpr const char *constantSection = "warpcc_constant";

/// Left on every stack for the runtime's functions, signal frames, and calls made from a debugger.
constexpr uint64_t runtimeStackBytes = 112 * 1024;

struct ThreadContext {
  Dim3 threadIdx;
  uint32_t rank; ///< Within the block.
  std::byte *stackBottom, *stackTop;
};

struct BlockContext {
  Dim3 blockIdx, blockDim, gridDim, clusterDim;
  std::byte *sharedWindow;
  std::byte *shared; ///< The block's slot in the window.
  std::byte *dynamicShared;
  const std::byte *params;
  uint32_t paramBytes;
  uint32_t sharedWindowBytes;
  uint32_t sharedOrigin; ///< The slot, as a shared address.
  uint32_t dynamicSharedStart, dynamicSharedBytes;
  uint32_t sharedEnd; ///< Within the slot, as is `dynamicSharedStart`.
  uint32_t clusterRank, explicitCluster;
  uint32_t worker, workerCount;
  uint64_t gridId;
  void *gridWorkspace; ///< Null unless the launch is cooperative.
};

/// The device thread that a host thread is running. A device thread never moves to another host
/// thread and always finds the same `thread` and `block` here.
struct DeviceContext {
  ThreadContext thread;
  BlockContext block;
  uint64_t position; ///< Passes a call's place in the program to the callee.
};

enum class BarrierOp : uint32_t { Sync, Arrive, Count, All, Any };

enum class WarpOp : uint32_t {
  Sync,
  Shuffle, ///< The value of the lane that `argument` names.
  Ballot,
  Members, ///< The lanes of the mask that have not exited.
  Match,
  Add,
  And,
  Or,
  Xor,
  SignedMin,
  SignedMax,
  UnsignedMin,
  UnsignedMax,
  Multiply,
};

enum class Rounding : uint32_t { Nearest, Zero, Down, Up, NearestAway };
enum class RoundedOp : uint32_t { Add, Multiply, Fma, Divide, Sqrt };

enum class MemorySpace : uint32_t { Generic, Global, Shared, Cluster, Constant, Local };

enum class MatrixElement : uint8_t {
  F64,
  F32,
  TF32,
  F16,
  BF16,
  E4M3,
  E5M2,
  S32,
  S8,
  U8,
  S4,
  U4,
  B1
};
enum class MatrixRole : uint8_t { A, B, Accumulator };
enum class MatrixMode : uint8_t { Plain, Saturate, XorPopc };

/// D (m by n) = A (m by k) * B (k by n) + C.
struct MatrixShape {
  uint16_t m, n, k;
};

/// The most elements that an input has, and that a result has.
constexpr unsigned maxMatrixElements = 16 * 256, maxMatrixResults = 16 * 16;

/// One matrix, spread over the registers of a warp.
struct MatrixFragment {
  MatrixShape shape;
  MatrixRole role;
  MatrixElement element;
  uint16_t bytes; ///< Of each lane's registers.
};

struct MatrixProduct {
  MatrixFragment d, a, b, c; ///< A lane's registers lie in memory in this order.
  uint16_t mode;             ///< A MatrixMode.
};

} // namespace warpcc::cpu

// A `site` is "file:line" or null, and always comes last.
#pragma GCC visibility push(default)
extern "C" {

[[gnu::tls_model(
    "initial-exec")]] extern constinit thread_local warpcc::cpu::DeviceContext __warpcc_context;

/// A `count` of 0 waits for every thread of the block that has not exited.
uint32_t __warpcc_barrier(warpcc::cpu::BarrierOp op, uint32_t id, uint32_t count,
                          uint32_t predicate, const char *site);
void __warpcc_cluster_arrive();
void __warpcc_cluster_wait(const char *site);

/// Waits for the lanes of `mask`, and combines their values.
uint64_t __warpcc_warp(warpcc::cpu::WarpOp op, uint32_t mask, uint64_t value, uint32_t argument,
                       const char *site);

/// Waits until no lane of the warp is at an earlier position, and returns the lanes that go on
/// together. `polling` says that the thread may be waiting for another, which must get its turn.
uint32_t __warpcc_converge(uint64_t position, uint32_t polling);

[[noreturn]] void __warpcc_exit();
[[noreturn]] void __warpcc_trap(const char *site);
[[noreturn]] void __warpcc_stack_overflow();

/// The halves of `__assertfail`, between which the other lanes of a SIMD group report.
void __warpcc_report_assertion(const char *condition, const char *file, uint32_t line,
                               const char *function);
[[noreturn]] void __warpcc_fail_assertion();

/// Faults unless the access lies in `space`, whose addresses it uses. `sectionBytes` is the size of
/// the section that holds the space's variables, if it has one.
void __warpcc_check_access(warpcc::cpu::MemorySpace space, uint64_t address, uint64_t size,
                           uint32_t alignment, uint64_t sectionBytes, const char *site);

void __warpcc_mbarrier_init(uint64_t *barrier, uint32_t count);
/// Adds to the bytes that the phase waits for, then arrives. Returns the state before.
uint64_t __warpcc_mbarrier_update(uint64_t *barrier, int32_t bytes, uint32_t arrivals,
                                  uint32_t drops);
uint32_t __warpcc_mbarrier_test(const uint64_t *barrier, uint32_t parity);
uint32_t __warpcc_mbarrier_pending(uint64_t state);

/// A `stride` of 0 means that the matrix is dense.
void __warpcc_matrix_load(const warpcc::cpu::MatrixFragment *fragment, void *registers,
                          const void *memory, uint32_t stride, uint32_t rowMajor, const char *site);
void __warpcc_matrix_store(const warpcc::cpu::MatrixFragment *fragment, const void *registers,
                           void *memory, uint32_t stride, uint32_t rowMajor, const char *site);
void __warpcc_matrix_multiply(const warpcc::cpu::MatrixProduct *product, void *registers,
                              const char *site);

double __warpcc_rounded(warpcc::cpu::RoundedOp op, warpcc::cpu::Rounding rounding, double a,
                        double b, double c);
uint32_t __warpcc_find_nth_set(uint32_t mask, uint32_t base, int32_t offset);
uint64_t __warpcc_nanoseconds();

// Device code's C library: each stands in for the function that its name ends with.
int __warpcc_vprintf(const char *format, const void *arguments);
[[noreturn]] void __warpcc___assertfail(const char *condition, const char *file, uint32_t line,
                                        const char *function, size_t charSize);
void *__warpcc_malloc(size_t bytes);
void *__warpcc___cuda_syscall_aligned_malloc(size_t bytes, size_t alignment);
void __warpcc_free(void *memory);
[[noreturn]] void __warpcc___cxa_pure_virtual();
}
#pragma GCC visibility pop
