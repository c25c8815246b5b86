// The variant transforms. The comment at the top of each one's file says why it is correct. A transform
// returns false if it is not applicable or not legal.
#pragma once

#include "gpu/GpuOptions.h"
#include "gpu/variants/VariantBuilder.h"
#include "passes/Polynomial.h"

#include <llvm/Analysis/LoopInfo.h>

namespace warpcc {

// SpecializeArguments.cpp

bool hasLaunchConstants(const llvm::Function &kernel);

/// Assumes the constants that the source's launches pass. Returns whether a loop has gone with them.
bool specializeArguments(VariantBuilder &variantBuilder, const GpuOptions &options);

// IterationSpace.cpp

/// Along one axis. It leaves room to round a grid up.
constexpr int64_t maxCoordinateCount = INT32_MAX - (1 << 20);

/// Why the kernel's threads must stay where the user put them, or null.
const char *findRemappingBlocker(llvm::Function &kernel);

/// Restates the kernel as a function of its coordinates, over just the threads that do anything.
/// Returns whether it also reads `threadIdx` or `blockIdx` on their own.
bool rewriteOverIterationSpace(VariantBuilder &variantBuilder);

/// Drops grid-stride loops, for launches that are large enough to make them run once.
bool dropGridStrideLoops(VariantBuilder &variantBuilder);

// ParallelizeLoop.cpp

/// Makes the outer loop's iterations the coordinates of an unused axis. Pointers must be separate.
bool parallelizeLoop(VariantBuilder &variantBuilder, unsigned axis);

// Remap.cpp

struct ThreadMapping {
  /// The axes along which the new grid's x, y and z run.
  std::array<unsigned, 3> axes;
  /// How many of the user's threads each new one stands for, along the new x and y.
  std::array<unsigned, 2> tile = {1, 1};
  std::array<unsigned, 2> block;
  /// For blocks of part of a warp: how many of its lanes to use, at most `block[0]`.
  std::optional<LaunchExpr> lanes;
};

bool remap(VariantBuilder &variantBuilder, const ThreadMapping &mapping);

// ThreadInterleaver.cpp

/// One of the user's threads.
struct ThreadCopy {
  std::array<llvm::Value *, 3> coordinates;
  /// False where a neighbour's tile overlaps this one, and the neighbour does the writing.
  llvm::Value *isOwned;
};

/// Replaces the code from `body` on with one that does the work of all `copies`, which are listed
/// row by row. It continues from the end of `from`.
bool interleaveThreads(VariantBuilder &variantBuilder, llvm::BasicBlock &body,
                       llvm::BasicBlock &from, const ThreadMapping &mapping,
                       llvm::ArrayRef<ThreadCopy> copies);

// AssumeNoAlias.cpp

/// Assumes that what the kernel writes through one pointer it reaches through no other.
bool assumeNoAlias(VariantBuilder &variantBuilder);

// AlignPointers.cpp

constexpr int64_t vectorBytes = 16;

/// The largest power of two, up to `vectorBytes`, that a term is known to be a multiple of.
int64_t knownMultiple(const Monomial &monomial, int64_t coefficient,
                      const llvm::DataLayout &layout);

/// Assumes that pointers are aligned, where that lets neighbouring accesses merge.
bool alignPointers(VariantBuilder &variantBuilder);

// UnrollAndHoistLoads.cpp

struct DeepUnrolling {
  /// How many registers to fill with loads that are in flight.
  unsigned registers;
  /// Assume that rows are aligned, and read them 16 bytes at a time.
  bool vectorLoads;
  /// Also unroll the loops that have branches, or a run-time step.
  bool anyLoop = false;
};

bool unrollAndHoistLoads(VariantBuilder &variantBuilder, DeepUnrolling how);

// InsertPrefetches.cpp

/// Has each block prefetch for the one that starts `distance` places later. No load may be in a loop.
bool insertPrefetches(VariantBuilder &variantBuilder, LaunchExpr distance);

// NarrowOffsets.cpp

enum class Offsets { InLoops, All };

/// Assumes that unsigned offsets do not wrap.
bool narrowOffsets(VariantBuilder &variantBuilder, Offsets which);

// StrengthReduceDivision.cpp

bool strengthReduceDivisions(VariantBuilder &variantBuilder);

// PrivatizeAtomics.cpp

/// For a variant in coordinates, of which it uses one, and whose pointers are separate.
bool privatizeAtomics(VariantBuilder &variantBuilder, unsigned axis);

} // namespace warpcc
