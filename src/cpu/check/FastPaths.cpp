// A call of the checker costs many times what an access does, so plain accesses try three steps:
//
//   if (not aligned, or not within the variable or the site's view)
//     address = check_memory(site, address, 4, base);
//   else if (the word has neither the current mark, nor a write by this thread since it last met)
//     check_read(site, address, 4, cells);
//
// A marked word has been read so often that another read is no news. And whatever races with a
// thread's access to a word that it has just written also races with that write. Nor is it
// news if a loop repeats an access, so long as the thread meets no other meanwhile.
#include "cpu/check/FastPaths.h"

#include "cpu/DeviceBuilder.h"
#include "cpu/check/SpinLoopInstrumentation.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace warpcc::cpu {
namespace {

using namespace check;

/// In one function. More would take longer to compile than they are likely to save.
constexpr size_t maxShortcuts = 400;
constexpr uint64_t maxBytes = 32;

bool isInSharedVariable(const PlannedCheck &check) {
  return !check.facts.object.empty() && isa<GlobalVariable>(check.base) &&
         check.base->getType()->getPointerAddressSpace() == SharedSpace;
}

bool canHaveShortcut(const PlannedCheck &check) {
  const auto *size = dyn_cast<ConstantInt>(check.access.size);
  const uint64_t bytes = size ? size->getZExtValue() : 0;
  const uint32_t unit = std::min(check.facts.alignment, wordBytes);
  return bytes != 0 && bytes <= maxBytes && !(check.facts.flags & (Strong | RunsOnce)) &&
         ((check.facts.flags & Private) || bytes <= unit ||
          (unit == wordBytes && bytes % wordBytes == 0));
}

/// The thread neither synchronises in the loop, nor lets another run.
bool runsAlone(const Cycle &loop) {
  return all_of(loop.blocks(), [](const BasicBlock *block) {
    return none_of(*block, [](const Instruction &each) {
      return each.isAtomic() || each.isVolatile() ||
             (isa<CallInst>(each) && !isa<IntrinsicInst>(each));
    });
  });
}

bool isInvariant(const Value *value, const Cycle &loop, unsigned depth = 0) {
  constexpr unsigned deepest = 6;
  const auto *step = dyn_cast<Instruction>(value);
  if (!step || !loop.contains(step->getParent()))
    return true;
  return depth < deepest &&
         (isa<BinaryOperator, CastInst, GetElementPtrInst>(step) ||
          step->hasMetadata(LLVMContext::MD_invariant_load)) &&
         all_of(step->operands(), [&](Value *each) { return isInvariant(each, loop, depth + 1); });
}

StoreInst *findFeeder(const PlannedCheck &check) {
  SmallVector<Instruction *> writers;
  for (BasicBlock *block : check.loop->blocks())
    copy_if(make_pointer_range(*block), std::back_inserter(writers),
            std::mem_fn(&Instruction::mayWriteToMemory));
  auto *store = writers.size() == 1 ? dyn_cast<StoreInst>(writers[0]) : nullptr;
  return store && store->getPointerOperand() == check.access.pointer->get() &&
                 store->getValueOperand()->getType() == check.instruction()->getType()
             ? store
             : nullptr;
}

/// In `sum[i] += x[k]`, each turn would wait for the last one's store. The checker's calls keep LLVM
/// from seeing that only the first needs to load.
void keepInRegister(Lowering &lowering, const PlannedCheck &check) {
  Instruction *load = check.instruction();
  DeviceBuilder ir(lowering, load);
  Value *held = ir.temporary(load->getType());
  Instruction *onlyOnce = SplitBlockAndInsertIfThen(
      ~ir.term(ir.CreateLoad(ir.getInt1Ty(), check.hasPassed)), load, false);
  ir.SetInsertPoint(load);
  load->replaceAllUsesWith(ir.CreateLoad(load->getType(), held));
  load->moveBefore(onlyOnce->getIterator());
  IRBuilder<>(onlyOnce).CreateStore(load, held);
  IRBuilder<>(check.feeder).CreateStore(check.feeder->getValueOperand(), held);
}

class ShortcutBuilder {
public:
  ShortcutBuilder(Lowering &lowering, const PlannedCheck &check, Constant *site)
      : ir(lowering, check.instruction()), check(check), site(site),
        bytes(cast<ConstantInt>(check.access.size)->getZExtValue()),
        pointer(ir.CreateAddrSpaceCast(check.access.pointer->get(), ir.getPtrTy())),
        base(ir.CreateAddrSpaceCast(check.base, ir.getPtrTy())),
        address(ir.term(pointer).asInteger()) {}

  Value *emit() {
    BasicBlock *head = ir.GetInsertBlock();
    done = head->splitBasicBlock(check.instruction());
    head->getTerminator()->eraseFromParent();
    result = PHINode::Create(ir.getPtrTy(), 4, "", done->begin());
    full = newBlock();
    enter(full);
    Value *checked = ir.call(PRIMITIVE(check_memory), site, pointer, bytes, base);
    if (check.hasPassed)
      ir.CreateStore(ir.CreateICmpEQ(checked, pointer), check.hasPassed);
    leaveWith(checked);

    enter(head);
    if (check.hasPassed)
      leaveIf(ir.term(ir.CreateLoad(ir.getInt1Ty(), check.hasPassed)));
    requireValid();
    if (check.hasPassed)
      ir.CreateStore(ir.getTrue(), check.hasPassed);
    if (!(check.facts.flags & Private))
      record(isInSharedVariable(check) ? field(running(), offsetof(Running, shared))
                                       : field(site, offsetof(Site, view.cells)));
    leaveWith(pointer);
    return result;
  }

private:
  BasicBlock *newBlock() {
    return BasicBlock::Create(ir.getContext(), "", done->getParent(), done);
  }
  void enter(BasicBlock *block) { ir.SetInsertPoint(block); }
  void leaveWith(Value *checked) {
    result->addIncoming(checked, ir.GetInsertBlock());
    ir.CreateBr(done);
  }

  void require(IrValue condition) {
    BasicBlock *next = newBlock();
    ir.CreateCondBr(condition, next, full, MDBuilder(ir.getContext()).createLikelyBranchWeights());
    enter(next);
  }
  void leaveIf(IrValue condition) {
    BasicBlock *next = newBlock();
    result->addIncoming(pointer, ir.GetInsertBlock());
    ir.CreateCondBr(condition, done, next, MDBuilder(ir.getContext()).createBranchWeights(15, 1));
    enter(next);
  }

  Value *running() {
    return &threadVariable(ir.lowering.module, "__warpcc_check_running", sizeof(Running));
  }
  Value *field(Value *record, size_t offset) {
    return ir.CreateInBoundsPtrAdd(record, ir.getInt64(offset));
  }
  IrValue load(Value *record, size_t offset, unsigned bits = 64) {
    return ir.term(ir.CreateLoad(ir.getIntNTy(bits), field(record, offset)));
  }

  void requireValid() {
    const SiteFacts &facts = check.facts;
    if (facts.alignment > 1)
      require((address & (facts.alignment - 1)) == 0);
    const IrValue origin = ir.term(base).asInteger();
    if ((facts.flags & Private) || isInSharedVariable(check)) {
      const IrValue size = facts.flags & DynamicShared
                               ? ir.load(CONTEXT(block.dynamicSharedBytes)).resize(64)
                               : address.like(facts.objectBytes);
      return require(address - origin < (size + 1).apply(Intrinsic::usub_sat, bytes));
    }
    LoadInst *limit = ir.CreateLoad(ir.getInt64Ty(), field(site, offsetof(Site, view.limit)));
    limit->setAtomic(AtomicOrdering::Acquire);
    const IrValue start = load(site, offsetof(Site, view.start));
    require(address - start < ir.term(limit));
    // A view is opened only for the right pointer, and these stay the same for a whole launch.
    const bool isFixed = isa<GlobalVariable>(check.base) ||
                         (isa<Argument>(check.base) && isKernel(*done->getParent()));
    if (!isFixed)
      require(load(site, offsetof(Site, view.bytes)) >= origin - start);
  }

  Terms words() const {
    Terms all{bytes < wordBytes ? address & -int64_t{wordBytes} : address};
    for (uint64_t offset = wordBytes; offset < bytes; offset += wordBytes)
      all.push_back(address + offset);
    return all;
  }

  /// `difference` gives 0 for a word that needs no record.
  void leaveIfEveryWord(function_ref<IrValue(IrValue word)> difference) {
    std::optional<IrValue> any;
    for (IrValue word : words())
      any = any ? *any | difference(word) : difference(word);
    leaveIf(*any == 0);
  }

  Value *markOf(Value *cells, IrValue word) {
    return (load(cells, offsetof(Cells, marks)) + word).as(ir.getPtrTy());
  }
  Value *stampOf(Value *cells, size_t array, IrValue word) {
    return (load(cells, array) + word * 2).as(ir.getPtrTy());
  }
  IrValue moment() {
    const IrValue thread =
        ir.load(CONTEXT(block.clusterRank)) * threadsPerBlock + ir.load(CONTEXT(thread.rank));
    return load(running(), offsetof(Running, now)) | thread.resize(64) << momentShift;
  }

  void leaveIfOwnWrite(Value *cells) {
    const IrValue own = moment() | wholeWord;
    leaveIfEveryWord([&](IrValue word) {
      return (load(stampOf(cells, offsetof(Cells, writes), word), 0) ^ own) &
             (~AccessTag{0} << momentShift | wholeWord);
    });
  }

  /// A first read of such a word has nothing to be compared with, and settles it.
  void leaveIfUndisturbed(Value *cells) {
    BasicBlock *undisturbed = newBlock(), *other = newBlock();
    ir.CreateCondBr(load(cells, offsetof(Cells, isUndisturbed), 8) != 0, undisturbed, other);
    enter(undisturbed);
    const IrValue mask = bytes < wordBytes ? address.like((1U << bytes) - 1) << address % wordBytes
                                           : address.like(wholeWord);
    const IrValue stamp = moment() | load(site, offsetof(Site, stampBits)) | mask;
    const IrValue mark = load(cells, offsetof(Cells, mark), 32);
    for (IrValue word : words()) {
      Value *kept = stampOf(cells, offsetof(Cells, kept), word), *marked = markOf(cells, word);
      ir.CreateStore(stamp, kept);
      ir.CreateStore(mark, marked);
    }
    leaveWith(pointer);
    enter(other);
  }

  void record(Value *cells) {
    const bool writes = check.facts.flags & Writes;
    // The likelier test comes first: in global memory, a loop mostly updates its own element.
    if (check.mayFindOwnWrite && !isInSharedVariable(check))
      leaveIfOwnWrite(cells);
    if (!writes)
      leaveIfEveryWord([&](IrValue word) {
        return load(markOf(cells, word), 0, 32) ^ load(cells, offsetof(Cells, mark), 32);
      });
    if (check.mayFindOwnWrite && isInSharedVariable(check))
      leaveIfOwnWrite(cells);
    if (!writes && !check.mayFindOwnWrite && !isInSharedVariable(check))
      leaveIfUndisturbed(cells);
    ir.call(writes ? PRIMITIVE(check_write) : PRIMITIVE(check_read), site, pointer, bytes, cells);
  }

  DeviceBuilder ir;
  const PlannedCheck &check;
  Constant *site;
  uint64_t bytes;
  Value *pointer, *base;
  IrValue address;
  BasicBlock *full = nullptr, *done = nullptr;
  PHINode *result = nullptr;
};

} // namespace

void chooseShortcuts(Lowering &lowering, MutableArrayRef<PlannedCheck> checks) {
  SmallPtrSet<const Value *, 8> written;
  for (const PlannedCheck &check : checks)
    if (check.facts.flags & Writes)
      written.insert(check.base);
  size_t count = 0;
  SmallVector<PlannedCheck *> repeated;
  for (bool inLoops : {true, false})
    for (PlannedCheck &check : checks) {
      if (bool(check.loop) != inLoops || !canHaveShortcut(check) || ++count > maxShortcuts)
        continue;
      check.hasShortcut = true;
      check.mayFindOwnWrite = inLoops && written.contains(check.base);
      if (inLoops && check.loop->isReducible() && isInvariant(*check.access.pointer, *check.loop) &&
          runsAlone(*check.loop)) {
        check.feeder = findFeeder(check);
        repeated.push_back(&check);
      }
      if (!(check.facts.flags & Private) && !isInSharedVariable(check))
        check.facts.flags |= WantsView;
    }
  for (PlannedCheck *check : repeated)
    check->hasPassed = addLoopFlag(lowering, *check->loop);
}

void emitCheck(Lowering &lowering, const PlannedCheck &check, Constant *site) {
  if (check.feeder)
    keepInRegister(lowering, check);
  Use &pointer = *check.access.pointer;
  pointer = check.hasShortcut ? ShortcutBuilder(lowering, check, site).emit()
                              : DeviceBuilder(lowering, check.instruction())
                                    .call(PRIMITIVE(check_memory), site, pointer.get(),
                                          check.access.size, check.base);
}

} // namespace warpcc::cpu
