#pragma once

#include <llvm/IR/IRBuilder.h>

namespace warpcc::cpu {

/// An IR value with operators, so that a formula reads as one. Each operator emits an instruction.
/// A number on the right takes the type of the left. Integers are unsigned unless a call says
/// otherwise, and floats compare as in C.
class IrValue {
public:
  IrValue(llvm::IRBuilderBase &builder, llvm::Value *value) : builder(&builder), value(value) {}

  operator llvm::Value *() const { return value; }
  /// The value is not known until the program runs.
  explicit operator bool() const = delete;

  llvm::Type *type() const { return value->getType(); }
  unsigned bits() const { return type()->getPrimitiveSizeInBits(); }
  bool isFloat() const { return type()->isFPOrFPVectorTy(); }

  IrValue like(IrValue other) const { return other; }
  template <class T> IrValue like(T number) const {
    if (isFloat())
      return with(llvm::ConstantFP::get(type(), double(number)));
    llvm::APInt wide(64, uint64_t(int64_t(number)));
    return with(llvm::ConstantInt::get(type(), wide.sextOrTrunc(type()->getScalarSizeInBits())));
  }

  IrValue operator+(auto other) const { return binary(Op::Add, Op::FAdd, like(other)); }
  IrValue operator-(auto other) const { return binary(Op::Sub, Op::FSub, like(other)); }
  IrValue operator*(auto other) const { return binary(Op::Mul, Op::FMul, like(other)); }
  IrValue operator/(auto other) const { return binary(Op::UDiv, Op::FDiv, like(other)); }
  IrValue operator%(auto other) const { return binary(Op::URem, Op::FRem, like(other)); }
  IrValue operator&(auto other) const { return with(builder->CreateAnd(value, like(other))); }
  IrValue operator|(auto other) const { return with(builder->CreateOr(value, like(other))); }
  IrValue operator^(auto other) const { return with(builder->CreateXor(value, like(other))); }
  IrValue operator<<(auto count) const { return with(builder->CreateShl(value, like(count))); }
  IrValue operator>>(auto count) const { return shiftRight(count, false); }
  IrValue operator~() const { return with(builder->CreateNot(value)); }
  IrValue operator-() const {
    return with(isFloat() ? builder->CreateFNeg(value) : builder->CreateNeg(value));
  }

  IrValue operator==(auto other) const { return compare(Cmp::ICMP_EQ, Cmp::FCMP_OEQ, like(other)); }
  IrValue operator!=(auto other) const { return compare(Cmp::ICMP_NE, Cmp::FCMP_UNE, like(other)); }
  IrValue operator<(auto other) const { return less(other, false); }
  IrValue operator>(auto other) const { return like(other).less(*this, false); }
  IrValue operator>=(auto other) const {
    return compare(Cmp::ICMP_UGE, Cmp::FCMP_OGE, like(other));
  }

  IrValue less(auto other, bool isSigned) const {
    return compare(isSigned ? Cmp::ICMP_SLT : Cmp::ICMP_ULT, Cmp::FCMP_OLT, like(other));
  }
  IrValue isNegative() const { return less(0, true); }
  IrValue isNan() const { return with(builder->CreateFCmpUNO(value, value)); }

  IrValue shiftRight(auto count, bool isSigned) const {
    return with(builder->CreateBinOp(isSigned ? Op::AShr : Op::LShr, value, like(count)));
  }
  IrValue min(auto other, bool isSigned = false) const {
    return apply(isFloat() ? Id::minimumnum : isSigned ? Id::smin : Id::umin, other);
  }
  IrValue max(auto other, bool isSigned = false) const {
    return apply(isFloat() ? Id::maximumnum : isSigned ? Id::smax : Id::umax, other);
  }
  IrValue abs() const { return isFloat() ? apply(Id::fabs) : isNegative().select(-*this, *this); }

  /// Calls an intrinsic whose operands and result all have this type.
  IrValue apply(llvm::Intrinsic::ID id, auto... others) const {
    return with(builder->CreateIntrinsic(id, {type()}, {value, like(others)...}));
  }

  /// One of the two may be a number.
  template <class A, class B> IrValue select(A ifTrue, B ifFalse) const {
    if constexpr (std::is_same_v<A, IrValue>)
      return with(builder->CreateSelect(value, ifTrue, ifTrue.like(ifFalse)));
    else
      return select(ifFalse.like(ifTrue), ifFalse);
  }

  IrValue resize(unsigned width, bool isSigned = false) const {
    return with(builder->CreateIntCast(value, builder->getIntNTy(width), isSigned));
  }
  /// The `index`-th group of `width` bits, from the low end.
  IrValue part(unsigned index, unsigned width) const {
    return (*this >> index * width).resize(width);
  }

  /// The same bits as another type. Pointers count as 64 bits.
  IrValue as(llvm::Type *other) const {
    return with(builder->CreateBitOrPointerCast(value, other));
  }
  IrValue asInteger() const { return as(builder->getIntNTy(type()->isPointerTy() ? 64 : bits())); }
  IrValue toFloat(llvm::Type *other) const { return with(builder->CreateFPCast(value, other)); }

  llvm::IRBuilderBase &ir() const { return *builder; }
  IrValue with(llvm::Value *other) const { return {*builder, other}; }

private:
  using Op = llvm::Instruction::BinaryOps;
  using Cmp = llvm::CmpInst::Predicate;
  using Id = llvm::Intrinsic::IndependentIntrinsics;

  IrValue binary(Op onIntegers, Op onFloats, IrValue other) const {
    return with(builder->CreateBinOp(isFloat() ? onFloats : onIntegers, value, other));
  }
  IrValue compare(Cmp onIntegers, Cmp onFloats, IrValue other) const {
    return with(builder->CreateCmp(isFloat() ? onFloats : onIntegers, value, other));
  }

  llvm::IRBuilderBase *builder;
  llvm::Value *value;
};

using Terms = llvm::SmallVector<IrValue, 4>;

/// Integers side by side, the first at the low end.
inline IrValue concatenate(llvm::ArrayRef<IrValue> parts) {
  unsigned width = parts[0].bits(), total = width * parts.size();
  IrValue whole = parts[0].resize(total);
  for (unsigned i = 1; i < parts.size(); ++i)
    whole = whole | parts[i].resize(total) << i * width;
  return whole;
}

} // namespace warpcc::cpu
