#pragma once

#include "cpu/vector/Divergence.h"

namespace warpcc::cpu::vector {

/// How many steps back an address or a condition is followed.
constexpr unsigned maxFormulaDepth = 12;

bool isIndexArithmetic(const llvm::Value *value);

/// Writes the SIMD group's function from the thread's. A uniform value stays a scalar, and a varying one
/// becomes a vector whose idle lanes may hold anything, even poison. A mask is an integer.
class Widener {
public:
  Widener(const SimdGroup &simdGroup, const Divergence &divergence);
  llvm::Function *run();

private:
  using Value = llvm::Value;
  using Instruction = llvm::Instruction;
  using BasicBlock = llvm::BasicBlock;
  using Type = llvm::Type;

  // Predication.cpp
  struct MaskedBlock {
    BasicBlock *guard, *body; ///< The guard skips the body if no lane is waiting.
    llvm::AllocaInst *mask;
  };
  void emitBlock(BasicBlock &block);
  void emitTerminator(BasicBlock &block);
  void sendLanes(BasicBlock &from, BasicBlock &to, Value *lanes);
  void clearStation(BasicBlock &block);
  void goTo(BasicBlock *block);
  void restoreDominance();
  /// Runs one of two pieces of code, and joins their results if they have any.
  Value *branch(Value *condition, llvm::function_ref<Value *()> usual,
                llvm::function_ref<Value *()> otherwise);
  BasicBlock *newBlock();
  llvm::AllocaInst *temporary(Type *type);

  // Arithmetic.cpp
  Value *emit(Instruction &instruction);
  Value *widenOperation(Instruction &instruction);
  Value *widenIntrinsic(llvm::IntrinsicInst &call);
  Value *widenDivision(Instruction &division);
  Value *widenElementAccess(Instruction &access);
  Value *copyWith(Instruction &instruction, llvm::function_ref<Value *(Value *)> operand);
  Type *wideType(Type *type) const;
  Value *scalar(Value *value) const;
  Value *vector(Value *value);
  Value *splat(Value *value) { return ir.CreateVectorSplat(width, value); }
  Value *toMask(Value *conditions);
  Value *toConditions(Value *lanes);
  llvm::Constant *laneNumbers();
  IrValue term(Value *value) { return {ir, value}; }
  bool isVarying(const Value *value) const { return divergence.isVarying(value); }

  // AffineAnalysis.cpp
  /// In the active lanes a value is `first + stride * lane`, provided that `holds` does.
  struct AffineValue {
    Value *first;
    int64_t stride;
    Value *holds;
  };
  std::optional<AffineValue> progressionOf(Value *value, unsigned depth = 0);
  std::optional<AffineValue> advanceProgression(Instruction &step,
                                                llvm::ArrayRef<AffineValue> operands);
  std::optional<AffineValue> divideProgression(Instruction &step, const AffineValue &dividend,
                                               Value *divisor);
  std::optional<AffineValue> extendedProgressionOf(Value *value, Type *type, bool isSigned,
                                                   unsigned depth);
  Value *doesNotWrap(const AffineValue &progression, bool isSigned);
  Value *both(Value *a, Value *b);
  Value *inFirstLane(Value *value);
  Value *scalarMaskOf(Value *condition, unsigned depth = 0);

  // LaneLoops.cpp
  /// Gives the value of one lane inside a loop over lanes.
  using LaneReader = llvm::function_ref<Value *(Value *)>;
  bool followsFromLane(Value *value, unsigned depth = 0) const;
  Value *forEachLane(Type *result, llvm::function_ref<Value *(Value *, LaneReader)> body);
  Value *replicate(Instruction &instruction);
  Value *toMemory(Value *lanes);

  // Memory.cpp
  Value *widenLoad(llvm::LoadInst &load);
  Value *widenStore(llvm::StoreInst &store);
  Value *widenAtomic(llvm::AtomicRMWInst &update);
  bool canMask(Type *type) const;
  bool mayOverrun(Value *pointer, const AffineValue &address) const;
  void keepInOrder(Instruction &access);
  Value *aggregateAtomicAdd(llvm::AtomicRMWInst &update);
  Value *gather(llvm::LoadInst &load);
  Value *reduce(llvm::Intrinsic::ID id, Value *lanes, Value *among);
  Value *isFull() { return term(mask) == -1; }

  // Collectives.cpp
  Value *votesAt(llvm::CallInst &barrier);
  Value *barrierResult(llvm::CallInst &barrier);
  Value *widenExchange(llvm::CallInst &call);
  Value *shuffle(Value *lanes, Value *source, Value *members);
  Value *combineByLane(WarpOp op, llvm::CallInst &call, Value *lanes);

  // Synchronization.cpp
  Value *widenCollective(llvm::CallInst &call);
  Value *callAlone(llvm::CallInst &call);
  void arrive(llvm::CallInst &call, Value *votes);
  Value *stop(llvm::CallInst &call);
  void stopIf(IrValue condition, llvm::CallInst &call, SimdGroupStop reason, Value *parked);
  IrValue lanesAt(llvm::ArrayRef<BasicBlock *> blocks);
  IrValue isTogether();
  IrValue readSignal(size_t offset);
  void writeSignal(size_t offset, Value *value);

  const SimdGroup &simdGroup;
  const Divergence &divergence;
  const unsigned width;
  const llvm::DataLayout &layout;
  llvm::IRBuilder<> ir;
  llvm::Function *function = nullptr;
  llvm::DenseMap<const Value *, Value *> values;
  llvm::DenseMap<const BasicBlock *, MaskedBlock> stations;
  llvm::DenseMap<const llvm::PHINode *, llvm::AllocaInst *> phiSlots;
  /// The lanes that run the current block: never none.
  Value *mask = nullptr;
  uint64_t positions = 0;
};

} // namespace warpcc::cpu::vector
