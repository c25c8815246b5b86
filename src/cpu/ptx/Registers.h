#pragma once

#include "cpu/DeviceBuilder.h"
#include "cpu/ptx/Syntax.h"

namespace warpcc::cpu::ptx {

/// The PTX registers of one function. Each is a stack slot that holds an integer until `promote`.
/// Declared registers and the carry flag outlive their asm statement, as they do for ptxas.
class Registers {
public:
  /// An operand of the asm statement that is being lowered.
  struct Argument {
    llvm::AllocaInst *slot;
    /// Null for an output.
    llvm::Value *input;
  };

  void openScope() { scopes.emplace_back(); }
  /// False if none is open.
  bool closeScope();
  void declare(DeviceBuilder &ir, llvm::StringRef name, unsigned bits);
  llvm::AllocaInst *create(DeviceBuilder &ir, unsigned bits);
  llvm::AllocaInst *carry(DeviceBuilder &ir);

  /// Null if the operand is no register.
  llvm::AllocaInst *find(const Operand &operand) const;
  /// What the asm statement passes for the operand, if it is an input.
  llvm::Value *input(const Operand &operand) const;

  /// Turns all registers into SSA values.
  void promote(llvm::Function &function);

  std::vector<Argument> arguments;

private:
  std::vector<llvm::StringMap<llvm::AllocaInst *>> scopes{1};
  std::vector<llvm::AllocaInst *> slots;
  llvm::AllocaInst *carrySlot = nullptr;
};

/// %tid.x, %laneid and so on. Null if there is none of that name.
llvm::Value *readSpecialRegister(DeviceBuilder &ir, llvm::StringRef name, llvm::StringRef selector);

} // namespace warpcc::cpu::ptx
