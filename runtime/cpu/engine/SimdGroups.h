#pragma once

#include "runtime/cpu/SimdGroupAbi.h"
#include "runtime/cpu/engine/Engine.h"

#include <atomic>
#include <vector>

namespace warpcc::cpu {

/// A kernel whose SIMD groups often have to disband is faster on the reference engine.
struct SimdGroupHistory {
  bool favoursReference() const;

  std::atomic<uint64_t> blocks = 0, disbandedBlocks = 0;
};

/// A launch on the vector engine. One fiber of the reference engine, the carrier, runs all the SIMD groups
/// of a block. So that engine catches the faults, and finds room for blocks that wait for others.
class VectorGrid {
public:
  /// The kernel's vector code that is right for this launch, if it has any.
  static const VectorForm *chooseForm(const Launch &launch);

  VectorGrid(const Launch &launch, const VectorForm &form);

  /// A launch whose threads are the carriers.
  const Launch &carriers() const { return carrying; }

  /// Null unless the running fiber is a carrier.
  static const VectorGrid *running();

  const Launch &launch;
  const VectorForm &form;
  const std::vector<SimdGroupPlace> simdGroups;
  SimdGroupHistory *const
      history; ///< Null for `runBlocks`, whose SIMD groups always stay together.

private:
  static void carry(const std::byte *grid);
  void runBatches() const;
  void runAlongX(uint32_t blockCount) const;

  const Dim3 blocks; ///< The grid as the form sees it.
  KernelRecord kernel;
  Launch carrying;
  alignas(64) mutable std::atomic<uint64_t> nextBlock = 0;
};

/// Runs the context's block with `runSimdGroup`, on its carrier.
void runSimdGroupBySimdGroup(const VectorGrid &grid);

/// Whether WARPCC_LOG asks for a line about each launch.
bool logsLaunches();

} // namespace warpcc::cpu
