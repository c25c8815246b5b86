// The PTX instructions that the CPU target knows, by family.
#pragma once

#include "cpu/ptx/Emitter.h"

namespace warpcc::cpu::ptx {

struct Handler {
  llvm::StringRef opcode;
  void (*emit)(Emitter &);
};

using Handlers = llvm::ArrayRef<Handler>;

/// Opcodes such as `add` are in both of these, and the instruction's type decides.
Handlers integerInstructions();
Handlers floatInstructions();

Handlers bitInstructions();
Handlers comparisonInstructions();
Handlers conversionInstructions();
Handlers videoInstructions();
Handlers memoryInstructions();
Handlers asyncInstructions();
Handlers collectiveInstructions();
Handlers matrixInstructions();
Handlers textureInstructions();

/// Takes a modifier such as .lt or .equ.
llvm::CmpInst::Predicate takeComparison(Emitter &e, DataType type);

/// The modifiers .ftz, .sat, .relu and .satfinite, and the rounding, as they act on one float.
struct FloatModifiers {
  explicit FloatModifiers(Emitter &e);

  IrValue decode(IrValue bits, DataType type) const;
  IrValue encode(IrValue value, DataType type) const;

  Rounding rounding;
  bool flush, saturate, relu, finite;
};

/// Takes the modifiers of order and scope. Empty for an ordinary access.
std::optional<llvm::AtomicOrdering> takeOrdering(Emitter &e);

/// Takes cache hints, and with them the last operand if that is a cache policy.
void ignoreCacheHints(Emitter &e);

/// Takes a modifier such as .add, for atom and its kin.
llvm::AtomicRMWInst::BinOp takeAtomicOperation(Emitter &e, DataType type);

/// One atomic operation on one element. Returns the old bits.
IrValue atomicUpdate(Emitter &e, llvm::AtomicRMWInst::BinOp operation, llvm::Value *pointer,
                     IrValue value, DataType type,
                     llvm::AtomicOrdering ordering = llvm::AtomicOrdering::Monotonic,
                     llvm::SyncScope::ID scope = llvm::SyncScope::System);

/// The `value` of another lane of `mask`.
IrValue shuffle(Emitter &e, IrValue mask, IrValue value, IrValue sourceLane);

} // namespace warpcc::cpu::ptx
