// PTX's loads, stores, atomics and fences, and its questions about addresses. Pointers keep their
// address spaces here.
#include "cpu/ptx/Instructions.h"

using namespace llvm;

namespace warpcc::cpu::ptx {

/// The widest access that x86 makes atomically.
constexpr unsigned maxAtomicBits = 128;

std::optional<AtomicOrdering> takeOrdering(Emitter &e) {
  e.ignore({"cta", "cluster", "gpu", "sys", "weak", "mmio"});
  constexpr AtomicOrdering orderings[] = {AtomicOrdering::Monotonic, AtomicOrdering::Acquire,
                                          AtomicOrdering::Release, AtomicOrdering::AcquireRelease,
                                          AtomicOrdering::SequentiallyConsistent};
  if (std::optional<unsigned> index =
          e.takeOneOf({"relaxed", "acquire", "release", "acq_rel", "sc"}))
    return orderings[*index];
  return std::nullopt;
}

/// Only --check tells scopes apart, and to it a cluster is one block.
static SyncScope::ID takeScope(Emitter &e) {
  return e.takeOneOf({"cta", "cluster"}) ? e.getContext().getOrInsertSyncScopeID("block")
                                         : SyncScope::ID(SyncScope::System);
}

void ignoreCacheHints(Emitter &e) {
  if (e.take("L2::cache_hint"))
    e.operand(e.operandCount() - 1);
  e.ignore({"L1::", "L2::", "ca", "cg", "cs", "lu", "cv", "wb", "wt", "nc"});
}

/// `direction` is the strongest ordering that the access can have.
template <class Access>
static void applyOrdering(Emitter &e, Access &access, AtomicOrdering direction) {
  SyncScope::ID scope = takeScope(e);
  std::optional<AtomicOrdering> ordering = takeOrdering(e);
  // Programs pass the L1 cache by to see what other blocks write.
  if (e.takeOneOf({"cg", "cv", "wt"}))
    ordering = ordering.value_or(AtomicOrdering::Monotonic);
  unsigned bits = getLoadStoreType(&access)->getIntegerBitWidth();
  if (bits < 8 || (ordering && *ordering != AtomicOrdering::Monotonic && *ordering != direction))
    e.unsupported();
  access.setVolatile(e.take("volatile") || (ordering && bits > maxAtomicBits));
  if ((ordering || access.isVolatile()) && bits <= maxAtomicBits)
    access.setAtomic(ordering.value_or(AtomicOrdering::Monotonic), scope);
  ignoreCacheHints(e);
}

static Align naturalAlignment(unsigned bits) { return Align(divideCeil(bits, 8)); }

static void load(Emitter &e) {
  DataType type = e.type();
  unsigned count = e.takeVectorSize(), bits = count * type.totalBits();
  LoadInst *load =
      e.CreateAlignedLoad(e.getIntNTy(bits), e.address(1, e.takeSpace()), naturalAlignment(bits));
  applyOrdering(e, *load, AtomicOrdering::Acquire);
  for (auto [index, element] : enumerate(e.elements(e.operand(0), count)))
    e.write(element, e.term(load).part(index, type.totalBits()), type.isSigned());
}

static Terms readElements(Emitter &e, unsigned index) {
  Terms values;
  for (const Operand &element : e.elements(e.operand(index), e.takeVectorSize()))
    values.push_back(e.read(element, e.type()));
  return values;
}

/// st.async and red.async tell a barrier how many bytes they wrote.
static void completeIfAsync(Emitter &e, unsigned space, unsigned bits) {
  if (!e.take("async"))
    return;
  e.require({"mbarrier::complete_tx::bytes"});
  e.call(PRIMITIVE(mbarrier_update), e.address(2, space), -e.word(bits / 8), 0, 0);
}

static void store(Emitter &e) {
  unsigned space = e.takeSpace();
  IrValue value = concatenate(readElements(e, 1));
  applyOrdering(e,
                *e.CreateAlignedStore(value, e.address(0, space), naturalAlignment(value.bits())),
                AtomicOrdering::Release);
  completeIfAsync(e, space, value.bits());
}

AtomicRMWInst::BinOp takeAtomicOperation(Emitter &e, DataType type) {
  using enum AtomicRMWInst::BinOp;
  e.ignore({"noftz"});
  if (type.isFloat())
    return std::array{FAdd, FMin, FMax}[e.require({"add", "min", "max"})];
  bool isSigned = type.isSigned();
  return std::
      array{Add,     isSigned ? Min : UMin, isSigned ? Max : UMax, And, Or, Xor, Xchg, UIncWrap,
            UDecWrap}[e.require({"add", "min", "max", "and", "or", "xor", "exch", "inc", "dec"})];
}

IrValue atomicUpdate(Emitter &e, AtomicRMWInst::BinOp operation, Value *pointer, IrValue value,
                     DataType type, AtomicOrdering ordering, SyncScope::ID scope) {
  if (type.isFloat() && type.bits >= 16) {
    Type *element = type.bits == 64               ? e.getDoubleTy()
                    : type.bits == 32             ? e.getFloatTy()
                    : type.format == bfloatFormat ? e.getBFloatTy()
                                                  : e.getHalfTy();
    value = value.as(type.lanes == 1 ? element : FixedVectorType::get(element, type.lanes));
  } else if (type.isFloat() || type.bits < 8) {
    e.unsupported();
  }
  return e
      .term(e.CreateAtomicRMW(operation, pointer, value, naturalAlignment(value.bits()), ordering,
                              scope))
      .asInteger();
}

/// atom, and red, which has no destination.
static void atomic(Emitter &e) {
  bool returnsOld = e.opcode() == "atom";
  DataType type = e.type();
  unsigned space = e.takeSpace();
  SyncScope::ID scope = takeScope(e);
  AtomicOrdering ordering = takeOrdering(e).value_or(AtomicOrdering::Monotonic);
  Value *pointer = e.address(returnsOld, space);
  ignoreCacheHints(e);
  if (e.take("cas")) {
    Value *outcome = e.CreateAtomicCmpXchg(
        pointer, e.read(2, type), e.read(3, type), naturalAlignment(type.totalBits()), ordering,
        AtomicCmpXchgInst::getStrongestFailureOrdering(ordering), scope);
    return e.write(e.term(e.CreateExtractValue(outcome, 0)));
  }
  AtomicRMWInst::BinOp operation = takeAtomicOperation(e, type);
  Terms values = readElements(e, returnsOld + 1);
  for (auto [index, value] : enumerate(values))
    value = atomicUpdate(e, operation, e.offsetBy(pointer, e.word(index * type.totalBits() / 8)),
                         value, type, ordering, scope);
  if (returnsOld)
    e.write(concatenate(values));
  else
    completeIfAsync(e, space, type.totalBits());
}

static void fence(Emitter &e) {
  // A cluster's threads share one host thread, and copies that are asynchronous on a GPU are not.
  bool isLocal = e.takeOneOf({"cta", "cluster", "proxy"}).has_value();
  AtomicOrdering ordering =
      takeOrdering(e).value_or(e.opcode() == "membar" ? AtomicOrdering::SequentiallyConsistent
                                                      : AtomicOrdering::AcquireRelease);
  e.ignore({"gl", "alias", "async", "async::", "mbarrier_init", "sync_restrict::"});
  e.takeSpace();
  e.CreateFence(ordering == AtomicOrdering::Monotonic ? AtomicOrdering::AcquireRelease : ordering,
                isLocal ? SyncScope::SingleThread : SyncScope::System);
}

static void convertAddress(Emitter &e) {
  bool toSpace = e.take("to");
  Type *specific = e.getPtrTy(e.takeSpace()), *generic = e.getPtrTy();
  IrValue pointer = e.read(1, e.type()).resize(64).as(toSpace ? generic : specific);
  e.write(e.term(e.CreateAddrSpaceCast(pointer, toSpace ? specific : generic)).asInteger());
}

static IrValue isInSpace(Emitter &e, IrValue address, unsigned space) {
  auto within = [&](Value *start, auto bytes) {
    return address - e.term(start).asInteger() < bytes;
  };
  switch (space) {
  case SharedSpace:
    return within(e.load(CONTEXT(block.shared)), sharedSlotBytes);
  case ClusterSpace:
    return within(e.baseOf(space), e.load(CONTEXT(block.sharedWindowBytes)).resize(64));
  case LocalSpace:
    return within(e.baseOf(space), e.load(CONTEXT(thread.stackTop)).asInteger() -
                                       e.term(e.baseOf(space)).asInteger());
  case ParameterSpace:
    return within(e.load(CONTEXT(block.params)), e.load(CONTEXT(block.paramBytes)).resize(64));
  case ConstantSpace:
    return within(e.baseOf(space), e.sectionSize(constantSection));
  default:
    return ~(isInSpace(e, address, ClusterSpace) | isInSpace(e, address, LocalSpace) |
             isInSpace(e, address, ConstantSpace));
  }
}

/// mapa and getctarank, which take a shared address or a generic one.
static void clusterAddress(Emitter &e) {
  IrValue window = e.takeSpace() == GenericSpace ? e.term(e.baseOf(SharedSpace)).asInteger()
                                                 : e.term(e.getInt64(0));
  IrValue offset = (e.read(1, e.type()).resize(64) - window).resize(32);
  if (e.opcode() == "getctarank")
    return e.write(offset / sharedSlotBytes);
  e.write(window + (offset % sharedSlotBytes + e.read(2) * sharedSlotBytes).resize(64));
}

/// Advice to the GPU's caches. Discarded data may be anything afterwards, so it may stay.
static void adviseCache(Emitter &e) {
  e.takeSpace();
  e.ignore({"L1", "L2", "L2::", "fractional", "range", "cvt"});
  e.operand(e.operandCount() - 1);
  if (e.opcode() == "createpolicy")
    e.write(e.word(0));
}

Handlers memoryInstructions() {
  static constexpr Handler handlers[] = {
      {"ld", load},
      {"ldu", load},
      {"st", store},
      {"atom", atomic},
      {"red", atomic},
      {"fence", fence},
      {"membar", fence},
      {"cvta", convertAddress},
      {"isspacep", [](Emitter &e) { e.write(isInSpace(e, e.read(1, 64), e.takeSpace())); }},
      {"mapa", clusterAddress},
      {"getctarank", clusterAddress},
      {"prefetch", adviseCache},
      {"prefetchu", adviseCache},
      {"applypriority", adviseCache},
      {"discard", adviseCache},
      {"createpolicy", adviseCache},
  };
  return handlers;
}

} // namespace warpcc::cpu::ptx
