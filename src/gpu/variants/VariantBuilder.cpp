#include "gpu/variants/VariantBuilder.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace warpcc {

constexpr StringLiteral argumentName = "warpcc.argument", coordinateName = "warpcc.coordinate";

static Function *copyOf(Function &function) {
  ValueToValueMapTy map;
  return CloneFunction(&function, map);
}

static Value *placeholder(IRBuilderBase &builder, StringRef name, unsigned number) {
  Type *word = builder.getInt32Ty();
  auto *callee = cast<Function>(
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, word, word).getCallee());
  callee->setDoesNotAccessMemory();
  callee->setDoesNotThrow();
  callee->setWillReturn();
  callee->setSpeculatable();
  return builder.CreateCall(callee, builder.getInt32(number));
}

static std::optional<unsigned> numberOf(const Value *value, StringRef name) {
  const auto *call = dyn_cast<CallInst>(value);
  if (!call || call->getCalledOperand()->getName() != name)
    return std::nullopt;
  return cast<ConstantInt>(call->getArgOperand(0))->getZExtValue();
}

VariantBuilder::VariantBuilder(Function &kernel, LaunchExprPool &exprPool, PassRunner &passes)
    : function(copyOf(kernel)), exprPool(exprPool), passes(passes) {
  for (unsigned axis = 0; axis < 3; ++axis) {
    grid[axis] = exprPool.gridDim(axis);
    block[axis] = exprPool.blockDim(axis);
    first[axis] = exprPool.constant(0);
    end[axis] = grid[axis] * block[axis];
  }
}

VariantBuilder::VariantBuilder(const VariantBuilder &other)
    : function(copyOf(*other.function)), exprPool(other.exprPool), passes(other.passes),
      guardConditions(other.guardConditions), grid(other.grid), block(other.block),
      first(other.first), end(other.end), steps(other.steps), accessRanges(other.accessRanges),
      needsExcludedTransform(other.needsExcludedTransform) {}

VariantBuilder::~VariantBuilder() {
  if (function)
    passes.erase(*function);
}

void VariantBuilder::require(GuardCondition guardCondition) {
  auto same = [&](const GuardCondition &known) {
    return known.test == guardCondition.test &&
           std::ranges::equal(known.operands, guardCondition.operands,
                              [](LaunchExpr a, LaunchExpr b) { return a.index == b.index; });
  };
  if (none_of(guardConditions, same))
    guardConditions.push_back(std::move(guardCondition));
}

bool VariantBuilder::isImpossible() const {
  return needsExcludedTransform ||
         any_of(guardConditions, [](const GuardCondition &guardCondition) {
           std::optional<int64_t> a = guardCondition.operands[0].asConstant(),
                                  b = guardCondition.operands[1].asConstant();
           return guardCondition.test == launch::ConditionKind::LessOrEqual && a && b && a > b;
         });
}

void VariantBuilder::requireLessOrEqual(LaunchExpr a, LaunchExpr b, StringRef failure) {
  if (!a.asConstant() || a.asConstant() > b.asConstant())
    require({launch::ConditionKind::LessOrEqual, {a, b, a, b}, failure.str()});
}

void VariantBuilder::requireAtLeast(LaunchExpr value, int64_t least, StringRef failure) {
  requireLessOrEqual(exprPool.constant(least), value, failure);
}

void VariantBuilder::requireAtMost(LaunchExpr value, int64_t most, StringRef failure) {
  requireLessOrEqual(value, exprPool.constant(most), failure);
}

void VariantBuilder::requireDivisible(LaunchExpr value, int64_t divisor, StringRef failure) {
  LaunchExpr unit = exprPool.constant(divisor);
  require({launch::ConditionKind::Divisible, {value, unit, value, unit}, failure.str()});
}

Value *VariantBuilder::argument(IRBuilderBase &builder, LaunchExpr value) {
  if (std::optional<int64_t> constant = value.asConstant(); constant && isUInt<32>(*constant))
    return builder.getInt32(*constant);
  return placeholder(builder, argumentName, value.index);
}

std::optional<LaunchExpr> VariantBuilder::findGuardArgument(const Value *value) const {
  std::optional<unsigned> index = numberOf(value, argumentName);
  return index ? std::optional(LaunchExpr{&exprPool, *index}) : std::nullopt;
}

Value *VariantBuilder::coordinate(IRBuilderBase &builder, unsigned axis) {
  auto *call = cast<CallInst>(placeholder(builder, coordinateName, axis));
  call->addRangeRetAttr(ConstantRange(APInt(32, 0), APInt(32, INT32_MAX)));
  return call;
}

std::optional<unsigned> VariantBuilder::findCoordinateAxis(const Value *value) {
  return numberOf(value, coordinateName);
}

void VariantBuilder::replaceCoordinates(const std::array<Value *, 3> &values) {
  for (Instruction &instruction : make_early_inc_range(instructions(*function)))
    if (std::optional<unsigned> axis = findCoordinateAxis(&instruction)) {
      instruction.replaceAllUsesWith(values[*axis]);
      instruction.eraseFromParent();
    }
}

void VariantBuilder::boundBlock(unsigned threads) {
  function->removeFnAttr("nvvm.minctasm");
  function->addFnAttr("nvvm.maxntid", utostr(threads));
}

bool VariantBuilder::transform(StringRef name, function_ref<bool()> edit, StringRef cleanUp) {
  bool changed = false;
  auto runTransform = [&] {
    changed =
        passes.run(*function, name, [&](Function &, FunctionAnalysisManager &) { return edit(); });
    if (changed && !cleanUp.empty())
      passes.run(*function, cleanUp);
  };
  needsExcludedTransform = needsExcludedTransform || !passes.runOptional(name, runTransform);
  return changed;
}

Function &VariantBuilder::finish(const Twine &symbol, std::vector<LaunchExpr> &arguments) {
  MapVector<unsigned, SmallVector<Instruction *, 1>> uses;
  for (Instruction &instruction : instructions(*function))
    if (std::optional<LaunchExpr> value = findGuardArgument(&instruction))
      uses[value->index].push_back(&instruction);
  SmallVector<Type *> types(function->getFunctionType()->params());
  types.append(uses.size(), Type::getInt32Ty(function->getContext()));
  types.append(2 * accessRanges.size(), Type::getInt64Ty(function->getContext()));

  Function &variant = *Function::Create(FunctionType::get(function->getReturnType(), types, false),
                                        function->getLinkage(), symbol, function->getParent());
  variant.copyAttributesFrom(function);
  variant.copyMetadata(function, 0);
  variant.splice(variant.end(), function);
  for (Argument &parameter : function->args())
    parameter.replaceAllUsesWith(variant.getArg(parameter.getArgNo()));
  for (auto &[index, calls] : uses) {
    for (Instruction *call : calls) {
      call->replaceAllUsesWith(variant.getArg(function->arg_size() + arguments.size()));
      call->eraseFromParent();
    }
    arguments.push_back({&exprPool, index});
  }
  markRangeParameters(variant, accessRanges);
  passes.erase(*std::exchange(function, nullptr));
  return variant;
}

void removePlaceholders(Module &module) {
  for (StringRef name : {argumentName, coordinateName})
    if (Function *declaration = module.getFunction(name))
      declaration->eraseFromParent();
}

} // namespace warpcc
