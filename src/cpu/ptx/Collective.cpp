// PTX's barriers and warp collectives, and the instructions that end or delay a thread.
#include "cpu/ptx/Instructions.h"

using namespace llvm;

namespace warpcc::cpu::ptx {

static IrValue exchange(Emitter &e, WarpOp op, IrValue mask, IrValue value) {
  return e.call(PRIMITIVE(warp), op, mask, value, 0, e.site()).resize(32);
}

static IrValue members(Emitter &e, IrValue mask) {
  return exchange(e, WarpOp::Members, mask, e.word(0));
}

IrValue shuffle(Emitter &e, IrValue mask, IrValue value, IrValue sourceLane) {
  return e.call(PRIMITIVE(warp), WarpOp::Shuffle, mask, value, sourceLane, e.site())
      .resize(value.bits());
}

/// The call gets its position in the program later.
static IrValue converge(Emitter &e, bool polling) {
  return e.call(PRIMITIVE(converge), 0, polling);
}

/// The old forms without .sync act on the lanes that happen to be together.
static IrValue takeMask(Emitter &e, unsigned index) {
  return e.take("sync") ? e.read(index) : converge(e, false);
}

static void clusterBarrier(Emitter &e) {
  takeOrdering(e);
  if (e.require({"arrive", "wait"}))
    e.call(PRIMITIVE(cluster_wait), e.site());
  else
    e.call(PRIMITIVE(cluster_arrive));
}

static void barrier(Emitter &e) {
  e.ignore({"aligned", "cta"});
  if (e.take("cluster"))
    return clusterBarrier(e);
  if (e.take("warp")) {
    exchange(e, WarpOp::Sync, takeMask(e, 0), e.word(0));
    return;
  }
  // A reduction has a destination in front of the other operands, and a predicate after them.
  bool reduces = e.take("red");
  auto op = BarrierOp(e.require({"sync", "arrive", "popc", "and", "or"}));
  bool hasCount = e.operandCount() > (reduces ? 3 : 1);
  IrValue result =
      e.call(PRIMITIVE(barrier), op, e.read(reduces), hasCount ? e.read(reduces + 1) : e.word(0),
             reduces ? e.read(2 + hasCount, 1) : e.word(0), e.site());
  if (reduces)
    e.write(result);
}

static void shuffleInstruction(Emitter &e) {
  enum Mode { Up, Down, Butterfly, Index };
  unsigned mode = e.require({"up", "down", "bfly", "idx"});
  IrValue lane = e.laneId(), b = e.read(2) & 31, c = e.read(3), segment = c >> 8 & 31;
  IrValue first = lane & segment, bound = first | (c & 31 & ~segment);
  IrValue source = mode == Up          ? lane - b
                   : mode == Down      ? lane + b
                   : mode == Butterfly ? lane ^ b
                                       : first | (b & ~segment);
  IrValue inRange = ~(mode == Up ? source.less(bound, true) : bound.less(source, true));
  e.writePair(shuffle(e, takeMask(e, 4), e.read(1), inRange.select(source, lane)), inRange);
}

static void vote(Emitter &e) {
  enum Mode { Ballot, Any, All, Uniform };
  unsigned mode = e.require({"ballot", "any", "all", "uni"});
  IrValue mask = takeMask(e, 2), predicate = e.read(1, 1);
  auto lanesWhere = [&](IrValue holds) { return exchange(e, WarpOp::Ballot, mask, holds); };
  IrValue lanes = lanesWhere(mode == All ? ~predicate : predicate);
  if (mode == Uniform)
    return e.write((lanes == 0) | (lanesWhere(~predicate) == 0));
  e.write(mode == Ballot ? lanes : mode == Any ? lanes != 0 : lanes == 0);
}

static void match(Emitter &e) {
  IrValue mask = takeMask(e, 2), peers = exchange(e, WarpOp::Match, mask, e.read(1, e.type()));
  if (!e.require({"any", "all"}))
    return e.write(peers);
  IrValue allAgree = peers == members(e, mask);
  e.writePair(allAgree.select(peers, 0), allAgree);
}

static void reduce(Emitter &e) {
  using enum WarpOp;
  bool isSigned = e.type().isSigned();
  if (e.type().isFloat())
    e.unsupported();
  const WarpOp ops[] = {
      Add, And, Or, Xor, isSigned ? SignedMin : UnsignedMin, isSigned ? SignedMax : UnsignedMax};
  WarpOp op = ops[e.require({"add", "and", "or", "xor", "min", "max"})];
  e.write(exchange(e, op, takeMask(e, 2), e.read(1)));
}

static void elect(Emitter &e) {
  IrValue present = members(e, takeMask(e, 1));
  IrValue leader = e.term(e.CreateBinaryIntrinsic(Intrinsic::cttz, present, e.getFalse()));
  e.writePair(leader, leader == e.laneId());
}

static void sleep(Emitter &e) {
  e.read(0); // A sleep may be as short as no time at all.
  converge(e, true);
}

/// Registers are not rationed, and nothing counts performance events.
static void tuneHardware(Emitter &e) {
  e.ignore({"inc", "dec", "sync", "aligned", "mask"});
  e.read(0);
}

Handlers collectiveInstructions() {
  using E = Emitter;
  static constexpr Handler handlers[] = {
      {"bar", barrier},
      {"barrier", barrier},
      {"shfl", shuffleInstruction},
      {"vote", vote},
      {"match", match},
      {"redux", reduce},
      {"elect", elect},
      {"activemask", [](E &e) { e.write(converge(e, false)); }},
      {"nanosleep", sleep},
      {"exit", [](E &e) { e.call(PRIMITIVE(exit)); }},
      {"trap", [](E &e) { e.call(PRIMITIVE(trap), e.site()); }},
      {"brkpt", [](E &e) { e.call(PRIMITIVE(trap), e.site()); }},
      // A grid never starts before the one that it depends on has ended.
      {"griddepcontrol", [](E &e) { e.require({"wait", "launch_dependents"}); }},
      {"setmaxnreg", tuneHardware},
      {"pmevent", tuneHardware},
  };
  return handlers;
}

} // namespace warpcc::cpu::ptx
