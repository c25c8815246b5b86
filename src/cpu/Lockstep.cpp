// A GPU runs the lanes of a warp in step, and programs rely on it without saying so:
//
//   tile[rank] = tile[lane];                       // Every lane reads before any writes.
//   for (int step = 16; step > 0; step /= 2)
//     if (lane < step) sums[lane] += sums[lane + step];
//
// These are races, but they work, so they should work here. Where a thread reads one place in a
// shared variable and writes another with no barrier between, the lanes meet before the second
// access. A meeting is always allowed, so the only question is its cost: a switch for each lane.
// Threads also use shared memory as private scratch space, and that looks the same. So lanes meet
// only in front of a loop that may turn many times without a barrier, never inside it, and not at all
// for a variable that needs many meetings.
#include "cpu/Lockstep.h"

#include "cpu/DeviceBuilder.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace warpcc::cpu {
namespace {

/// For one variable in one function. Two unrolled warp scans need this many.
constexpr size_t maxMeetings = 24;

const GlobalVariable *sharedVariableAt(const Value *pointer) {
  const auto *variable = dyn_cast<GlobalVariable>(getUnderlyingObject(pointer));
  return variable && variable->getAddressSpace() == SharedSpace ? variable : nullptr;
}

/// Its counter is halved or doubled, or it switches threads on each turn anyway.
bool affordsMeetings(const Loop &loop) {
  auto isGeometric = [&](PHINode &counter) {
    return any_of(counter.incoming_values(), [&](Value *next) {
      auto *step = dyn_cast<BinaryOperator>(next);
      return step && match(step, m_BinOp(m_Specific(&counter), m_ConstantInt())) &&
             (step->isShift() ||
              is_contained({Instruction::Mul, Instruction::UDiv, Instruction::SDiv},
                           step->getOpcode()));
    });
  };
  return any_of(loop.getHeader()->phis(), isGeometric) ||
         any_of(loop.blocks(), [](BasicBlock *block) { return any_of(*block, isCollective); });
}

/// The places in one variable that a thread has used since the lanes last met. Two stand for more.
struct Unordered {
  SmallSetVector<const Value *, 2> read, written;

  static void add(SmallSetVector<const Value *, 2> &places, const Value *place) {
    if (places.size() < 2)
      places.insert(place);
  }
};

using State = SmallDenseMap<const GlobalVariable *, Unordered, 2>;

void merge(State &into, const State &from) {
  for (const auto &[variable, accesses] : from) {
    for (const Value *place : accesses.read)
      Unordered::add(into[variable].read, place);
    for (const Value *place : accesses.written)
      Unordered::add(into[variable].written, place);
  }
}

/// The assignment of one struct in a variable to another becomes a read and then a write.
void splitCopy(Lowering &lowering, MemTransferInst &copy) {
  auto *size = dyn_cast<ConstantInt>(copy.getLength());
  const GlobalVariable *variable = sharedVariableAt(copy.getRawDest());
  if (!size || !variable || variable != sharedVariableAt(copy.getRawSource()))
    return;
  DeviceBuilder ir(lowering, &copy);
  Value *held = ir.temporary(ArrayType::get(ir.getInt8Ty(), size->getZExtValue()));
  ir.CreateMemCpy(held, Align(), copy.getRawSource(), copy.getSourceAlign(), size);
  ir.CreateMemCpy(copy.getRawDest(), copy.getDestAlign(), held, Align(), size);
  copy.eraseFromParent();
}

struct Access {
  const GlobalVariable *variable;
  const Value *place;
  bool writes;
};

void collectAccesses(BasicBlock::const_iterator first, BasicBlock::const_iterator end,
                     SmallVectorImpl<Access> &accesses) {
  auto add = [&](const Value *place, bool writes) {
    if (const GlobalVariable *variable = sharedVariableAt(place))
      accesses.push_back({variable, place, writes});
  };
  for (const Instruction &instruction : make_range(first, end)) {
    if (instruction.isVolatile() || instruction.isAtomic())
      continue;
    if (const Value *place = getLoadStorePointerOperand(&instruction))
      add(place, isa<StoreInst>(instruction));
    if (const auto *copy = dyn_cast<MemTransferInst>(&instruction)) {
      add(copy->getRawSource(), false);
      add(copy->getRawDest(), true);
    }
  }
}

using Meetings = MapVector<const GlobalVariable *, SmallVector<Instruction *>>;

/// Takes one step of the program: an instruction, or a whole loop that can hold no meeting.
void advance(State &state, ArrayRef<Access> step, Instruction *before, Meetings &meetings) {
  for (auto [variable, place, writes] : step) {
    const auto &opposite = writes ? state[variable].read : state[variable].written;
    if (opposite.size() > opposite.count(place)) {
      meetings[variable].push_back(before);
      state.erase(variable);
    }
  }
  for (auto [variable, place, writes] : step)
    Unordered::add(writes ? state[variable].written : state[variable].read, place);
}

void addMeetings(Lowering &lowering, Function &function) {
  for (Instruction *instruction : snapshot(function)) {
    if (auto *copy = dyn_cast<MemTransferInst>(instruction))
      splitCopy(lowering, *copy);
    // After a fence, one lane may publish what the whole warp wrote.
    else if (isa<FenceInst>(instruction))
      DeviceBuilder(lowering, instruction).call(PRIMITIVE(converge), 0, false);
  }

  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  DenseMap<const Loop *, bool> affordable{{nullptr, true}};
  for (const Loop *loop : loops.getLoopsInPreorder())
    affordable[loop] = affordable.lookup(loop->getParentLoop()) && affordsMeetings(*loop);

  // Back edges are left out: the lanes in a loop that holds a meeting finish each turn together.
  Meetings meetings;
  DenseMap<const BasicBlock *, State> atEnd;
  for (BasicBlock *block : ReversePostOrderTraversal(&function)) {
    State state;
    for (const BasicBlock *from : predecessors(block))
      merge(state, atEnd.lookup(from));
    SmallVector<Access> step;
    const Loop *loop = loops.getLoopFor(block);
    if (affordable.lookup(loop)) {
      for (Instruction &instruction : *block) {
        if (isCollective(instruction))
          state.clear();
        step.clear();
        collectAccesses(instruction.getIterator(), std::next(instruction.getIterator()), step);
        advance(state, step, &instruction, meetings);
      }
    } else if (loop->getHeader() == block && affordable.lookup(loop->getParentLoop())) {
      for (const BasicBlock *inside : loop->blocks())
        collectAccesses(inside->begin(), inside->end(), step);
      advance(state, step, dominators[block]->getIDom()->getBlock()->getTerminator(), meetings);
    }
    atEnd[block] = std::move(state);
  }
  for (const auto &[variable, places] : meetings)
    if (places.size() <= maxMeetings)
      for (Instruction *place : places)
        DeviceBuilder(lowering, place).call(PRIMITIVE(converge), 0, false);
}

} // namespace

void insertWarpSyncs(Lowering &lowering) {
  for (Function &function : lowering.module)
    if (!function.isDeclaration())
      addMeetings(lowering, function);
}

} // namespace warpcc::cpu
