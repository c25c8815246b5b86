// How device code can tell that other threads exist.
#pragma once

#include <llvm/ADT/BitmaskEnum.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/InlineAsm.h>

namespace warpcc {

LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

enum class Effects {
  None = 0,
  /// `__syncthreads` and its reductions.
  Barrier = 1,
  /// Shuffles, votes, matrix instructions and `__syncwarp`.
  WarpCollective = 2,
  /// An atomic update whose result is not read.
  UnusedResultAtomic = 4,
  /// Fences, volatile accesses and other atomics: ways to hear from another block or the host.
  InterThreadCommunication = 8,
  /// Lane and multiprocessor numbers, and clocks.
  Placement = 16,
  /// Touches memory other than through a load, a store or an atomic, or does something unknown.
  Opaque = 32,
  /// Reads a texture.
  Texture = 64,
  LLVM_MARK_AS_BITMASK_ENUM(Texture)
};

inline bool includesAny(Effects effects, Effects wanted) {
  return (effects & wanted) != Effects::None;
}

/// A function that is still a call counts with all that it does.
Effects computeEffects(const llvm::Instruction &instruction);
Effects computeEffects(const llvm::Function &function);

/// Judged by the instructions in the text.
Effects computeEffects(const llvm::InlineAsm &ptx);

/// `printf` or a failed `assert`.
bool isDiagnosticCall(const llvm::Instruction &instruction);

} // namespace warpcc
