// What NVPTX's IR says about kernels, their launch and their memory.
#pragma once

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/IRBuilder.h>

#include <optional>

namespace warpcc {

constexpr unsigned warpSize = 32;

enum AddressSpace : unsigned {
  GenericSpace = 0,
  GlobalSpace = 1,
  SharedSpace = 3,
  ConstantSpace = 4,
  LocalSpace = 5,
  ClusterSpace = 7,
  ParameterSpace = 101,
};

/// On functions from our device library, and on those from libdevice.
constexpr llvm::StringLiteral builtinAttribute = "warpcc-builtin", mathAttribute = "warpcc-math";

inline bool isKernel(const llvm::Function &function) {
  return function.getCallingConv() == llvm::CallingConv::PTX_Kernel;
}

enum class LaunchValue { ThreadIdx, BlockIdx, BlockDim, GridDim };

/// `blockDim.y` is {BlockDim, 1}.
struct LaunchRegister {
  LaunchValue value;
  unsigned axis;
  bool operator==(const LaunchRegister &) const = default;
};

std::optional<LaunchRegister> launchRegisterOf(const llvm::Value *value);
llvm::Value *readLaunchRegister(llvm::IRBuilderBase &builder, LaunchRegister which);

/// The reads of a launch value, along `axis` or along any, and all that is computed from them.
llvm::SmallPtrSet<const llvm::Value *, 32>
dependentsOf(const llvm::Function &function, LaunchValue value, std::optional<unsigned> axis = {});
llvm::SmallPtrSet<const llvm::Value *, 32>
dependentsOf(const llvm::Function &function,
             llvm::function_ref<bool(const llvm::Instruction &)> isSource);

/// The address of a load, a store or an atomic, or null.
llvm::Use *addressOperand(llvm::Instruction &instruction);

/// The 32-bit registers that a value takes.
unsigned wordsIn(const llvm::Instruction &value);

/// The type that a load, a store or an atomic moves.
llvm::Type *accessedType(const llvm::Instruction &access);

} // namespace warpcc
