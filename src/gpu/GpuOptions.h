#pragma once

#include "gpu/Architecture.h"
#include "passes/NumericMode.h"

#include <llvm/ADT/ArrayRef.h>

#include <set>

namespace warpcc {

/// What `--disable-opt` can switch off.
enum class Optimization {
  StraightLine,
  MemorySpaces,
  InlineUnroll,
  Speculation,
  SpaceAlias,
  DivideBypass,
  SeparatePointers,
  VectorLoads,
  DeepUnroll,
  Remap,
  SplitLoops,
  Tile,
  Prefetch,
  GatherAtomics,
  LaunchConstants,
  LaunchDivisors,
  NarrowOffsets,
};

struct OptimizationInfo {
  Optimization id;
  llvm::StringRef name, summary;
};

llvm::ArrayRef<OptimizationInfo> allOptimizations();

/// Everything that decides how one device module becomes PTX.
struct GpuOptions {
  Architecture architecture;
  /// 90 for PTX ISA 9.0.
  unsigned ptxVersion = 0;
  std::string libdevicePath;
  NumericMode numeric;
  bool optimize = true;
  /// Build variants of kernels, for the launch guard to choose from.
  bool variants = true;
  /// Variants check their accesses against the ranges that the guard computed.
  bool checkAccessRanges = false;
  /// Other modules may use this one's functions and variables, and define those that it lacks.
  bool relocatable = false;
  /// Keep the functions that no kernel calls.
  bool keepFunctions = false;
  /// The user promises that every pointer parameter of a kernel is `__restrict__`.
  bool restrictParameters = false;
  /// Run the IR verifier after every pass.
  bool verifyEach = false;
  /// Print the IR on stderr after each pass whose name contains this.
  std::string printAfter;
  std::set<Optimization> disabled;

  bool enabled(Optimization optimization) const { return !disabled.contains(optimization); }
};

} // namespace warpcc
