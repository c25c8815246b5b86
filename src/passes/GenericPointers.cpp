// A shared or constant address is a 32-bit offset, so not every generic pointer survives the round
// trip through one that InferAddressSpaces gives it:
//
//   p = found ? &tile[i] : nullptr;        null comes back as the address of some shared byte
//   p = useTile ? tile - start : input;    the offset wraps, and p[start] is 4 GB past the tile
//
// Accesses keep their 32-bit addresses, since there the wrapping cancels out.
#include "passes/GenericPointers.h"

#include "passes/AliasScopes.h"
#include "passes/Kernels.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace warpcc {
namespace {

bool isGenericPointer(const Value *value) {
  return value->getType() == PointerType::get(value->getContext(), GenericSpace);
}

bool isShortAddress(const Value *value) {
  return value->getType()->isPointerTy() &&
         is_contained({SharedSpace, ConstantSpace, ClusterSpace},
                      value->getType()->getPointerAddressSpace());
}

bool isIntegerPointer(const Value *value) {
  return isGenericPointer(value) && isa<Constant>(value) &&
         (isa<ConstantPointerNull>(value) || Operator::getOpcode(value) == Instruction::IntToPtr);
}

/// A pointer that comes from integers alone takes the space of whatever it is later merged with.
bool mayTakeNonGlobalSpace(const Value *pointer) {
  auto roots = getBaseObjects(pointer);
  return all_of(
             roots,
             [](const Value *root) { return isIntegerPointer(root) || isa<UndefValue>(root); }) ||
         any_of(roots, [](const Value *root) {
           return isa<AllocaInst>(root) || !is_contained({GenericSpace, GlobalSpace},
                                                         root->getType()->getPointerAddressSpace());
         });
}

/// Whether the offsets in `address` may have taken it below zero.
bool mayWrap(Value *address, const DataLayout &layout) {
  SmallSetVector<Value *, 8> sources;
  sources.insert(address);
  for (size_t index = 0; index < sources.size(); ++index) {
    Value *source = sources[index];
    auto *gep = dyn_cast<GEPOperator>(source);
    if (gep && !gep->hasNoUnsignedWrap() &&
        !all_of(gep->indices(), [&](Value *offset) { return isKnownNonNegative(offset, layout); }))
      return true;
    if (gep || isa<PHINode, SelectInst>(source))
      sources.insert_range(make_filter_range(cast<User>(source)->operand_values(), isShortAddress));
  }
  return false;
}

/// An address that is accessed at once lies inside its object.
bool isDereferenced(Use &use) {
  auto *user = cast<Instruction>(use.getUser());
  auto *call = dyn_cast<CallBase>(user);
  return &use == addressOperand(*user) || isa<IntrinsicInst>(user) || (call && call->isInlineAsm());
}

class PointerWidener {
public:
  PointerWidener(Function &function, bool isFinal) : function(function), isFinal(isFinal) {}

  Value *getGenericPointer(Value *address) {
    if (Value *pointer = genericPointers.lookup(address))
      return pointer;
    auto *instruction = dyn_cast<Instruction>(address);
    Type *generic = PointerType::get(address->getContext(), GenericSpace);
    if (isa<GetElementPtrInst, PHINode, SelectInst>(address)) {
      Instruction *copy = instruction->clone();
      copy->mutateType(generic);
      copy->insertAfter(instruction);
      genericPointers[address] = copy;
      for (Use &operand : copy->operands())
        if (isShortAddress(operand))
          operand = getGenericPointer(operand);
      return copy;
    }
    auto *gep = dyn_cast<GEPOperator>(address);
    Value *base = gep ? getGenericPointer(gep->getPointerOperand()) : nullptr;
    IRBuilder<> builder(address->getContext());
    auto *predecessor = gep ? dyn_cast<Instruction>(base) : instruction;
    builder.SetInsertPoint(predecessor ? *predecessor->getInsertionPointAfterDef()
                                       : function.front().getFirstNonPHIOrDbgOrAlloca());
    if (gep)
      return genericPointers[address] = builder.CreateGEP(gep->getSourceElementType(), base,
                                                          SmallVector<Value *>(gep->indices()));
    Value *pointer = builder.CreateAddrSpaceCast(address, generic);
    return genericPointers[address] = isFinal ? builder.CreateFreeze(pointer) : pointer;
  }

private:
  Function &function;
  bool isFinal;
  DenseMap<Value *, Value *> genericPointers;
};

} // namespace

SmallVector<Instruction *> hideIntegerPointers(Function &function) {
  SmallVector<Use *> uses;
  for (Instruction &user : instructions(function))
    if (isa<PHINode, SelectInst, GetElementPtrInst, ICmpInst>(user))
      for (Use &operand : user.operands())
        if (isIntegerPointer(operand) &&
            mayTakeNonGlobalSpace(isa<ICmpInst>(user) ? user.getOperand(1 - operand.getOperandNo())
                                                      : &user))
          uses.push_back(&operand);
  SmallMapVector<Value *, Instruction *, 2> covers;
  for (Use *use : uses) {
    Instruction *&cover = covers[*use];
    if (!cover)
      cover = new FreezeInst(*use, "", function.front().getFirstNonPHIOrDbgOrAlloca());
    *use = cover;
  }
  return to_vector(make_second_range(covers));
}

bool rebuildGenericPointers(Function &function, bool isFinal) {
  SmallVector<std::pair<Use *, Value *>> uses;
  for (Instruction &user : instructions(function))
    for (Use &operand : user.operands())
      if (auto *conversion = dyn_cast<AddrSpaceCastOperator>(operand);
          conversion && isGenericPointer(conversion) &&
          isShortAddress(conversion->getPointerOperand()) && !isDereferenced(operand) &&
          mayWrap(conversion->getPointerOperand(), function.getDataLayout()))
        uses.emplace_back(&operand, conversion->getPointerOperand());
  PointerWidener widener(function, isFinal);
  for (auto [use, address] : uses)
    *use = widener.getGenericPointer(address);
  return !uses.empty();
}

bool compareShortAddressesAsSigned(Function &function) {
  bool changed = false;
  for (Instruction &instruction : instructions(function))
    if (auto *compare = dyn_cast<ICmpInst>(&instruction);
        compare && compare->isUnsigned() && isShortAddress(compare->getOperand(0))) {
      compare->setPredicate(compare->getSignedPredicate());
      compare->setSameSign(false);
      changed = true;
    }
  return changed;
}

} // namespace warpcc
