#include "cpu/DebugInfo.h"

#include "cpu/DeviceBuilder.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DIBuilder.h>

using namespace llvm;

namespace warpcc::cpu {

static DICompileUnit *fullyDescribedUnit(const Module &module) {
  for (DICompileUnit *unit : module.debug_compile_units())
    if (unit->getEmissionKind() == DICompileUnit::FullDebug)
      return unit;
  return nullptr;
}

static SmallVector<DIGlobalVariableExpression *, 1> descriptionsOf(const GlobalVariable &variable) {
  SmallVector<DIGlobalVariableExpression *, 1> descriptions;
  variable.getDebugInfo(descriptions);
  return descriptions;
}

void describeBuiltinVariables(Module &module) {
  DICompileUnit *unit = fullyDescribedUnit(module);
  if (!unit)
    return;
  DIBuilder builder(module, true, unit);
  DIType *word = builder.createBasicType("unsigned int", 32, dwarf::DW_ATE_unsigned);
  SmallVector<Metadata *> members;
  for (auto [axis, name] : enumerate(std::array{"x", "y", "z"}))
    members.push_back(builder.createMemberType(unit, name, unit->getFile(), 0, 32, 0, 32 * axis,
                                               DINode::FlagZero, word));
  DIType *index = builder.createStructType(unit, "", unit->getFile(), 0, 96, 0, DINode::FlagZero,
                                           nullptr, builder.getOrCreateArray(members));
  auto describe = [&](StringRef name, DIType *type, ArrayRef<uint64_t> location) {
    return builder.createGlobalVariableExpression(unit, name, "", unit->getFile(), 0, type, true,
                                                  true, builder.createExpression(location));
  };
  for (auto [name, field] : {std::pair{"threadIdx", CONTEXT(thread.threadIdx)},
                             {"blockIdx", CONTEXT(block.blockIdx)},
                             {"blockDim", CONTEXT(block.blockDim)},
                             {"gridDim", CONTEXT(block.gridDim)}})
    contextVariable(module).addDebugInfo(
        describe(name, index, {dwarf::DW_OP_plus_uconst, field.offset}));
  describe("warpSize", builder.createBasicType("int", 32, dwarf::DW_ATE_signed),
           {dwarf::DW_OP_constu, lanesPerWarp, dwarf::DW_OP_stack_value});
  builder.finalize();
}

/// Clang says nothing of an `extern __shared__` array, so its IR type has to do.
static DIType *guessElementType(DIBuilder &builder, Type *type) {
  while (type->isArrayTy())
    type = type->getArrayElementType();
  unsigned bits = type->getScalarSizeInBits();
  if (type->isFloatTy() || type->isDoubleTy())
    return builder.createBasicType(bits == 32 ? "float" : "double", bits, dwarf::DW_ATE_float);
  if (type->isIntegerTy() && bits > 8)
    return builder.createBasicType("int" + utostr(bits) + "_t", bits, dwarf::DW_ATE_signed);
  return builder.createBasicType("unsigned char", 8, dwarf::DW_ATE_unsigned_char);
}

void describeSharedVariable(GlobalVariable &variable, size_t base, uint32_t offset) {
  Module &module = *variable.getParent();
  DICompileUnit *unit = fullyDescribedUnit(module);
  if (!unit)
    return;
  DIBuilder builder(module, true, unit);
  DIExpression *location = builder.createExpression(
      {dwarf::DW_OP_plus_uconst, base, dwarf::DW_OP_deref, dwarf::DW_OP_plus_uconst, offset});
  GlobalVariable &context = contextVariable(module);
  for (DIGlobalVariableExpression *description : descriptionsOf(variable)) {
    description->replaceOperandWith(1, location);
    context.addDebugInfo(description);
  }
  if (!variable.isDeclaration())
    return;
  DIType *array =
      builder.createArrayType(0, 0, guessElementType(builder, variable.getValueType()),
                              builder.getOrCreateArray(builder.getOrCreateSubrange(0, -1)));
  context.addDebugInfo(builder.createGlobalVariableExpression(
      unit, demangle(variable.getName()), "", unit->getFile(), 0, array, true, true, location));
  builder.finalize();
}

void copyDebugInfo(const GlobalVariable &from, GlobalVariable &to) {
  for (DIGlobalVariableExpression *description : descriptionsOf(from)) {
    description->replaceOperandWith(1, DIExpression::get(to.getContext(), {}));
    to.addDebugInfo(description);
  }
}

} // namespace warpcc::cpu
