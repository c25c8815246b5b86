// Every access asks the checker first, and goes where the answer says:
//
//   load (tile + i)      ->      load check_memory(site, tile + i, 4, tile)
//
// This runs after inlining and before any real optimisation, so the accesses are the source's, and
// most can be traced to their variable. Its bounds then hold even if a neighbour lies right behind.
#include "cpu/AddressSpaces.h"
#include "cpu/DeviceBuilder.h"
#include "cpu/check/FastPaths.h"
#include "cpu/check/Instrument.h"
#include "cpu/check/KernelFacts.h"
#include "cpu/check/SiteTable.h"
#include "cpu/check/SpinLoopInstrumentation.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace warpcc::cpu {
namespace {

using namespace check;

constexpr StringLiteral valueLoad = "warpcc.value";
constexpr StringLiteral globalsName = "__warpcc_checked_globals",
                        kernelsName = "__warpcc_checked_kernels";
constexpr int firstConstructor = 101;
/// No address is this small, and the numbered barriers come before it.
constexpr uint64_t clusterBarrierKey = barriersPerBlock;

std::string describe(const GlobalVariable &variable) {
  if (variable.hasPrivateLinkage() || variable.getName().starts_with("."))
    return "a constant";
  const unsigned space = variable.getAddressSpace();
  const std::string name = demangle(variable.getName());
  return formatv("the {0} variable '{1}'",
                 space == SharedSpace     ? "shared"
                 : space == ConstantSpace ? "constant"
                                          : "device",
                 StringRef(name).substr(StringRef(name).rfind(':') + 1));
}

/// The pointer that an address is computed from.
Value *baseOf(Value *pointer) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(pointer, objects, nullptr, 0);
  if (objects.size() == 1 && isa<AllocaInst, GlobalVariable, Argument>(objects[0]))
    return const_cast<Value *>(objects[0]);
  return getUnderlyingObject(pointer, 0);
}

void describeObject(const Value &base, const DataLayout &layout, SiteFacts &facts) {
  if (const auto *variable = dyn_cast<GlobalVariable>(&base)) {
    const bool isDynamic =
        variable->getAddressSpace() == SharedSpace && estimateLoopSize(*variable) == 0;
    if (!isDynamic && estimateLoopSize(*variable) == 0)
      return;
    facts.object = describe(*variable);
    facts.objectBytes = estimateLoopSize(*variable);
    if (isDynamic)
      facts.flags |= DynamicShared;
    if (variable->isConstant() && !variable->isExternallyInitialized())
      facts.flags |= Private;
    return;
  }
  std::optional<TypeSize> size;
  if (const auto *local = dyn_cast<AllocaInst>(&base))
    size = local->getAllocationSize(layout);
  if (const auto *argument = dyn_cast<Argument>(&base); argument && argument->hasByValAttr())
    size = layout.getTypeAllocSize(argument->getParamByValType());
  if (size) {
    facts.object = isa<Argument>(base) ? "a parameter" : "a local variable";
    facts.objectBytes = *size;
    facts.flags |= Private;
  }
}

/// Does `test` hold for a use of the value, or of a copy of its bits?
bool anyUseOfBits(const Value &value, function_ref<bool(const Use &)> test) {
  SmallSetVector<const Value *, 8> copies;
  copies.insert(&value);
  for (size_t i = 0; i < copies.size(); ++i)
    for (const Use &use : copies[i]->uses())
      if (isa<PHINode, BitCastInst, TruncInst, ZExtInst, FreezeInst, InsertValueInst>(
              use.getUser()))
        copies.insert(use.getUser());
      else if (test(use))
        return true;
  return false;
}

/// `old = *p; do { ... } while (atomicCAS(p, old, ...) != old)` is right whatever the load gives.
bool isGuessForSwap(const LoadInst &load) {
  return anyUseOfBits(load, [&](const Use &use) {
    const auto *swap = dyn_cast<AtomicCmpXchgInst>(use.getUser());
    return swap && use.getOperandNo() == 1 &&
           getUnderlyingObject(swap->getPointerOperand()) ==
               getUnderlyingObject(load.getPointerOperand());
  });
}

/// `window[i] = window[i + 1]` is a copy, and a sliding window starts with parts that are not set.
bool movesWithinSharedVariable(const LoadInst &load) {
  const auto *store = load.hasOneUse() ? dyn_cast<StoreInst>(load.user_back()) : nullptr;
  const Value *object = getUnderlyingObject(load.getPointerOperand());
  return store && store->getValueOperand() == &load && isa<GlobalVariable>(object) &&
         object->getType()->getPointerAddressSpace() == SharedSpace &&
         getUnderlyingObject(store->getPointerOperand()) == object;
}

bool needsValue(const Instruction &instruction) {
  if (const auto *update = dyn_cast<AtomicRMWInst>(&instruction))
    return update->getOperation() != AtomicRMWInst::Xchg;
  if (!isa<LoadInst>(instruction))
    return isa<AtomicCmpXchgInst>(instruction);
  if (movesWithinSharedVariable(cast<LoadInst>(instruction)))
    return false;
  return instruction.hasMetadata(valueLoad) || anyUseOfBits(instruction, [](const Use &use) {
           return !isa<StoreInst>(use.getUser()) || use.getOperandNo() != 0;
         });
}

uint32_t flagsOf(const Instruction &instruction, const Access &access) {
  const auto *load = dyn_cast<LoadInst>(&instruction);
  const bool isStrong = instruction.isAtomic() || instruction.isVolatile();
  auto when = [](bool condition, SiteFlags flag) { return condition ? uint32_t(flag) : 0; };
  return when(writesThrough(*access.pointer), Writes) |
         when(isStrong || (load && isGuessForSwap(*load)), Strong) |
         when(hasBlockScope(instruction), BlockScope) |
         when(isStrong && !instruction.use_empty(), Observes) |
         when(releases(instruction), Releases) | when(needsValue(instruction), NeedsValue);
}

/// A shuffle's result is not always used if it goes into a branch or a choice.
bool isAlwaysUsed(const CallInst &shuffle) {
  return anyUseOfBits(shuffle, [&](const Use &use) {
    const auto *user = cast<Instruction>(use.getUser());
    return user->getParent() == shuffle.getParent() && isa<BinaryOperator, StoreInst>(user) &&
           !anyUseOfBits(*user, [](const Use &next) { return isa<SelectInst>(next.getUser()); });
  });
}

bool isConstant(const Value *value, auto number) {
  const auto *constant = dyn_cast<ConstantInt>(value);
  return constant && constant->getZExtValue() == uint64_t(number);
}

/// A cast to a wider type is wrong only if its offset is, wherever the variable happens to lie.
void alignObject(Value &base, Align alignment) {
  if (auto *local = dyn_cast<AllocaInst>(&base))
    local->setAlignment(std::max(local->getAlign(), alignment));
  if (auto *variable = dyn_cast<GlobalVariable>(&base); variable && !variable->isDeclaration())
    variable->setAlignment(
        std::max(variable->getPointerAlignment(variable->getDataLayout()), alignment));
}

/// The blocks that a thread may get to after it has waited at a barrier.
SmallPtrSet<const BasicBlock *, 16> blocksAfterBarriers(const Function &function) {
  auto mayWait = [](const Instruction &instruction) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    const StringRef name = call ? call->getCalledOperand()->getName() : "";
    return call && !isa<IntrinsicInst>(call) &&
           (name == PRIMITIVE(barrier).name || !name.starts_with("__warpcc_"));
  };
  df_iterator_default_set<const BasicBlock *, 16> reached;
  for (const BasicBlock &block : function)
    if (any_of(block, mayWait))
      for ([[maybe_unused]] const BasicBlock *after : depth_first_ext(&block, reached)) {
      }
  return reached;
}

class Instrumenter {
public:
  explicit Instrumenter(Lowering &lowering) : lowering(lowering), sites(lowering.module) {}

  void run() {
    for (Function &function : lowering.module)
      if (!function.isDeclaration())
        instrument(function);
  }

private:
  void instrument(Function &function) {
    const std::vector<Instruction *> original = snapshot(function);
    // All is decided first, since a check hides where its pointer came from.
    CycleInfo loops;
    loops.compute(function);
    std::vector<PlannedCheck> planned = plan(function, loops);
    if (lowering.options.optimize)
      chooseShortcuts(lowering, planned);
    watchSpins(lowering, function, loops, sites);
    for (const PlannedCheck &check : planned)
      emitCheck(lowering, check, sites.add(*check.instruction(), check.facts));
    for (Instruction *instruction : original)
      if (isa<FenceInst>(instruction))
        DeviceBuilder(lowering, instruction)
            .call(PRIMITIVE(check_fence), hasBlockScope(*instruction));
      else if (auto *call = dyn_cast<CallInst>(instruction))
        instrument(*call);
  }

  std::vector<PlannedCheck> plan(Function &function, const CycleInfo &loops) const {
    const auto afterBarriers = blocksAfterBarriers(function);
    std::vector<PlannedCheck> planned;
    for (BasicBlock &block : function) {
      const Cycle *loop = loops.getCycle(&block);
      std::optional<size_t> lastVisible;
      for (Instruction &instruction : block)
        for (const Access &access : accessesOf(instruction)) {
          Value *base = baseOf(*access.pointer);
          // A float4 has become four floats by now, of which the first still claims all 16 bytes.
          const Align claimed =
              std::min(isa<LoadInst, StoreInst>(instruction) ? getLoadStoreAlignment(&instruction)
                                                             : access.alignment,
                       Align(maxAlignment));
          SiteFacts facts{flagsOf(instruction, access), uint32_t(claimed.value())};
          describeObject(*base, function.getDataLayout(), facts);
          alignObject(*base, claimed);
          if (isTheRuntimes(*base) || isPlainlySafe(access, *base, facts))
            continue;
          if (!(facts.flags & Private))
            lastVisible = planned.size();
          planned.push_back({access, base, facts, loop});
        }
      if (lastVisible && isKernel(function) && !loop && afterBarriers.contains(&block))
        planned[*lastVisible].facts.flags |= RunsOnce;
    }
    return planned;
  }

  /// The thread's context, or the buffer for a child grid's arguments.
  bool isTheRuntimes(const Value &base) const {
    const auto *call = dyn_cast<CallInst>(&base);
    return call ? call->getCalledOperand()->getName().ends_with("CDP2GetParameterBuffer")
                : &base == &contextVariable(lowering.module);
  }

  bool isPlainlySafe(const Access &access, const Value &base, const SiteFacts &facts) const {
    const auto *size = dyn_cast<ConstantInt>(access.size);
    int64_t offset = 0;
    return (facts.flags & Private) && size &&
           GetPointerBaseWithConstantOffset(access.pointer->get(), offset,
                                            lowering.module.getDataLayout()) == &base &&
           offset >= 0 && offset + size->getZExtValue() <= facts.objectBytes;
  }

  void instrument(CallInst &call) {
    StringRef name = call.getCalledOperand()->getName();
    if (!name.consume_front("__warpcc_"))
      return;
    DeviceBuilder before(lowering, &call), after(lowering, call.getNextNode());
    auto argument = [&](unsigned index) { return call.getArgOperand(index); };
    auto noteSite = [&](uint32_t flags = 0) {
      before.call(PRIMITIVE(check_at), sites.add(call, {flags}));
    };
    if (name == "barrier") {
      noteSite();
      const bool onlyArrives = isConstant(argument(0), BarrierOp::Arrive);
      if (!isConstant(argument(2), 0))
        before.call(PRIMITIVE(check_arrive), argument(1));
      if (!isConstant(argument(2), 0) && !onlyArrives)
        after.call(PRIMITIVE(check_depart), argument(1));
    } else if (name == "warp") {
      noteSite();
      if (!isConstant(argument(1), ~0U))
        before.call(PRIMITIVE(check_warp_mask), argument(1));
      if (isConstant(argument(0), WarpOp::Shuffle) && isAlwaysUsed(call))
        after.call(PRIMITIVE(check_shuffle_used));
    } else if (name == "cluster_arrive") {
      before.call(PRIMITIVE(check_arrive), clusterBarrierKey);
    } else if (name == "cluster_wait") {
      noteSite();
      after.call(PRIMITIVE(check_depart), clusterBarrierKey);
    } else if (name == "mbarrier_update") {
      before.call(PRIMITIVE(check_arrive), before.term(argument(0)).asInteger());
    } else if (name == "mbarrier_test") {
      after.call(PRIMITIVE(check_depart), after.term(argument(0)).asInteger());
    } else if (name.ends_with("malloc")) {
      noteSite();
      after.call(PRIMITIVE(check_malloc), &call, argument(0));
    } else if (name == "__cudaCDP2Malloc") {
      noteSite();
      after.call(PRIMITIVE(check_malloc), after.CreateLoad(after.getPtrTy(), argument(0)),
                 argument(1));
    } else if (name.starts_with("__cudaCDP2Mem")) {
      before.call(PRIMITIVE(check_unseen_writes));
    } else if (name == "free" || name == "__cudaCDP2Free") {
      noteSite();
      call.setArgOperand(0, before.call(PRIMITIVE(check_free), argument(0)));
    } else if (name.starts_with("matrix_") || name == "trap" || name == "__assertfail") {
      noteSite(name == "matrix_store" ? Writes : NeedsValue);
    }
  }

  Lowering &lowering;
  SiteTable sites;
};

} // namespace

void markValueLoads(Module &module) {
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (isa<LoadInst>(instruction) && !instruction.getType()->isAggregateType())
        instruction.setMetadata(valueLoad, MDNode::get(module.getContext(), {}));
}

/// The fields are those of check::Global.
static GlobalVariable *listGlobals(Module &module) {
  IRBuilder<> ir(module.getContext());
  SmallVector<GlobalVariable *> variables;
  for (GlobalVariable &variable : module.globals())
    if (variable.hasInitializer() && variable.getAddressSpace() != SharedSpace &&
        !variable.getName().starts_with("llvm."))
      variables.push_back(&variable);
  auto *type = StructType::get(ir.getPtrTy(), ir.getInt64Ty(), ir.getPtrTy());
  auto records = map_to_vector(variables, [&](GlobalVariable *variable) {
    return ConstantStruct::get(
        type, {ConstantExpr::getPointerBitCastOrAddrSpaceCast(variable, ir.getPtrTy()),
               ir.getInt64(estimateLoopSize(*variable)), addString(module, describe(*variable))});
  });
  return addConstant(module, ConstantArray::get(ArrayType::get(type, records.size()), records));
}

void instrumentDevice(Lowering &lowering) {
  GlobalVariable *globals = listGlobals(lowering.module);
  GlobalVariable *kernels = listKernelFacts(lowering.module);
  for (auto [table, name] : {std::pair{globals, globalsName}, {kernels, kernelsName}}) {
    table->setName(name);
    table->setLinkage(GlobalValue::ExternalLinkage); // Until it has a use.
  }
  Instrumenter(lowering).run();
}

void addCheckerStart(Lowering &lowering) {
  Module &module = lowering.module;
  LLVMContext &context = module.getContext();
  Function *start = Function::Create(FunctionType::get(Type::getVoidTy(context), false),
                                     GlobalValue::InternalLinkage, "start.check", module);
  DeviceBuilder ir(lowering, ReturnInst::Create(context, BasicBlock::Create(context, "", start)));
  GlobalVariable *globals = module.getNamedGlobal(globalsName);
  GlobalVariable *kernels = module.getNamedGlobal(kernelsName);
  for (GlobalVariable *table : {globals, kernels})
    table->setLinkage(GlobalValue::PrivateLinkage);
  ir.call(PRIMITIVE(check_module), globals, globals->getValueType()->getArrayNumElements(), kernels,
          kernels->getValueType()->getArrayNumElements(),
          addString(module, join(lowering.options.systemDirectories, "\n")));
  appendToGlobalCtors(module, start, firstConstructor);
}

} // namespace warpcc::cpu
