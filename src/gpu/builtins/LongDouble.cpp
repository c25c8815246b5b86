// A `long double` has the host's size and alignment on the device, and the front end computes its
// constants with the host's precision. As under nvcc, device code computes with it as a `double`,
// which it stores in the first eight of the sixteen bytes.
//
// Each operation on x86_fp80 first becomes one on double, between conversions. The type itself then
// becomes <2 x double>, which has the same layout, and those conversions access its first element.
#include "gpu/builtins/Steps.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace warpcc {
namespace {

bool isLongDouble(const Value *value) { return value->getType()->isX86_FP80Ty(); }

class StorageMapper final : public ValueMapTypeRemapper, public ValueMaterializer {
public:
  Type *remapType(Type *type) override {
    if (type->isX86_FP80Ty())
      return FixedVectorType::get(Type::getDoubleTy(type->getContext()), 2);
    if (!type->isAggregateType() && !type->isFunctionTy())
      return type;
    if (Type *mapped = mappedTypes.lookup(type))
      return mapped;
    auto parts = map_to_vector(type->subtypes(), [&](Type *part) { return remapType(part); });
    Type *mapped = nullptr;
    if (equal(parts, type->subtypes()))
      mapped = type;
    else if (auto *record = dyn_cast<StructType>(type))
      mapped = StructType::get(type->getContext(), parts, record->isPacked());
    else if (type->isArrayTy())
      mapped = ArrayType::get(parts[0], type->getArrayNumElements());
    else
      mapped = FunctionType::get(parts[0], ArrayRef(parts).drop_front(), type->isFunctionVarArg());
    return mappedTypes[type] = mapped;
  }

  Value *materialize(Value *value) override {
    auto *constant = dyn_cast<ConstantFP>(value);
    if (!constant || !isLongDouble(constant))
      return nullptr;
    APFloat number = constant->getValue();
    bool isInexact = false;
    number.convert(APFloat::IEEEdouble(), APFloat::rmNearestTiesToEven, &isInexact);
    Constant *first = ConstantFP::get(value->getContext(), number);
    return ConstantVector::get({first, Constant::getNullValue(first->getType())});
  }

  bool changesType(Type *type) { return remapType(type) != type; }

private:
  DenseMap<Type *, Type *> mappedTypes;
};

bool usesLongDouble(Module &module, StorageMapper &mapper) {
  auto isAffected = [&](Instruction &instruction) {
    auto *gep = dyn_cast<GEPOperator>(&instruction);
    auto *local = dyn_cast<AllocaInst>(&instruction);
    return mapper.changesType(gep     ? gep->getSourceElementType()
                              : local ? local->getAllocatedType()
                                      : instruction.getType()) ||
           any_of(instruction.operand_values(), isLongDouble);
  };
  return any_of(module.global_objects(),
                [&](GlobalObject &object) { return mapper.changesType(object.getValueType()); }) ||
         any_of(module,
                [&](Function &function) { return any_of(instructions(function), isAffected); });
}

/// Adds the conversions that it leaves to `conversions`.
void computeInDouble(Instruction &operation, SmallVectorImpl<Instruction *> &conversions) {
  IRBuilder<> builder(&operation);
  auto convert = [&](Instruction::CastOps opcode, Value *value, Type *type) {
    return conversions.emplace_back(builder.Insert(CastInst::Create(opcode, value, type)));
  };
  Type *doubleType = builder.getDoubleTy(), *wordType = builder.getInt64Ty();
  Type *resultType = isLongDouble(&operation) ? doubleType : operation.getType();
  auto *intrinsic = dyn_cast<IntrinsicInst>(&operation);
  SmallVector<Value *> operands;
  for (Value *operand : intrinsic ? intrinsic->args() : operation.operands())
    operands.push_back(isLongDouble(operand) ? convert(Instruction::FPTrunc, operand, doubleType)
                                             : operand);
  Value *result = nullptr;
  // A bit cast reads or writes the sign, which is the top bit of both formats.
  constexpr unsigned extraBits = 80 - 64;
  if (intrinsic)
    result = builder.CreateIntrinsic(resultType, intrinsic->getIntrinsicID(), operands);
  else if (auto *compare = dyn_cast<FCmpInst>(&operation))
    result = builder.CreateFCmp(compare->getPredicate(), operands[0], operands[1]);
  else if (isa<BitCastInst>(operation) && isLongDouble(&operation))
    result = builder.CreateBitCast(
        builder.CreateTrunc(builder.CreateLShr(operands[0], extraBits), wordType), doubleType);
  else if (isa<BitCastInst>(operation))
    result = builder.CreateShl(
        builder.CreateZExt(builder.CreateBitCast(operands[0], wordType), resultType), extraBits);
  else if (auto *conversion = dyn_cast<CastInst>(&operation))
    result = builder.CreateCast(conversion->getOpcode(), operands[0], resultType);
  else
    result = builder.CreateNAryOp(operation.getOpcode(), operands);
  if (auto *instruction = dyn_cast<Instruction>(result); instruction && !operation.isCast())
    instruction->copyIRFlags(&operation);
  operation.replaceAllUsesWith(
      isLongDouble(&operation) ? convert(Instruction::FPExt, result, operation.getType()) : result);
  operation.eraseFromParent();
}

/// The C library's functions for `long double` become those for `double`: sqrtl becomes sqrt.
void defineLibraryFunction(Function &function) {
  IRBuilder<> builder(BasicBlock::Create(function.getContext(), "", &function));
  Type *doubleType = builder.getDoubleTy(), *resultType = function.getReturnType();
  SmallVector<Value *> arguments;
  for (Argument &parameter : function.args())
    arguments.push_back(isLongDouble(&parameter) ? builder.CreateFPTrunc(&parameter, doubleType)
                                                 : &parameter);
  auto *type = FunctionType::get(
      resultType->isX86_FP80Ty() ? doubleType : resultType,
      map_to_vector(arguments, [](Value *argument) { return argument->getType(); }), false);
  Value *result = builder.CreateCall(
      function.getParent()->getOrInsertFunction(function.getName().drop_back(), type), arguments);
  builder.CreateRet(resultType->isX86_FP80Ty() ? builder.CreateFPExt(result, resultType) : result);
  function.setLinkage(GlobalValue::InternalLinkage);
  function.addFnAttr(Attribute::AlwaysInline);
}

/// A function's type cannot change, so a new function replaces it.
void changeFunctionType(Function &function, FunctionType *type) {
  Function *replacement = Function::Create(type, function.getLinkage());
  function.getParent()->getFunctionList().insert(function.getIterator(), replacement);
  replacement->copyAttributesFrom(&function);
  replacement->setComdat(function.getComdat());
  replacement->copyMetadata(&function, 0);
  replacement->takeName(&function);
  replacement->splice(replacement->end(), &function);
  for (auto [from, to] : zip_equal(function.args(), replacement->args()))
    from.replaceAllUsesWith(&to);
  function.replaceAllUsesWith(replacement);
  function.eraseFromParent();
}

} // namespace

void lowerLongDouble(Module &module) {
  StorageMapper mapper;
  if (!usesLongDouble(module, mapper))
    return;
  SmallVector<Instruction *> conversions;
  for (Function &function : module) {
    if (function.isDeclaration() && !function.isIntrinsic() &&
        !function.getName().starts_with("_Z") && function.getName().ends_with("l") &&
        !function.getReturnType()->isVoidTy() && mapper.changesType(function.getFunctionType()))
      defineLibraryFunction(function);
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
      if (isa<BinaryOperator, UnaryOperator, CastInst, FCmpInst, IntrinsicInst>(instruction) &&
          (isLongDouble(&instruction) || any_of(instruction.operand_values(), isLongDouble)))
        computeInDouble(instruction, conversions);
  }

  ValueToValueMapTy map;
  ValueMapper remapper(map, RF_IgnoreMissingLocals | RF_NoModuleLevelChanges, &mapper, &mapper);
  for (GlobalVariable &variable : module.globals()) {
    if (variable.hasInitializer()) {
      variable.replaceInitializer(remapper.mapConstant(*variable.getInitializer()));
      continue;
    }
    // This is the only way to change a variable's type.
    variable.replaceInitializer(PoisonValue::get(mapper.remapType(variable.getValueType())));
    variable.setInitializer(nullptr);
  }
  for (Function &function : module) {
    remapper.remapFunction(function);
    for (Argument &parameter : function.args())
      for (Attribute::AttrKind kind : {Attribute::ByVal, Attribute::StructRet})
        if (parameter.hasAttribute(kind))
          function.setAttributes(function.getAttributes().replaceAttributeTypeAtIndex(
              module.getContext(), AttributeList::FirstArgIndex + parameter.getArgNo(), kind,
              mapper.remapType(parameter.getAttribute(kind).getValueAsType())));
  }
  for (Instruction *conversion : conversions) {
    IRBuilder<> builder(conversion);
    Value *operand = conversion->getOperand(0), *first = builder.getInt32(0);
    conversion->replaceAllUsesWith(
        isa<FPTruncInst>(conversion)
            ? builder.CreateExtractElement(operand, first)
            : builder.CreateInsertElement(Constant::getNullValue(conversion->getType()), operand,
                                          first));
    conversion->eraseFromParent();
  }
  for (Function &function : make_early_inc_range(module)) {
    if (!mapper.changesType(function.getFunctionType()))
      continue;
    if (function.isIntrinsic())
      function.eraseFromParent();
    else
      changeFunctionType(function,
                         cast<FunctionType>(mapper.remapType(function.getFunctionType())));
  }
}

} // namespace warpcc
