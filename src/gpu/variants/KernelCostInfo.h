#pragma once

#include "gpu/variants/VariantBuilder.h"

namespace warpcc {

/// What the cost model knows of a variant in coordinates.
struct KernelCostInfo {
  /// How the global accesses move as one coordinate does.
  struct AxisAccessInfo {
    bool isRead = false;
    /// Some access moves by a whole row, or more.
    bool crossesRows = false;
    /// Accesses that neighbouring threads make to distant addresses, weighted by loop depth.
    unsigned scattered = 0;
    /// Accesses that leave gaps between neighbouring threads, as in an array of structs.
    unsigned gapped = 0;
    /// Of the loads in the hottest loop: those that are the same for all, and those that are scattered.
    unsigned sharedInLoop = 0, scatteredInLoop = 0;
  };
  std::array<AxisAccessInfo, 3> axes;

  /// In roughly machine instructions, and in 32-bit words.
  unsigned size = 0, loadedWords = 0;
  unsigned accesses = 0;
  /// A low estimate of the memory that a thread adds to the launch: one access through each pointer.
  unsigned ownBytes = 0;
  bool hasLoops = false, hasAtomics = false;
  /// A load must wait for a store that might alias it.
  bool loadsAfterStore = false;
  unsigned storesInLoops = 0;
  /// Innermost loops whose loads may have to wait for their stores.
  unsigned waitingLoops = 0;

  /// The most deeply nested loop that reads global memory.
  struct HotLoop {
    unsigned size = 0, loads = 0, stores = 0;
    bool hasSlowPaths = false;
    /// Values that it carries from one iteration to the next, in words.
    unsigned carriedWords = 0;
    std::optional<LaunchExpr> length;
  };
  std::optional<HotLoop> loop;

  unsigned countReadAxes() const;
  /// Lanes run along the axis that coalesces best, and rows along the one that shares most.
  std::array<unsigned, 3> selectAxisOrder() const;
  /// How many of the user's threads one should stand for, if there is no loop.
  unsigned selectCoarseningFactor() const;
  /// Whether its loops store less, or wait less for their stores.
  bool improvesOn(const KernelCostInfo &before) const;
};

KernelCostInfo analyzeKernel(VariantBuilder &variantBuilder);

} // namespace warpcc
