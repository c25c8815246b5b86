// A generic or global pointer is a host address. A shared, local or constant pointer stays what it is
// on a GPU, a 32-bit offset into its space, because programs keep such offsets in integers and hand
// them to inline PTX. A cast adds or subtracts the space's base, and so does an access:
//
//   load ptr addrspace(3) %p      ->      load (sharedWindow + zext(trunc(%p)))
//
// A pointer that claims the wrong space therefore goes wrong here too, instead of working by luck.
#include "cpu/AddressSpaces.h"

#include "cpu/DebugInfo.h"
#include "cpu/DeviceBuilder.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ReplaceConstant.h>

using namespace llvm;

namespace warpcc::cpu {

/// The vectoriser masks the gaps in a run of accesses. This one ends with its last element.
static Access maskedAccess(IntrinsicInst &call, unsigned pointer) {
  Type *type = pointer == 0 ? call.getType() : call.getArgOperand(0)->getType();
  unsigned elements = possiblyDemandedEltsInMask(call.getArgOperand(pointer + 1)).getActiveBits();
  uint64_t size = elements * call.getDataLayout().getTypeStoreSize(type->getScalarType());
  return {&call.getArgOperandUse(pointer),
          ConstantInt::get(Type::getInt64Ty(call.getContext()), size),
          call.getParamAlign(pointer).valueOrOne()};
}

SmallVector<Access, 2> accessesOf(Instruction &instruction) {
  SmallVector<Access, 2> accesses;
  if (auto *call = dyn_cast<IntrinsicInst>(&instruction))
    if (Intrinsic::ID id = call->getIntrinsicID();
        id == Intrinsic::masked_load || id == Intrinsic::masked_store)
      accesses.push_back(maskedAccess(*call, id == Intrinsic::masked_store));
  if (auto *fill = dyn_cast<MemIntrinsic>(&instruction))
    accesses.push_back(
        {&fill->getRawDestUse(), fill->getLength(), fill->getDestAlign().valueOrOne()});
  if (auto *copy = dyn_cast<MemTransferInst>(&instruction))
    accesses.push_back(
        {&copy->getRawSourceUse(), copy->getLength(), copy->getSourceAlign().valueOrOne()});
  if (Use *pointer = addressOperand(instruction)) {
    uint64_t size = instruction.getDataLayout().getTypeStoreSize(accessedType(instruction));
    // A load that claims more alignment than its size is still one instruction of that size.
    Align alignment(bit_floor(std::max<uint64_t>(size, 1)));
    if (isa<LoadInst, StoreInst>(instruction))
      alignment = std::min(alignment, getLoadStoreAlignment(&instruction));
    accesses.push_back(
        {pointer, ConstantInt::get(Type::getInt64Ty(instruction.getContext()), size), alignment});
  }
  return accesses;
}

namespace {

unsigned spaceOf(const Value *pointer) { return pointer->getType()->getPointerAddressSpace(); }

bool holdsOffsets(unsigned space) {
  return is_contained({SharedSpace, ClusterSpace, LocalSpace, ConstantSpace}, space);
}

IrValue offsetOf(DeviceBuilder &ir, Value *pointer) {
  return ir.term(ir.CreatePtrToInt(pointer, ir.getInt32Ty()));
}

Value *toHost(DeviceBuilder &ir, Value *pointer) {
  if (!holdsOffsets(spaceOf(pointer)))
    return ir.CreateAddrSpaceCast(pointer, ir.getPtrTy());
  return ir.offsetBy(ir.baseOf(spaceOf(pointer)), offsetOf(ir, pointer));
}

Value *fromHost(DeviceBuilder &ir, Value *pointer, unsigned space) {
  if (!holdsOffsets(space))
    return ir.CreateAddrSpaceCast(pointer, ir.getPtrTy(space));
  IrValue offset = ir.term(pointer).asInteger() - ir.term(ir.baseOf(space)).asInteger();
  return ir.CreateIntToPtr(offset.resize(32), ir.getPtrTy(space));
}

void moveToHostMemory(GlobalVariable &variable) {
  auto *moved = new GlobalVariable(*variable.getParent(), variable.getValueType(),
                                   variable.isConstant(), variable.getLinkage(),
                                   variable.hasInitializer() ? variable.getInitializer() : nullptr);
  moved->copyAttributesFrom(&variable);
  moved->takeName(&variable);
  copyDebugInfo(variable, *moved);
  if (variable.getAddressSpace() == ConstantSpace && moved->hasInitializer())
    moved->setSection(constantSection);
  variable.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(moved, variable.getType()));
  variable.eraseFromParent();
}

bool convertsOffset(const Value *value) {
  const auto *cast = dyn_cast<AddrSpaceCastOperator>(value);
  return cast &&
         (holdsOffsets(cast->getSrcAddressSpace()) || holdsOffsets(cast->getDestAddressSpace()));
}

/// A base is known only at run time, so a cast that uses one cannot stay a constant.
void expandConstantCasts(Module &module) {
  SetVector<Constant *> used;
  auto collect = [&](User &user) {
    for (Value *operand : user.operands())
      if (isa<ConstantExpr, ConstantAggregate>(operand))
        used.insert(cast<Constant>(operand));
  };
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      collect(instruction);
  for (size_t i = 0; i < used.size(); ++i)
    collect(*used[i]);
  convertUsersOfConstantsToInstructions(filter_to_vector(used, convertsOffset), nullptr,
                                        /*RemoveDeadConstants=*/false, /*IncludeSelf=*/true);
}

/// Once pointers are wide, their upper halves are junk. Returns what takes the instruction's place.
Value *keepToLowHalf(DeviceBuilder &ir, Instruction &instruction) {
  const DataLayout &layout = instruction.getDataLayout();
  auto isShort = [&](Value *value) {
    return value->getType()->isPtrOrPtrVectorTy() && layout.getPointerSize(spaceOf(value)) == 4;
  };
  auto lowHalf = [&](Value *pointer) {
    return ir.CreatePtrToInt(pointer, layout.getIntPtrType(pointer->getType()));
  };
  if (isa<GetElementPtrInst>(instruction) && holdsOffsets(spaceOf(&instruction)))
    instruction.dropPoisonGeneratingFlags();
  if (isa<LoadInst>(instruction) && isShort(&instruction)) {
    Instruction *load = ir.Insert(instruction.clone());
    load->mutateType(layout.getIntPtrType(instruction.getType()));
    load->dropUnknownNonDebugMetadata();
    return ir.CreateIntToPtr(load, instruction.getType());
  }
  if (isa<PtrToIntInst>(instruction) && isShort(instruction.getOperand(0)))
    return ir.CreateZExtOrTrunc(lowHalf(instruction.getOperand(0)), instruction.getType());
  if (isa<StoreInst, ICmpInst>(instruction))
    for (Use &operand : instruction.operands())
      if (isShort(operand))
        operand = lowHalf(operand);
  return nullptr;
}

/// An intrinsic's name spells out the spaces of its pointers.
void redeclare(IntrinsicInst &call) {
  auto parameters = map_to_vector(call.args(), [](Value *argument) { return argument->getType(); });
  SmallVector<Type *, 3> overloads;
  Intrinsic::getIntrinsicSignature(call.getIntrinsicID(),
                                   FunctionType::get(call.getType(), parameters, false), overloads);
  call.setCalledFunction(
      Intrinsic::getOrInsertDeclaration(call.getModule(), call.getIntrinsicID(), overloads));
}

void lower(Lowering &lowering, Instruction &instruction) {
  DeviceBuilder ir(lowering, &instruction);
  SmallVector<Access, 2> accesses = accessesOf(instruction);
  for (Access &access : accesses)
    *access.pointer = toHost(ir, *access.pointer);
  if (auto *call = dyn_cast<IntrinsicInst>(&instruction); call && !accesses.empty())
    redeclare(*call);
  Value *replacement =
      convertsOffset(&instruction)
          ? fromHost(ir, toHost(ir, instruction.getOperand(0)), spaceOf(&instruction))
          : keepToLowHalf(ir, instruction);
  if (replacement) {
    instruction.replaceAllUsesWith(replacement);
    instruction.eraseFromParent();
  }
}

MemorySpace memorySpaceOf(unsigned space) {
  constexpr unsigned spaces[] = {GenericSpace, GlobalSpace,   SharedSpace,
                                 ClusterSpace, ConstantSpace, LocalSpace};
  return MemorySpace((find(spaces, space) - spaces) % std::size(spaces));
}

void check(DeviceBuilder &ir, const Access &access) {
  Value *pointer = *access.pointer;
  unsigned space = spaceOf(pointer);
  Align alignment = std::min(access.alignment, Align(maxAlignment));
  if (space == GenericSpace &&
      (alignment == 1 || isa<AllocaInst, GlobalVariable>(pointer->stripInBoundsConstantOffsets())))
    return;
  IrValue sectionBytes = space == ConstantSpace            ? ir.sectionSize(constantSection)
                         : ir.lowering.options.relocatable ? ir.sectionSize(linkedSharedSection)
                                                           : ir.word(0);
  ir.call(PRIMITIVE(check_access), memorySpaceOf(space),
          holdsOffsets(space) ? offsetOf(ir, pointer) : ir.term(pointer).asInteger(), access.size,
          alignment.value(), sectionBytes, ir.site());
}

} // namespace

void checkAccesses(Lowering &lowering) {
  for (Function &function : lowering.module)
    for (Instruction *instruction : snapshot(function))
      for (const Access &access : accessesOf(*instruction)) {
        DeviceBuilder ir(lowering, instruction);
        check(ir, access);
      }
}

void lowerAddressSpaces(Lowering &lowering) {
  for (GlobalVariable &variable : make_early_inc_range(lowering.module.globals()))
    if (variable.getAddressSpace() != GenericSpace)
      moveToHostMemory(variable);
  expandConstantCasts(lowering.module);
  for (Function &function : lowering.module)
    for (Instruction *instruction : snapshot(function))
      lower(lowering, *instruction);
}

} // namespace warpcc::cpu
