// PTX's video instructions, which work on selected bytes and half words. Every intermediate value
// is a signed 64-bit integer.
#include "cpu/ptx/Instructions.h"

using namespace llvm;

namespace warpcc::cpu::ptx {
namespace {

/// What the instruction does to one pair of values, and with which types.
class VideoOperation {
public:
  explicit VideoOperation(Emitter &e) : name(e.opcode().drop_front().rtrim("24")) {
    bool compares = name == "set";
    if (compares)
      comparison = takeComparison(e, {DataType::Kind::Signed});
    else if (name.starts_with("sh"))
      clampsCount = e.require({"wrap", "clamp"});
    signedResult = !compares && e.type(0).isSigned();
    signedA = e.type(compares ? 0 : 1).isSigned();
    signedB = e.type(compares ? 1 : 2).isSigned();
  }

  IrValue operator()(IrValue a, IrValue b) const {
    return compute(a.resize(64, signedA), b.resize(64, signedB));
  }

  bool signedResult, signedA, signedB;

private:
  IrValue compute(IrValue a, IrValue b) const {
    if (name == "add")
      return a + b;
    if (name == "sub")
      return a - b;
    if (name == "absdiff")
      return (a - b).abs();
    if (name == "avrg")
      return (a + b + (~(a + b).isNegative()).resize(64)).shiftRight(1, true);
    if (name == "min" || name == "max")
      return name == "min" ? a.min(b, true) : a.max(b, true);
    if (name == "set")
      return a.with(a.ir().CreateICmp(comparison, a, b)).resize(64);
    IrValue count = clampsCount ? b.min(32) : b & 31;
    return name == "shl" ? a << count : a.shiftRight(count, true);
  }

  StringRef name;
  CmpInst::Predicate comparison = CmpInst::ICMP_EQ;
  bool clampsCount = false;
};

/// The digits of a selector such as .b3210 or .h1, last first.
SmallVector<unsigned, 4> selected(Emitter &e, const Operand &operand, unsigned limit) {
  SmallVector<unsigned, 4> indices;
  for (char digit : reverse(operand.selector.substr(1))) {
    if (unsigned(digit - '0') >= limit)
      e.unsupported(" with the selector '." + operand.selector + "'");
    indices.push_back(unsigned(digit - '0') % limit);
  }
  return indices;
}

IrValue readPart(Emitter &e, const Operand &operand) {
  unsigned bits = operand.selector.starts_with("b") ? 8 : 16;
  SmallVector<unsigned, 4> indices = selected(e, operand, 32 / bits);
  IrValue whole = e.read(operand, DataType{});
  return indices.empty() ? whole : whole.part(indices[0], bits);
}

/// With .sat, or a selector on the destination, an H100 does not do what PTX says. We refuse both.
void scalar(Emitter &e) {
  VideoOperation operation(e);
  if (!e.operand(0).selector.empty())
    e.unsupported(" with a selector on its destination");
  IrValue result = operation(readPart(e, e.operand(1)), readPart(e, e.operand(2)));
  if (std::optional<unsigned> second = e.takeOneOf({"add", "min", "max"})) {
    IrValue c = e.read(3).resize(64, operation.signedResult);
    result = *second == 0 ? result + c : *second == 1 ? result.min(c, true) : result.max(c, true);
  }
  e.write(result.resize(32));
}

void multiplyAdd(Emitter &e) {
  VideoOperation operation(e);
  bool isSigned = operation.signedA || operation.signedB;
  auto source = [&](unsigned index, bool extendSign) {
    const Operand &operand = e.operand(index);
    bool negated = operand.isOperator("-", 1);
    isSigned |= negated;
    IrValue value = readPart(e, negated ? operand.parts[0] : operand).resize(128, extendSign);
    return negated ? -value : value;
  };
  IrValue product = source(1, operation.signedA) * source(2, operation.signedB);
  IrValue result = product + source(3, isSigned) + int{e.take("po")};
  if (std::optional<unsigned> scale = e.takeOneOf({"shr7", "shr15"}))
    result = result.shiftRight(7 + 8 * *scale, true);
  e.write(result.resize(32));
}

void packed(Emitter &e) {
  VideoOperation operation(e);
  unsigned lanes = e.opcode().back() - '0', bits = 32 / lanes;
  bool sums = e.take("add"), saturates = e.take("sat");
  IrValue both = concatenate({e.read(1), e.read(2)}), result = e.read(3);
  auto source = [&](unsigned index, unsigned lane) {
    SmallVector<unsigned, 4> indices = selected(e, e.operand(index), 2 * lanes);
    return both.part(lane < indices.size() ? indices[lane] : (index - 1) * lanes + lane, bits);
  };
  SmallVector<unsigned, 4> written = selected(e, e.operand(0), lanes);
  for (unsigned lane = 0; lane < lanes; ++lane) {
    if (!written.empty() && !is_contained(written, lane))
      continue;
    IrValue value = operation(source(1, lane), source(2, lane));
    value = (saturates ? saturate(value, bits, operation.signedResult) : value).resize(32);
    uint32_t mask = maskTrailingOnes<uint32_t>(bits) << lane * bits;
    result = sums ? result + value : (result & ~mask) | (value << lane * bits & mask);
  }
  e.write(result);
}

} // namespace

Handlers videoInstructions() {
  static constexpr Handler handlers[] = {
      {"vadd", scalar},      {"vsub", scalar},      {"vabsdiff", scalar}, {"vmin", scalar},
      {"vmax", scalar},      {"vshl", scalar},      {"vshr", scalar},     {"vset", scalar},
      {"vmad", multiplyAdd}, {"vadd2", packed},     {"vsub2", packed},    {"vavrg2", packed},
      {"vabsdiff2", packed}, {"vmin2", packed},     {"vmax2", packed},    {"vset2", packed},
      {"vadd4", packed},     {"vsub4", packed},     {"vavrg4", packed},   {"vmin4", packed},
      {"vmax4", packed},     {"vabsdiff4", packed}, {"vset4", packed},
  };
  return handlers;
}

} // namespace warpcc::cpu::ptx
