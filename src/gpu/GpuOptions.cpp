#include "gpu/GpuOptions.h"

namespace warpcc {

llvm::ArrayRef<OptimizationInfo> allOptimizations() {
  using enum Optimization;
  static constexpr OptimizationInfo table[] = {
      {StraightLine, "straight-line",
       "strength reduction, constant offsets split from addresses, n-ary reassociation"},
      {MemorySpaces, "memory-spaces", "inferring shared, global, constant and local addresses"},
      {InlineUnroll, "inline-unroll", "inlining and unrolling beyond what the source asks for"},
      {Speculation, "speculation", "hoisting cheap code out of branches, for straight-line"},
      {SpaceAlias, "space-alias", "pointers in different memory spaces do not alias"},
      {DivideBypass, "divide-bypass", "a 32-bit fast path for 64-bit division and remainder"},
      {SeparatePointers, "separate-pointers", "variants: register promotion and read-only loads"},
      {VectorLoads, "vector-loads", "variants: 16-byte loads along aligned rows"},
      {DeepUnroll, "deep-unroll", "variants: long loops unrolled with their loads first"},
      {Remap, "remap", "variants: coarsening, spreading and reshaping the grid"},
      {SplitLoops, "split-loops", "variants: a thread for each independent iteration of a loop"},
      {Tile, "tile", "variants: register tiles across threads that share operands"},
      {Prefetch, "prefetch", "variants: each block prefetches for a later one"},
      {GatherAtomics, "gather-atomics", "variants: integer atomics gathered in shared memory"},
      {LaunchConstants, "launch-constants",
       "variants: loops unrolled by constants that a launch passes"},
      {LaunchDivisors, "launch-divisors", "variants: multipliers for run-time divisors"},
      {NarrowOffsets, "narrow-offsets", "variants: unsigned offsets that do not wrap"},
  };
  return table;
}

} // namespace warpcc
