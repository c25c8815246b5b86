#pragma once

#include "cpu/Lowering.h"

namespace warpcc::cpu {

/// No instruction of a GPU asks for more.
constexpr uint64_t maxAlignment = 16;

struct Access {
  llvm::Use *pointer;
  llvm::Value *size;
  llvm::Align alignment;
};

llvm::SmallVector<Access, 2> accessesOf(llvm::Instruction &instruction);

/// Has the runtime check that each access is aligned, and lies in the space that its pointer claims.
void checkAccesses(Lowering &lowering);

/// Makes every access one to host memory, and every pointer 64 bits wide. Shared variables must
/// have their places already.
void lowerAddressSpaces(Lowering &lowering);

} // namespace warpcc::cpu
