#include "cpu/ptx/Emitter.h"

#include <llvm/ADT/StringSwitch.h>

using namespace llvm;

namespace warpcc::cpu::ptx {

using Kind = Operand::Kind;

Emitter::Emitter(Lowering &lowering, Instruction *before, Registers &registers,
                 const Operation &operation)
    : DeviceBuilder(lowering, before), registers(registers), operation(operation) {
  for (StringRef modifier : operation.modifiers) {
    if (std::optional<DataType> type = DataType::parse(modifier))
      types.push_back(*type);
    else
      modifiers.push_back(modifier);
  }
}

void Emitter::unsupported(const Twine &detail) {
  if (!failed())
    failure = ("the CPU target does not support the PTX instruction '" + operation.spelling() +
               "'" + detail)
                  .str();
}

void Emitter::malformed(const Twine &detail) {
  if (!failed())
    failure = ("the PTX instruction '" + operation.spelling() + "' " + detail).str();
}

std::string Emitter::finish() {
  if (!modifiers.empty())
    unsupported();
  if (operandsUsed < operandCount())
    unsupported(" with " + Twine(operandCount()) + " operands");
  return failure;
}

bool Emitter::takeIf(function_ref<bool(StringRef)> accept) {
  auto *found = find_if(modifiers, accept);
  if (found == modifiers.end())
    return false;
  modifiers.erase(found);
  return true;
}

bool Emitter::take(StringRef modifier) { return takeOneOf({modifier}).has_value(); }

std::optional<unsigned> Emitter::takeOneOf(Names names) {
  const StringRef *name = nullptr;
  if (!takeIf([&](StringRef modifier) { return (name = find(names, modifier)) != names.end(); }))
    return std::nullopt;
  return name - names.begin();
}

unsigned Emitter::require(Names names) {
  std::optional<unsigned> index = takeOneOf(names);
  if (!index)
    unsupported();
  return index.value_or(0);
}

void Emitter::ignore(Names names) {
  for (StringRef name : names)
    erase_if(modifiers, [&](StringRef modifier) {
      return name.ends_with("::") ? modifier.starts_with(name) : modifier == name;
    });
}

Rounding Emitter::takeRounding() {
  return Rounding(takeOneOf({"rn", "rz", "rm", "rp", "rna"}).value_or(0));
}

unsigned Emitter::takeSpace() {
  constexpr unsigned spaces[] = {GlobalSpace,   SharedSpace, SharedSpace,   ClusterSpace,
                                 ConstantSpace, LocalSpace,  ParameterSpace};
  auto index =
      takeOneOf({"global", "shared", "shared::cta", "shared::cluster", "const", "local", "param"});
  return index ? spaces[*index] : unsigned{GenericSpace};
}

unsigned Emitter::takeVectorSize() {
  std::optional<unsigned> index = takeOneOf({"v2", "v4", "v8"});
  return index ? 2 << *index : 1;
}

DataType Emitter::type(unsigned index) {
  if (index < types.size())
    return types[index];
  unsupported();
  return {};
}

const Operand &Emitter::operand(unsigned index) {
  static const Operand placeholder;
  operandsUsed = std::max<size_t>(operandsUsed, index + 1);
  if (index < operandCount())
    return operation.operands[index];
  malformed("needs more operands");
  return placeholder;
}

ArrayRef<Operand> Emitter::elements(const Operand &operand) {
  if (operand.kind == Kind::Vector || operand.kind == Kind::Address)
    return operand.parts;
  return operand;
}

ArrayRef<Operand> Emitter::elements(const Operand &operand, size_t count) {
  static const Operand placeholders[8];
  if (elements(operand).size() == count)
    return elements(operand);
  malformed("needs " + Twine(count) + " elements in an operand");
  return ArrayRef(placeholders).take_front(count);
}

/// Constant expressions have 64 bits and a sign, as does an address with its offset.
IrValue Emitter::evaluateOperator(const Operand &source) {
  Terms parts;
  for (const Operand &part : source.parts)
    parts.push_back(evaluate(part).resize(64));
  IrValue a = parts.front(), b = parts.back();
  StringRef spelling = source.text;
  if (parts.size() == 3)
    return (a != 0).select(parts[1], b);
  if (parts.size() == 1)
    return spelling == "-" ? -a : spelling == "~" ? ~a : a == 0;
  if (spelling == "/" || spelling == "%")
    return divide(a, b, true, spelling == "%");
  if (spelling == "&&" || spelling == "||")
    return spelling == "&&" ? (a != 0) & (b != 0) : (a | b) != 0;
  auto predicate = StringSwitch<std::optional<CmpInst::Predicate>>(spelling)
                       .Case("==", CmpInst::ICMP_EQ)
                       .Case("!=", CmpInst::ICMP_NE)
                       .Case("<", CmpInst::ICMP_SLT)
                       .Case("<=", CmpInst::ICMP_SLE)
                       .Case(">", CmpInst::ICMP_SGT)
                       .Case(">=", CmpInst::ICMP_SGE)
                       .Default(std::nullopt);
  if (predicate)
    return term(CreateICmp(*predicate, a, b));
  return term(CreateBinOp(StringSwitch<Instruction::BinaryOps>(spelling)
                              .Case("+", Instruction::Add)
                              .Case("-", Instruction::Sub)
                              .Case("*", Instruction::Mul)
                              .Case("&", Instruction::And)
                              .Case("|", Instruction::Or)
                              .Case("^", Instruction::Xor)
                              .Case("<<", Instruction::Shl)
                              .Default(Instruction::AShr),
                          a, b));
}

/// A register's own width, or 64 bits for an immediate.
IrValue Emitter::evaluate(const Operand &source) {
  if (auto *immediate = dyn_cast_or_null<ConstantInt>(registers.input(source)))
    if (immediate->getBitWidth() > 1 && immediate->getBitWidth() < 64)
      return term(immediate).resize(64, true);
  if (AllocaInst *slot = registers.find(source))
    return term(CreateLoad(slot->getAllocatedType(), slot));
  switch (source.kind) {
  case Kind::Integer:
  case Kind::Float:
  case Kind::Single:
    return term(getInt64(source.number));
  case Kind::Operator:
    return evaluateOperator(source);
  case Kind::Name:
    if (Value *special = readSpecialRegister(*this, source.text, source.selector))
      return term(special);
    unsupported(" with '" + source.text + "', which is no register that it knows");
    break;
  default:
    malformed("has an operand of the wrong kind");
  }
  return word(0);
}

static std::optional<double> floatLiteral(const Operand &source) {
  if (source.kind == Kind::Float)
    return bit_cast<double>(source.number);
  if (source.kind == Kind::Single)
    return bit_cast<float>(uint32_t(source.number));
  if (source.isOperator("-", 1))
    if (std::optional<double> magnitude = floatLiteral(source.parts[0]))
      return -*magnitude;
  return std::nullopt;
}

IrValue Emitter::read(const Operand &source, DataType type) {
  unsigned bits = type.totalBits();
  if (std::optional<double> literal = floatLiteral(source))
    if (source.kind != Kind::Single || bits != 32)
      return term(ConstantFP::get(bits == 64 ? getDoubleTy() : getFloatTy(), *literal))
          .asInteger()
          .resize(bits);
  if (source.kind != Kind::Vector)
    return evaluate(source).resize(bits);
  Terms parts;
  for (const Operand &part : source.parts)
    parts.push_back(read(part, DataType::ofWidth(divideCeil(bits, source.parts.size()))));
  return concatenate(parts).resize(bits);
}

Value *Emitter::address(unsigned index, unsigned space) {
  if (operand(index).kind != Kind::Address)
    malformed("needs an address in brackets");
  const Operand &place = elements(operand(index), 1)[0];
  // An intrinsic's pointer brings its space along.
  Value *input = registers.input(place);
  if (input && input->getType()->isPointerTy() && space == GenericSpace)
    return input;
  return evaluate(place).resize(64).as(getPtrTy(space));
}

void Emitter::write(const Operand &destination, IrValue value, bool isSigned) {
  if (destination.kind == Kind::Vector) {
    unsigned width = divideCeil(value.bits(), destination.parts.size());
    for (auto [index, part] : enumerate(destination.parts))
      write(part, value.part(index, width), isSigned);
  } else if (AllocaInst *slot = registers.find(destination)) {
    CreateStore(value.resize(slot->getAllocatedType()->getIntegerBitWidth(), isSigned), slot);
  } else if (destination.kind != Kind::Name) {
    malformed("writes to something that is no register");
  } else if (destination.text != "_") {
    malformed("writes to '" + destination.text + "', which is not declared");
  }
}

void Emitter::writePair(IrValue first, IrValue second) {
  const Operand &destination = operand(0);
  if (!destination.isOperator("|", 2))
    return write(first);
  write(destination.parts[0], first);
  write(destination.parts[1], second);
}

void Emitter::writeLanes(DataType type, unsigned sourceCount,
                         function_ref<IrValue(ArrayRef<IrValue>)> compute) {
  Terms results;
  for (unsigned lane = 0; lane < type.lanes; ++lane) {
    Terms sources;
    for (unsigned index = 1; index <= sourceCount; ++index)
      sources.push_back(read(index, type).part(lane, type.bits));
    results.push_back(compute(sources));
  }
  write(concatenate(results));
}

} // namespace warpcc::cpu::ptx
