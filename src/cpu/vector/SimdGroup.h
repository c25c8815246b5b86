// A SIMD group is the threads that run as the lanes of one vector. `SimdGroupLayout` says which they are: as a
// rule neighbours in x, so that threadIdx.y and .z are the same for all, whatever the block's shape.
#pragma once

#include "cpu/DeviceBuilder.h"
#include "passes/PassRunner.h"
#include "runtime/cpu/SimdGroupAbi.h"

namespace warpcc::cpu::vector {

/// The arguments of the function that runs one thread, and of the one that runs its SIMD group.
enum SimdGroupArgument : unsigned {
  Params,
  BlockX,  ///< blockIdx.x, or which SIMD group of the grid's row this is.
  Column,  ///< Which SIMD group of the block's row this is.
  Row,     ///< threadIdx.y
  Plane,   ///< threadIdx.z
  Lanes,   ///< The thread's lane; for a SIMD group, the mask of the lanes that hold a thread.
  Locals,  ///< The local variables that are in memory.
  Frame,   ///< The values that outlast a stop.
  Signals, ///< SimdGroupSignals
  Resume,  ///< How many stops come before the place to go on from, in the function's text.
  ArgumentCount,
};

constexpr llvm::Align simdGroupAlignment = llvm::Align::Constant<simdGroupMemoryAlignment>();

/// How far from an active lane's address an idle lane may touch shared or local memory. Nothing that
/// a thread uses lies nearer to the start of the shared window.
constexpr uint32_t maxOverrun = groupScratchStart;

struct SimdGroup {
  /// The processor has registers of 512 bits, and masks for every operation.
  bool hasMaskRegisters = false;
  SimdGroupLayout layout = SimdGroupLayout::Rows;
  unsigned width = lanesPerWarp;
  /// Runs one thread, until `widen` makes it run them all.
  llvm::Function *function = nullptr;
  bool usesRows = false;
  /// The runtime has a say in when it goes on: it polls, or its lanes may have to part.
  bool waits = false;
  bool isStreaming = false, hasStops = false;
  uint64_t localBytes = 0, frameBytes = 0;
};

/// Why a kernel is left to the reference engine: the rest of a sentence that begins with "it".
struct Obstacle {
  std::string reason;
  const llvm::Instruction *place = nullptr;
};

/// The first argument of a barrier or of a warp's exchange.
template <class Op> Op operationOf(const llvm::CallInst &call) {
  return Op(llvm::cast<llvm::ConstantInt>(call.getArgOperand(0))->getZExtValue());
}

/// Which member of the Context the load or store is for.
std::optional<size_t> contextOffset(const llvm::Value *access);

/// Whether the pointer leads into the block's shared memory.
bool pointsToShared(const llvm::Value *pointer);

/// The mask of the first `count` lanes. `count` is signed, and may be any number.
IrValue firstLanes(IrValue count, unsigned width);

/// Marks where a SIMD group returns to let others run.
llvm::FunctionCallee stopMarker(llvm::Module &module);

class Divergence;

// The steps, in their order.

/// Makes `simdGroup.function`: a copy of `entry` with no calls, in the form that `Divergence` needs.
std::optional<Obstacle> prepareThread(Lowering &lowering, SimdGroup &simdGroup,
                                      llvm::Function &entry, PassRunner &passes);
/// Part of that: chooses the layout, unless it is `Ranks`, and the width.
void placeThread(Lowering &lowering, SimdGroup &simdGroup);
/// Part of that too.
void placeLocals(SimdGroup &simdGroup);
bool splitInductions(const Divergence &divergence);
bool mayWait(const Divergence &divergence);
std::optional<Obstacle> findVectorizationBlocker(const SimdGroup &simdGroup,
                                                 const Divergence &divergence);
llvm::Function *widen(const SimdGroup &simdGroup, const Divergence &divergence);
void suspendAtStops(SimdGroup &simdGroup, PassRunner &passes);
llvm::Function *addBlockLoop(Lowering &lowering, const SimdGroup &simdGroup);

/// Calls `repair` for each value that no longer dominates some of its uses, with those uses.
void forEachStrandedValue(
    llvm::Function &function, const llvm::DominatorTree &dominators,
    llvm::function_ref<void(llvm::Instruction &, llvm::ArrayRef<llvm::Use *>)> repair);

/// Gives the use a new value, which `make` builds in front of the instruction that it is passed.
void replaceUse(llvm::Use &use, llvm::function_ref<llvm::Value *(llvm::Instruction *)> make);

} // namespace warpcc::cpu::vector
