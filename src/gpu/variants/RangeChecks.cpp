#include "gpu/variants/RangeChecks.h"

#include "passes/AliasScopes.h"
#include "passes/Kernels.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace warpcc {

/// On the parameter that holds a range's lowest address. Its value is the pointer's key.
constexpr StringLiteral rangeAttribute = "warpcc-range-of";

static std::string formatPointerKey(unsigned parameterIndex, int64_t byteOffset) {
  return formatv("{0}+{1}", parameterIndex, byteOffset);
}

/// The key of the parameter, or of the field of a struct parameter, that `pointer` was read from.
static std::string findPointerKey(const Value *pointer, const DataLayout &layout) {
  if (const auto *parameter = dyn_cast<Argument>(pointer))
    return parameter->hasByValAttr() ? "" : formatPointerKey(parameter->getArgNo(), 0);
  // Adjacent fields may have been merged into one vector load.
  Value *loaded = const_cast<Value *>(pointer);
  uint64_t elementIndex = 0;
  match(loaded, m_IntToPtr(m_Value(loaded)));
  if (Value *vector; match(loaded, m_ExtractElt(m_Value(vector), m_ConstantInt(elementIndex))))
    loaded = vector;
  auto *load = dyn_cast<LoadInst>(loaded);
  if (!load)
    return "";
  APInt offset(layout.getIndexTypeSizeInBits(load->getPointerOperandType()), 0);
  auto *parameter = dyn_cast<Argument>(
      load->getPointerOperand()->stripAndAccumulateConstantOffsets(layout, offset, true));
  return parameter && parameter->hasByValAttr()
             ? formatPointerKey(parameter->getArgNo(), offset.getSExtValue() + 8 * elementIndex)
             : "";
}

static void insertCheck(Instruction &access, Argument &lowest, Argument &highest) {
  Module &module = *access.getModule();
  IRBuilder<> builder(&access);
  Value *first = builder.CreatePtrToInt(*addressOperand(access), builder.getInt64Ty());
  Value *last = builder.CreateAdd(
      first, builder.getInt64(module.getDataLayout().getTypeStoreSize(accessedType(access)) - 1));
  Value *isOutside = builder.CreateOr(builder.CreateICmpSLT(first, &lowest),
                                      builder.CreateICmpSGT(last, &highest));
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(isOutside, &access, /*Unreachable=*/true));
  Type *pointer = builder.getPtrTy();
  auto createString = [&](StringRef text) {
    return builder.CreateAddrSpaceCast(builder.CreateGlobalString(text, "", GlobalSpace), pointer);
  };
  builder.CreateCall(module.getOrInsertFunction("__assertfail", builder.getVoidTy(), pointer,
                                                pointer, builder.getInt32Ty(), pointer,
                                                builder.getInt64Ty()),
                     {createString("the access lies in the range that warpcc's guard computed"),
                      createString(module.getSourceFileName()),
                      builder.getInt32(access.getDebugLoc() ? access.getDebugLoc().getLine() : 0),
                      createString(access.getFunction()->getName()), builder.getInt64(1)});
}

void markRangeParameters(Function &variant, ArrayRef<AccessRange> ranges) {
  for (auto [index, range] : enumerate(ranges)) {
    const LaunchExprPool::Node &source = (*range.pointer.owner)[range.pointer.index];
    variant.addParamAttr(variant.arg_size() - 2 * (ranges.size() - index),
                         Attribute::get(variant.getContext(), rangeAttribute,
                                        formatPointerKey(source.a, source.constant)));
  }
}

bool insertRangeChecks(Function &variant) {
  StringMap<unsigned> lowestParameters;
  for (unsigned index = 0; index < variant.arg_size(); ++index)
    if (Attribute key = variant.getAttributes().getParamAttr(index, rangeAttribute); key.isValid())
      lowestParameters[key.getValueAsString()] = index;
  SmallVector<std::pair<Instruction *, unsigned>> checks;
  for (Instruction &access : instructions(variant))
    if (Use *address = lowestParameters.empty() ? nullptr : addressOperand(access))
      if (auto roots = getBaseObjects(*address); roots.size() == 1)
        if (auto entry = lowestParameters.find(findPointerKey(roots[0], variant.getDataLayout()));
            entry != lowestParameters.end())
          checks.emplace_back(&access, entry->second);
  for (auto [access, index] : checks)
    insertCheck(*access, *variant.getArg(index), *variant.getArg(index + 1));
  return !checks.empty();
}

} // namespace warpcc
