#pragma once

#include <llvm/IR/Function.h>

#include <optional>

namespace warpcc::cpu::ptx {

/// The PTX that an nvvm intrinsic stands for, as the text of an asm statement whose operands are
/// the results and then the arguments. Empty if the CPU target does not know the intrinsic.
std::optional<std::string> ptxOfIntrinsic(const llvm::Function &intrinsic);

unsigned resultCount(const llvm::FunctionType &type);

} // namespace warpcc::cpu::ptx
