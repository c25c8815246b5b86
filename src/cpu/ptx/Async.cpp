// PTX's asynchronous copies, and the barriers in shared memory that track them. A copy is done at
// once, which is one of the orders that a GPU allows, so there is never one to wait for.
#include "cpu/ptx/Instructions.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace warpcc::cpu::ptx {

static void copyWithZeroFill(Emitter &e) {
  Value *to = e.address(0, e.takeSpace()), *from = e.address(1, e.takeSpace());
  IrValue size = e.read(2), copied = size;
  bool hasPolicy = e.take("L2::cache_hint");
  if (e.operandCount() > 3U + hasPolicy) {
    // The operand is the size of the source, or a predicate that says to leave it unread.
    AllocaInst *slot = e.registers.find(e.operand(3));
    bool isPredicate = slot && slot->getAllocatedType()->isIntegerTy(1);
    copied = isPredicate ? e.read(3, 1).select(0, size) : e.read(3).min(size);
    e.CreateMemSet(to, e.getInt8(0), size, Align(4));
  }
  e.operand(e.operandCount() - 1);
  ignoreCacheHints(e);
  e.CreateMemCpy(to, Align(4), from, Align(4), copied);
}

static void reduceElements(Emitter &e, Value *to, Value *from, IrValue size) {
  DataType type = e.type();
  AtomicRMWInst::BinOp operation = takeAtomicOperation(e, type);
  unsigned bytes = divideCeil(type.totalBits(), 8);
  Instruction *after = &*e.GetInsertPoint();
  Instruction *ifAny = SplitBlockAndInsertIfThen(size >= bytes, after, false);
  e.SetInsertPoint(ifAny);
  auto [body, index] = SplitBlockAndInsertSimpleForLoop(size / bytes, ifAny->getIterator());
  e.SetInsertPoint(body);
  IrValue offset = e.term(index) * bytes;
  IrValue value = e.term(e.CreateLoad(e.getIntNTy(type.totalBits()), e.offsetBy(from, offset)));
  atomicUpdate(e, operation, e.offsetBy(to, offset), value, type);
  e.SetInsertPoint(after);
}

static void copyInBulk(Emitter &e) {
  if (e.take("prefetch")) {
    e.ignore({"L2", "L2::", "global"});
    e.operand(e.operandCount() - 1);
    return;
  }
  unsigned space = e.takeSpace();
  Value *to = e.address(0, space), *from = e.address(1, e.takeSpace());
  IrValue size = e.read(2);
  ignoreCacheHints(e);
  if (e.take("reduce"))
    reduceElements(e, to, from, size);
  else
    e.CreateMemCpy(to, Align(16), from, Align(16), size);
  if (e.require({"bulk_group", "mbarrier::complete_tx::bytes"}))
    e.call(PRIMITIVE(mbarrier_update), e.address(3, space), -size, 0, 0);
}

static void copy(Emitter &e) {
  e.require({"async"});
  bool bulk = e.take("bulk");
  if (e.take("tensor"))
    return e.unsupported();
  if (e.takeOneOf({"commit_group", "wait_all"}))
    return;
  if (e.take("wait_group")) {
    e.ignore({"read"});
    e.operand(0);
  } else if (e.take("mbarrier")) {
    // Without .noinc, the arrival only undoes the increase that comes with it.
    e.require({"arrive"});
    e.call(PRIMITIVE(mbarrier_update), e.address(0, e.takeSpace()), 0, e.take("noinc"), 0);
  } else if (bulk) {
    copyInBulk(e);
  } else {
    copyWithZeroFill(e);
  }
}

static void arrive(Emitter &e, Value *barrier, bool drops) {
  e.ignore({"noComplete"});
  bool expects = e.take("expect_tx");
  IrValue count = !expects && e.operandCount() > 2 ? e.read(2) : e.word(1);
  e.write(e.call(PRIMITIVE(mbarrier_update), barrier, expects ? e.read(2) : e.word(0), count,
                 drops ? count : e.word(0)));
}

static void memoryBarrier(Emitter &e) {
  takeOrdering(e);
  unsigned space = e.takeSpace();
  if (e.take("init")) {
    e.call(PRIMITIVE(mbarrier_init), e.address(0, space), e.read(1));
  } else if (e.take("inval")) {
    e.address(0, space);
  } else if (std::optional<unsigned> drops = e.takeOneOf({"arrive", "arrive_drop"})) {
    arrive(e, e.address(1, space), *drops);
  } else if (std::optional<unsigned> completes = e.takeOneOf({"expect_tx", "complete_tx"})) {
    e.call(PRIMITIVE(mbarrier_update), e.address(0, space), *completes ? -e.read(1) : e.read(1), 0,
           0);
  } else if (e.takeOneOf({"test_wait", "try_wait"})) {
    // A time limit may follow, and a try may always give up sooner.
    e.operand(e.operandCount() - 1);
    IrValue parity = e.take("parity") ? e.read(2) : e.read(2, 64) >> 63;
    e.write(e.call(PRIMITIVE(mbarrier_test), e.address(1, space), parity));
  } else {
    e.require({"pending_count"});
    e.write(e.call(PRIMITIVE(mbarrier_pending), e.read(1, 64)));
  }
}

Handlers asyncInstructions() {
  static constexpr Handler handlers[] = {{"cp", copy}, {"mbarrier", memoryBarrier}};
  return handlers;
}

} // namespace warpcc::cpu::ptx
