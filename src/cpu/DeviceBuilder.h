#pragma once

#include "cpu/IrValue.h"
#include "cpu/Lowering.h"
#include "runtime/cpu/Primitives.h"

/// A function of the runtime, for DeviceBuilder::call. Its type comes from its declaration.
#define PRIMITIVE(name) (::warpcc::cpu::Primitive<decltype(__warpcc_##name)>{"__warpcc_" #name})

/// A member of the running thread's DeviceContext, for DeviceBuilder::load.
#define CONTEXT(member)                                                                            \
  (::warpcc::cpu::ContextField<decltype(::warpcc::cpu::DeviceContext{}.member)>{                   \
      offsetof(::warpcc::cpu::DeviceContext, member)})

namespace warpcc::cpu {

template <class Signature> struct Primitive {
  llvm::StringRef name;
};

template <class Signature>
const llvm::CallInst *asCallOf(const llvm::Value &value, Primitive<Signature> primitive) {
  const auto *call = llvm::dyn_cast<llvm::CallInst>(&value);
  return call && call->getCalledOperand()->getName() == primitive.name ? call : nullptr;
}

/// Whether the call waits for other threads, or asks which are there.
inline bool isCollective(const llvm::Value &value) {
  return asCallOf(value, PRIMITIVE(barrier)) || asCallOf(value, PRIMITIVE(warp)) ||
         asCallOf(value, PRIMITIVE(converge));
}

/// Whether the call ends a turn of a loop that may be waiting for another thread.
inline bool isPoll(const llvm::Value &value) {
  const llvm::CallInst *call = asCallOf(value, PRIMITIVE(converge));
  const auto *polling = call ? llvm::dyn_cast<llvm::Constant>(call->getArgOperand(1)) : nullptr;
  return call && !(polling && polling->isNullValue());
}

template <class T> struct ContextField {
  size_t offset;
};

/// One of the runtime's thread-local records, as the module declares it.
llvm::GlobalVariable &threadVariable(llvm::Module &module, llvm::StringRef name, size_t bytes);
/// That for the DeviceContext.
llvm::GlobalVariable &contextVariable(llvm::Module &module);

/// Builds IR that uses the CPU runtime, in front of one instruction.
class DeviceBuilder : public llvm::IRBuilder<> {
public:
  DeviceBuilder(Lowering &lowering, llvm::Instruction *before)
      : IRBuilder(before), lowering(lowering) {}

  IrValue term(llvm::Value *value) { return {*this, value}; }
  IrValue word(uint32_t value) { return term(getInt32(value)); }
  llvm::Constant *site() { return lowering.site(getCurrentDebugLocation()); }

  /// Arguments are IR values, numbers or enumerators. Integers are resized to fit.
  template <class Result, class... Params>
  IrValue call(Primitive<Result(Params...)> primitive, auto... arguments) {
    auto *type = llvm::FunctionType::get(typeOf<Result>(), {typeOf<Params>()...}, false);
    return callPrimitive(primitive.name, type, {convert(arguments, typeOf<Params>())...});
  }

  /// A thread always finds the same value, so the load may move freely.
  template <class T> IrValue load(ContextField<T> field) {
    return loadInvariant(typeOf<T>(), field.offset);
  }
  IrValue load(ContextField<Dim3> field, unsigned axis) {
    return loadInvariant(getInt32Ty(), field.offset + axis * sizeof(uint32_t));
  }
  llvm::Value *contextAddress(size_t offset);

  IrValue laneId() { return load(CONTEXT(thread.rank)) % lanesPerWarp; }
  IrValue offsetBy(llvm::Value *pointer, IrValue bytes) {
    return term(CreatePtrAdd(pointer, bytes.resize(64)));
  }
  llvm::AllocaInst *temporary(llvm::Type *type);

  /// The host address from which a space's addresses count. Null if they are host addresses.
  llvm::Value *baseOf(unsigned space);
  /// The bounds of a section of the linked program, which are equal if it has none.
  llvm::Constant *sectionStart(llvm::StringRef section);
  IrValue sectionSize(llvm::StringRef section);

  Lowering &lowering;

private:
  template <class T> llvm::Type *typeOf() {
    if constexpr (std::is_void_v<T>)
      return getVoidTy();
    else if constexpr (std::is_pointer_v<T>)
      return getPtrTy();
    else if constexpr (std::is_same_v<T, double>)
      return getDoubleTy();
    else
      return getIntNTy(sizeof(T) * 8);
  }

  template <class T> llvm::Value *convert(T argument, llvm::Type *type) {
    if constexpr (!std::is_convertible_v<T, llvm::Value *>)
      return llvm::ConstantInt::get(type, uint64_t(argument));
    else if (type->isPointerTy())
      return CreateAddrSpaceCast(argument, type);
    else
      return type->isIntegerTy() ? CreateZExtOrTrunc(argument, type) : argument;
  }

  IrValue callPrimitive(llvm::StringRef name, llvm::FunctionType *type,
                        llvm::ArrayRef<llvm::Value *> arguments);
  IrValue loadInvariant(llvm::Type *type, size_t offset);
};

} // namespace warpcc::cpu
